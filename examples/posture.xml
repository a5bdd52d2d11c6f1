<!-- Posture: leaning in, leaning back and sitting, each for a while. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="posture">
  <posture id="near" relax="secret:end"><pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/></posture>
  <speech id="secret" start="near:ready"><text>Can you keep a secret?</text></speech>

  <posture id="away" start="near:end" relax="tired:end"><pose part="WHOLEBODY" lexeme="LEANING_BACKWARD"/></posture>
  <speech id="tired" start="away:ready"><text>I have been standing all day.</text></speech>

  <posture id="sit" start="away:end" relax="better:end + 1"><stance type="SITTING"/></posture>
  <speech id="better" start="sit:ready"><text>That is better.</text></speech>
</bml>
