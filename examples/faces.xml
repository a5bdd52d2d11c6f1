<!-- Faces: a lexeme, a mix of lexemes, and action units. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0"
     xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0" id="faces">
  <faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" amount="0.9" start="0" end="1.8"/>
  <face id="surprise" amount="0.9" start="smile:end" end="smile:end + 1.8">
    <lexeme lexeme="RAISE_BROWS"/>
    <lexeme lexeme="WIDEN_EYES"/>
    <lexeme lexeme="OPEN_MOUTH" amount="0.5"/>
  </face>
  <face id="sorrow" amount="0.9" start="surprise:end" end="surprise:end + 1.8">
    <lexeme lexeme="OBLIQUE_BROWS"/>
    <ext:facs au="15"/>
    <ext:facs au="17" amount="0.4"/>
  </face>
  <ext:faceFacs id="wink" au="46" amount="1" start="sorrow:end" end="sorrow:end + 0.7"/>
</bml>
