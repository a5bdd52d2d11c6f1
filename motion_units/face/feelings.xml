<!-- Feelings and attitudes, as mixes of action units. Each has to be clear at BML's default amount of 0.5, so many
     weights are above 1. Eyes that shut have no AU7, with which the lids would cross. -->
<FacePoses version="1">
  <FacePose id="happy" description="joy: a broad smile that lifts the cheeks">
    <Pose ref="AU12" weight="1.5"/>
    <Pose ref="AU6" weight="1"/>
    <Pose ref="AU25" weight="1.8"/>
    <Pose ref="AU26" weight="0.5"/>
    <Pose ref="AU2" weight="0.25"/>
    <Pose ref="AU1" weight="0.15"/>
  </FacePose>
  <FacePose id="sad" description="sorrow: slanted brows, heavy lids, the mouth turned down">
    <Pose ref="AU1" weight="1.7"/>
    <Pose ref="AU4" weight="0.25"/>
    <Pose ref="AU15" weight="1.5"/>
    <Pose ref="AU17" weight="0.5"/>
    <Pose ref="AU41" weight="0.45"/>
    <Pose ref="AU64" weight="0.4"/>
  </FacePose>
  <FacePose id="angry" description="anger: a hard stare under lowered brows, teeth set">
    <Pose ref="AU4" weight="1.25"/>
    <Pose ref="AU5" weight="0.6"/>
    <Pose ref="AU7" weight="0.6"/>
    <Pose ref="AU9" weight="1.2"/>
    <Pose ref="AU10" weight="0.6"/>
    <Pose ref="AU16" weight="1.25"/>
    <Pose ref="AU15" weight="0.8"/>
    <Pose ref="AU20" weight="0.5"/>
    <Pose ref="AU29" weight="0.3"/>
    <Pose ref="AU26" weight="0.2"/>
  </FacePose>
  <FacePose id="afraid" description="fear: wide eyes, brows up and together, lips pulled back">
    <Pose ref="AU1" weight="1.9"/>
    <Pose ref="AU2" weight="0.25"/>
    <Pose ref="AU4" weight="0.25"/>
    <Pose ref="AU5" weight="1.7"/>
    <Pose ref="AU20" weight="1.3"/>
    <Pose ref="AU26" weight="1"/>
    <Pose ref="AU16" weight="0.7"/>
    <Pose ref="AU15" weight="0.9"/>
  </FacePose>
  <FacePose id="surprised" description="surprise: arched brows, round eyes, the jaw dropped">
    <Pose ref="AU1" weight="1.2"/>
    <Pose ref="AU2" weight="1.6"/>
    <Pose ref="AU5" weight="1.5"/>
    <Pose ref="AU27" weight="0.8"/>
    <Pose ref="AU22" weight="0.25"/>
    <Pose ref="AU18" weight="0.3"/>
    <Pose ref="AU15" weight="0.35"/>
  </FacePose>
  <FacePose id="disgusted" description="disgust: a wrinkled nose and a curled upper lip">
    <Pose ref="AU9" weight="1.8"/>
    <Pose ref="AU10" weight="1.2"/>
    <Pose ref="AU4" weight="0.7"/>
    <Pose ref="AU1" weight="0.25"/>
    <Pose ref="AU7" weight="0.5"/>
    <Pose ref="AU41" weight="0.5"/>
    <Pose ref="AU6" weight="0.6"/>
    <Pose ref="AU15" weight="1.5"/>
    <Pose ref="AU17" weight="0.4"/>
    <Shape name="mouthLeft" weight="0.2"/>
  </FacePose>
  <FacePose id="asleep" description="sleep: eyes shut, the jaw slack">
    <Pose ref="AU43" weight="2"/>
    <Pose ref="AU26" weight="0.5"/>
    <Pose ref="AU15" weight="0.45"/>
  </FacePose>
  <FacePose id="bored" description="boredom: half-closed lids and a flat, sagging mouth">
    <Pose ref="AU41" weight="1.45"/>
    <Pose ref="AU15" weight="0.7"/>
    <Pose ref="AU15" weight="0.4" side="LEFT"/>
    <Shape name="mouthLeft" weight="0.5"/>
    <Pose ref="AU34" weight="0.35"/>
  </FacePose>
  <FacePose id="smile" description="friendliness: a smile with closed lips">
    <Pose ref="AU12" weight="1.4"/>
    <Pose ref="AU6" weight="0.8"/>
  </FacePose>
  <FacePose id="laughing" description="mirth: an open mouth, eyes squeezed">
    <Pose ref="AU12" weight="1.8"/>
    <Pose ref="AU6" weight="1.6"/>
    <Pose ref="AU7" weight="0.6"/>
    <Pose ref="AU41" weight="0.7"/>
    <Pose ref="AU27" weight="0.8"/>
    <Pose ref="AU10" weight="0.8"/>
    <Pose ref="AU1" weight="0.5"/>
    <Pose ref="AU2" weight="0.3"/>
  </FacePose>
  <FacePose id="excited" description="delight: a wide open smile, brows up">
    <Pose ref="AU12" weight="1.6"/>
    <Pose ref="AU6" weight="0.3"/>
    <Pose ref="AU1" weight="1"/>
    <Pose ref="AU2" weight="1.3"/>
    <Pose ref="AU5" weight="1.2"/>
    <Pose ref="AU27" weight="0.65"/>
    <Pose ref="AU25" weight="1.2"/>
  </FacePose>
  <FacePose id="content" description="peace, relief: a soft smile with closed eyes">
    <Pose ref="AU12" weight="1.1"/>
    <Pose ref="AU6" weight="0.4"/>
    <Pose ref="AU43" weight="2"/>
    <Pose ref="AU1" weight="0.35"/>
    <Pose ref="AU2" weight="0.3"/>
  </FacePose>
  <FacePose id="tender" description="affection, sympathy: a gentle smile under slanted brows">
    <Pose ref="AU12" weight="0.8"/>
    <Pose ref="AU6" weight="0.6"/>
    <Pose ref="AU1" weight="1.5"/>
    <Pose ref="AU41" weight="0.35"/>
    <Pose ref="AU18" weight="0.3"/>
    <Pose ref="AU17" weight="0.25"/>
  </FacePose>
  <FacePose id="wink" description="a shared joke: one eye shut, half a smile">
    <Pose ref="AU46" weight="1"/>
    <Pose ref="AU43" weight="1" side="LEFT"/>
    <Pose ref="AU12" weight="1.5" side="LEFT"/>
    <Pose ref="AU12" weight="0.6" side="RIGHT"/>
    <Pose ref="AU4" weight="0.5" side="LEFT"/>
    <Pose ref="AU2" weight="0.8" side="RIGHT"/>
  </FacePose>
  <FacePose id="smug" description="self-satisfaction: a lopsided smile, lids low">
    <Pose ref="AU12" weight="1.7" side="LEFT"/>
    <Pose ref="AU14" weight="0.6" side="LEFT"/>
    <Pose ref="AU6" weight="0.5" side="LEFT"/>
    <Pose ref="AU41" weight="0.9"/>
    <Pose ref="AU2" weight="1" side="LEFT"/>
    <Pose ref="AU2" weight="0.3" side="RIGHT"/>
    <Pose ref="AU17" weight="0.25"/>
  </FacePose>
  <FacePose id="contempt" description="scorn: one side of the lip curled">
    <Pose ref="AU10" weight="1.7" side="LEFT"/>
    <Pose ref="AU9" weight="1.3" side="LEFT"/>
    <Pose ref="AU14" weight="0.3" side="LEFT"/>
    <Pose ref="AU15" weight="0.9" side="RIGHT"/>
    <Pose ref="AU15" weight="0.4" side="LEFT"/>
    <Pose ref="AU41" weight="0.9"/>
    <Pose ref="AU4" weight="0.4" side="RIGHT"/>
  </FacePose>
  <FacePose id="skeptical" description="doubt: one brow up, the other down">
    <Pose ref="AU2" weight="1.6" side="LEFT"/>
    <Pose ref="AU4" weight="1.4" side="RIGHT"/>
    <Pose ref="AU7" weight="1.1" side="RIGHT"/>
    <Pose ref="AU41" weight="0.4" side="RIGHT"/>
    <Pose ref="AU24" weight="0.6"/>
    <Pose ref="AU15" weight="0.65"/>
    <Shape name="mouthRight" weight="0.25"/>
  </FacePose>
  <FacePose id="confused" description="not understanding: knitted, uneven brows, lips ajar">
    <Pose ref="AU4" weight="1.6" side="LEFT"/>
    <Pose ref="AU1" weight="1.1"/>
    <Pose ref="AU2" weight="0.9" side="RIGHT"/>
    <Pose ref="AU7" weight="0.8" side="LEFT"/>
    <Pose ref="AU5" weight="0.8" side="RIGHT"/>
    <Pose ref="AU10" weight="0.7" side="LEFT"/>
    <Pose ref="AU26" weight="0.55"/>
    <Pose ref="AU15" weight="1"/>
    <Shape name="mouthLeft" weight="0.3"/>
  </FacePose>
  <FacePose id="thinking" description="pondering: narrowed eyes, lips pushed to one side">
    <Pose ref="AU4" weight="0.6"/>
    <Pose ref="AU1" weight="0.65"/>
    <Pose ref="AU7" weight="0.8"/>
    <Pose ref="AU2" weight="1.1" side="RIGHT"/>
    <Pose ref="AU18" weight="0.75"/>
    <Pose ref="AU17" weight="0.5"/>
    <Pose ref="AU15" weight="0.6"/>
    <Shape name="mouthLeft" weight="2"/>
  </FacePose>
  <FacePose id="interested" description="attention: brows up, eyes bright, a hint of a smile">
    <Pose ref="AU1" weight="0.7"/>
    <Pose ref="AU2" weight="1.1"/>
    <Pose ref="AU5" weight="0.7"/>
    <Pose ref="AU12" weight="0.7"/>
    <Pose ref="AU25" weight="0.5"/>
  </FacePose>
  <FacePose id="worried" description="concern: slanted brows, lips tight">
    <Pose ref="AU1" weight="1.9"/>
    <Pose ref="AU4" weight="0.4"/>
    <Pose ref="AU5" weight="0.7"/>
    <Pose ref="AU20" weight="0.6"/>
    <Pose ref="AU15" weight="0.8"/>
    <Shape name="mouthRollLower" weight="1.1"/>
    <Pose ref="AU10" weight="0.45"/>
  </FacePose>
  <FacePose id="embarrassed" description="awkwardness: a stretched grin over clenched teeth">
    <Pose ref="AU1" weight="1.5"/>
    <Pose ref="AU4" weight="0.2"/>
    <Pose ref="AU20" weight="1.3"/>
    <Pose ref="AU16" weight="1.5"/>
    <Pose ref="AU10" weight="0.5"/>
    <Pose ref="AU12" weight="0.8" side="LEFT"/>
    <Pose ref="AU12" weight="0.25" side="RIGHT"/>
    <Pose ref="AU7" weight="0.5"/>
    <Pose ref="AU64" weight="0.5"/>
    <Shape name="mouthLeft" weight="0.3"/>
  </FacePose>
  <FacePose id="pain" description="hurt: eyes screwed shut, teeth bared">
    <Pose ref="AU4" weight="1.6"/>
    <Pose ref="AU1" weight="0.5"/>
    <Pose ref="AU43" weight="2"/>
    <Pose ref="AU6" weight="0.9"/>
    <Pose ref="AU9" weight="1.1"/>
    <Pose ref="AU10" weight="1.1"/>
    <Pose ref="AU20" weight="1.5"/>
    <Pose ref="AU16" weight="1.5"/>
    <Pose ref="AU15" weight="0.6"/>
  </FacePose>
  <FacePose id="crying" description="grief: eyes squeezed, the mouth open and pulled down">
    <Pose ref="AU1" weight="2"/>
    <Pose ref="AU4" weight="0.35"/>
    <Pose ref="AU43" weight="2"/>
    <Pose ref="AU6" weight="0.8"/>
    <Pose ref="AU15" weight="1.8"/>
    <Pose ref="AU20" weight="0.9"/>
    <Pose ref="AU26" weight="1.2"/>
    <Pose ref="AU17" weight="0.5"/>
    <Pose ref="AU16" weight="0.6"/>
  </FacePose>
  <FacePose id="tired" description="weariness: drooping lids held up by the brows">
    <Pose ref="AU41" weight="1.7"/>
    <Pose ref="AU1" weight="1.1"/>
    <Pose ref="AU2" weight="0.2"/>
    <Pose ref="AU26" weight="0.45"/>
    <Pose ref="AU15" weight="0.65"/>
  </FacePose>
  <FacePose id="yawn" description="sleepiness: the mouth wide open, eyes nearly shut">
    <Pose ref="AU27" weight="1.7"/>
    <Pose ref="AU43" weight="1.8"/>
    <Pose ref="AU6" weight="0.3"/>
    <Pose ref="AU1" weight="0.8"/>
    <Pose ref="AU2" weight="0.4"/>
    <Pose ref="AU22" weight="0.2"/>
    <Pose ref="AU9" weight="0.3"/>
  </FacePose>
  <FacePose id="determined" description="resolve, concentration: brows down, lips pressed">
    <Pose ref="AU4" weight="1.25"/>
    <Pose ref="AU7" weight="0.8"/>
    <Pose ref="AU24" weight="1.2"/>
    <Pose ref="AU17" weight="0.4"/>
    <Pose ref="AU15" weight="0.35"/>
  </FacePose>
  <FacePose id="pout" description="sulking: the lower lip pushed out">
    <Pose ref="AU17" weight="1.1"/>
    <Pose ref="AU18" weight="0.6"/>
    <Pose ref="AU15" weight="0.9"/>
    <Pose ref="AU4" weight="0.9"/>
    <Pose ref="AU1" weight="0.6"/>
    <Pose ref="AU34" weight="0.7"/>
    <Pose ref="AU29" weight="0.6"/>
  </FacePose>
  <FacePose id="kiss" description="a kiss: puckered lips, eyes closing">
    <Pose ref="AU18" weight="2"/>
    <Pose ref="AU43" weight="2"/>
    <Pose ref="AU1" weight="0.5"/>
    <Pose ref="AU2" weight="0.6"/>
    <Pose ref="AU6" weight="0.3"/>
  </FacePose>
  <FacePose id="playful" description="teasing: the tongue out">
    <Shape name="tongueOut" weight="2"/>
    <Pose ref="AU26" weight="0.55"/>
    <Pose ref="AU12" weight="1"/>
    <Pose ref="AU6" weight="0.5"/>
    <Pose ref="AU2" weight="0.8"/>
    <Pose ref="AU1" weight="0.3"/>
  </FacePose>
  <FacePose id="shush" description="asking for quiet: the lips pushed forward over closed teeth">
    <Pose ref="AU22" weight="1.2"/>
    <Pose ref="AU25" weight="0.9"/>
    <Pose ref="AU4" weight="0.3"/>
    <Pose ref="AU1" weight="0.3"/>
    <Pose ref="AU2" weight="0.5"/>
    <Pose ref="AU5" weight="0.4"/>
  </FacePose>
</FacePoses>
