<!-- Constraints: points that coincide, or come before or after another. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="constraints">
  <!-- If one of these could not be performed, nothing would be. -->
  <required>
    <speech id="say"><text>The hand and the head meet <sync id="here"/>here.</text></speech>
    <gesture id="beat" lexeme="BEAT"/>
  </required>
  <head id="nod" lexeme="NOD"/>
  <faceLexeme id="brows" lexeme="RAISE_BROWS" amount="0.8"/>
  <faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" amount="0.7"/>
  <constraint>
    <synchronize><sync ref="say:here"/><sync ref="beat:stroke"/><sync ref="nod:stroke"/></synchronize>
    <before ref="say:here"><sync ref="brows:attackPeak"/></before>
    <after ref="say:end"><sync ref="smile:start"/></after>
  </constraint>
</bml>
