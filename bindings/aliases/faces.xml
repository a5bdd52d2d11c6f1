<!-- The nearest that we have to the expressions of Greta and AsapRealizer. -->
<facebinding version="1">
  <Alias type="faceLexeme" lexeme="HAPPY" names="joy joyStrong small_joy small_open_joy happy-for Smile_Big_Open"/>
  <Alias type="faceLexeme" lexeme="SMILE" names="politeness greet Liking Smile_Small_* smilemouth smileeyes"/>
  <Alias type="faceLexeme" lexeme="ANGRY" names="anger small_anger hate"/>
  <Alias type="faceLexeme" lexeme="SAD" names="sadness small_sadness despair disappointment sorry-for"/>
  <Alias type="faceLexeme" lexeme="SURPRISED" names="surprise surprise-happy"/>
  <Alias type="faceLexeme" lexeme="AFRAID" names="fear panic"/>
  <Alias type="faceLexeme" lexeme="DISGUSTED" names="disgust Disliking"/>
  <Alias type="faceLexeme" lexeme="WORRIED" names="worry anxiety"/>
  <Alias type="faceLexeme" lexeme="BORED" names="boredom"/>
  <Alias type="faceLexeme" lexeme="EMBARRASSED" names="embarrassment"/>
  <Alias type="faceLexeme" lexeme="SKEPTICAL" names="doubt disbelief uncertain"/>
  <Alias type="faceLexeme" lexeme="CONTENT" names="relief"/>
  <Alias type="faceLexeme" lexeme="SMUG" names="Pride Pride_Small gloating"/>
  <Alias type="faceLexeme" lexeme="INTERESTED" names="interest"/>
  <Alias type="faceLexeme" lexeme="THINKING" names="think"/>
  <Alias type="faceLexeme" lexeme="CONFUSED" names="questioning"/>
  <Alias type="faceLexeme" lexeme="RAISE_BROWS" names="Eyebrows_Raise Hstar expectingbrows"/>
  <Alias type="faceLexeme" lexeme="LOWER_BROWS" names="Eyebrows_Frown"/>
  <Alias type="faceLexeme" lexeme="WIDEN_EYES" names="Eyes_Big_Open"/>
  <Alias type="faceLexeme" lexeme="CLOSE_EYES" names="Eyes_Closed blink"/>
</facebinding>
