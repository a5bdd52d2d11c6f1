<!-- Speech, with a wave, a nod, a look and a pointing gesture that land on its words. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="hello">
  <speech id="say">
    <text><sync id="hello"/>Hello! I speak and move in <sync id="exact"/>exact time. Do you see the <sync id="box"/>blue box?</text>
  </speech>
  <gesture id="wave" lexeme="WAVE" mode="RIGHT_HAND" stroke="say:hello"/>
  <faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" amount="0.6" start="wave:start" relax="say:exact"/>
  <head id="nod" lexeme="NOD" stroke="say:exact"/>
  <gaze id="look" target="bluebox" start="show:start-0.2" relax="say:end"/>
  <pointing id="show" target="bluebox" stroke="say:box"/>
</bml>
