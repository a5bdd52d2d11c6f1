<!-- What `say` makes of emoji, smileys and stage directions. -->
<textbinding version="1">
  <!-- Faces -->
  <Sign text="🙂 ☺ 😊 😇 🙃 ✨ 🌟 :) :-) =) (: :] :-] :') ^^ ^_^" tags="smile"/>
  <Sign text="😀 😃 😄 😁 😸 :D :-D =D" tags="happy"/>
  <Sign text="😆 😂 🤣 😅" tags="laughing"/>
  <Sign text="🤩 😍" tags="excited"/>
  <Sign text="😌 😮‍💨" tags="content relaxed"/>
  <Sign text="🥰 🥹 🥺" tags="tender"/>
  <Sign text="😉 ;) ;-) ;D" tags="wink"/>
  <Sign text="😏 😈" tags="smug"/>
  <Sign text="😎" tags="smug proud"/>
  <Sign text="😒 🙄" tags="contempt arms_crossed"/>
  <Sign text="🤨 🧐 :/ :-/ :-\" tags="skeptical"/>
  <Sign text="😕 😵 😵‍💫 ❓ :S :-S" tags="confused"/>
  <Sign text="🤔 💭" tags="thinking"/>
  <Sign text="👀" tags="interested leaning_forward"/>
  <Sign text="😟 😥 😓" tags="worried"/>
  <Sign text="😰 😖" tags="worried tense"/>
  <Sign text="😬 😳 🙈 :$" tags="embarrassed"/>
  <Sign text="🙁 ☹ 😞 😔 😢 💔 :( :-( =(" tags="sad"/>
  <Sign text="😭 :'(" tags="crying"/>
  <Sign text="😠 😡 🤬 😤 &gt;:( &gt;:-(" tags="angry tense"/>
  <Sign text="😨 😱 😧" tags="afraid"/>
  <Sign text="😮 😯 😲 🤯 :O :o :-O :-o" tags="surprised"/>
  <Sign text="🤢 🤮" tags="disgusted"/>
  <Sign text="😣 🤕" tags="pain"/>
  <Sign text="😩 😫 😪" tags="tired"/>
  <Sign text="🥱" tags="yawn"/>
  <Sign text="😴 💤" tags="asleep"/>
  <Sign text="😐 😑 -_- :| :-|" tags="bored"/>
  <Sign text="😗 😙 😚 💋 :-*" tags="kiss"/>
  <Sign text="😘" tags="wink blow_kiss"/>
  <Sign text="😛 😜 😝 😋 🤪 :P :p :-P :-p ;P ;p =P" tags="playful"/>
  <Sign text="💪 🔥" tags="determined proud"/>

  <!-- Head and hands -->
  <Sign text="🙂‍↕️ ✅ ✔" tags="nod"/>
  <Sign text="🙂‍↔️ ❌ 🙅" tags="shake"/>
  <Sign text="👋" tags="wave"/>
  <Sign text="👍" tags="thumbs_up"/>
  <Sign text="👎" tags="thumbs_down"/>
  <Sign text="👌" tags="ok"/>
  <Sign text="👏" tags="clap"/>
  <Sign text="🙏" tags="thanks"/>
  <Sign text="🙇" tags="bow"/>
  <Sign text="🤷" tags="shrug"/>
  <Sign text="🤦" tags="facepalm"/>
  <Sign text="🤫" tags="hush"/>
  <Sign text="💡" tags="idea"/>
  <Sign text="✋ 🛑" tags="stop"/>
  <Sign text="🙋" tags="raise_hand"/>
  <Sign text="🤝" tags="handshake"/>
  <Sign text="🤙" tags="call"/>
  <Sign text="☝ 👆" tags="up"/>
  <Sign text="🫵" tags="you"/>
  <Sign text="✌" tags="count_2"/>
  <Sign text="💁" tags="offer"/>
  <Sign text="🤗" tags="smile welcome"/>
  <Sign text="🙌 🎉 🥳" tags="happy cheer"/>
  <Sign text="❤ ♥ 💖 💕 🫶" tags="tender hand_on_heart"/>

  <!-- Stage directions, which are tags too -->
  <Sign text="nods nodding nods_head nod_head head_nod" tags="nod"/>
  <Sign text="shakes_head shakes_his_head shakes_her_head shakes_my_head shake_head head_shake shaking_head shakes_their_head" tags="shake"/>
  <Sign text="tilts_head tilts tilt_head head_tilt" tags="tilt"/>
  <Sign text="smiles smiling" tags="smile"/>
  <Sign text="grin grins grinning beams beaming" tags="happy"/>
  <Sign text="laugh laughs chuckle chuckles chuckling giggle giggles giggling" tags="laughing"/>
  <Sign text="winks winking" tags="wink"/>
  <Sign text="smirk smirks smirking" tags="smug"/>
  <Sign text="frown frowns frowning" tags="lower_brows"/>
  <Sign text="raises_eyebrow raises_an_eyebrow" tags="raise_left_brow"/>
  <Sign text="raises_eyebrows raise_eyebrows" tags="raise_brows"/>
  <Sign text="gasp gasps" tags="surprised"/>
  <Sign text="blushes blushing" tags="embarrassed"/>
  <Sign text="cries sobs sniffles" tags="crying"/>
  <Sign text="pouts" tags="pout"/>
  <Sign text="winces" tags="pain"/>
  <Sign text="thinks ponders" tags="thinking"/>
  <Sign text="yawns yawning" tags="yawn"/>
  <Sign text="sigh sighs sighing" tags="tired"/>
  <Sign text="waves waving waves_hand wave_hand hand_wave" tags="wave"/>
  <Sign text="shrugs shrugging shrugs_shoulders" tags="shrug"/>
  <Sign text="bows bowing" tags="bow"/>
  <Sign text="claps clapping applauds" tags="clap"/>
  <Sign text="cheers" tags="cheer"/>
  <Sign text="facepalms" tags="facepalm"/>
  <Sign text="scratches_head scratches_his_head scratches_her_head" tags="scratch_head"/>
  <Sign text="crosses_arms folds_arms crosses_his_arms crosses_her_arms" tags="arms_crossed"/>
  <Sign text="leans_in leans_forward" tags="leaning_forward"/>
  <Sign text="leans_back" tags="leaning_backward"/>
  <Sign text="cough coughs whispers whispering clears shakes raises leans leaning blinks ahem"/>
  <Sign text="adjusts glances stares rubs scratches sips fidgets gulps hugs hums mutters groans groan snorts sniffle"/>
</textbinding>
