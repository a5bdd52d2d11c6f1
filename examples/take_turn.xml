<!-- Hold S to speak. The answer comes 200 ms after you let go. -->
<!-- The playground provides `user`. Elsewhere, add a turn-end predictor of that name. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="take_turn">
  <speech id="ask">
    <text>How was your day?</text>
  </speech>
  <faceLexeme id="listen" lexeme="RAISE_BROWS" amount="0.4" start="ask:start" relax="answer:start"/>
  <speech id="answer">
    <text>I see. Now it is <sync id="my"/>my turn, but if you speak over me, I will stop and wait for you.</text>
  </speech>
  <head id="nod" lexeme="NOD" stroke="answer:my"/>
  <constraint>
    <after ref="anticipators:user:end+0.2"><sync ref="answer:start"/></after>
    <after ref="ask:end"><sync ref="answer:start"/></after>
  </constraint>
</bml>
