<!-- Feelings and attitudes. -->
<facebinding version="1">
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="HAPPY"/></constraints>
    <FaceUnit type="FacePose" name="happy"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SAD"/></constraints>
    <FaceUnit type="FacePose" name="sad"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="ANGRY"/></constraints>
    <FaceUnit type="FacePose" name="angry"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="AFRAID"/></constraints>
    <FaceUnit type="FacePose" name="afraid"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SURPRISED"/></constraints>
    <FaceUnit type="FacePose" name="surprised"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="DISGUSTED"/></constraints>
    <FaceUnit type="FacePose" name="disgusted"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="ASLEEP"/></constraints>
    <FaceUnit type="FacePose" name="asleep"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="BORED"/></constraints>
    <FaceUnit type="FacePose" name="bored"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SMILE"/></constraints>
    <FaceUnit type="FacePose" name="smile"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LAUGHING"/></constraints>
    <FaceUnit type="FacePose" name="laughing"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="EXCITED"/></constraints>
    <FaceUnit type="FacePose" name="excited"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="CONTENT"/></constraints>
    <FaceUnit type="FacePose" name="content"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="TENDER"/></constraints>
    <FaceUnit type="FacePose" name="tender"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="WINK"/></constraints>
    <FaceUnit type="FacePose" name="wink"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SMUG"/></constraints>
    <FaceUnit type="FacePose" name="smug"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="CONTEMPT"/></constraints>
    <FaceUnit type="FacePose" name="contempt"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SKEPTICAL"/></constraints>
    <FaceUnit type="FacePose" name="skeptical"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="CONFUSED"/></constraints>
    <FaceUnit type="FacePose" name="confused"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="THINKING"/></constraints>
    <FaceUnit type="FacePose" name="thinking"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="INTERESTED"/></constraints>
    <FaceUnit type="FacePose" name="interested"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="WORRIED"/></constraints>
    <FaceUnit type="FacePose" name="worried"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="EMBARRASSED"/></constraints>
    <FaceUnit type="FacePose" name="embarrassed"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="PAIN"/></constraints>
    <FaceUnit type="FacePose" name="pain"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="CRYING"/></constraints>
    <FaceUnit type="FacePose" name="crying"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="TIRED"/></constraints>
    <FaceUnit type="FacePose" name="tired"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="YAWN"/></constraints>
    <FaceUnit type="FacePose" name="yawn"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="DETERMINED"/></constraints>
    <FaceUnit type="FacePose" name="determined"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="POUT"/></constraints>
    <FaceUnit type="FacePose" name="pout"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="KISS"/></constraints>
    <FaceUnit type="FacePose" name="kiss"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="PLAYFUL"/></constraints>
    <FaceUnit type="FacePose" name="playful"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="SHUSH"/></constraints>
    <FaceUnit type="FacePose" name="shush"/>
  </FaceUnitSpec>
</facebinding>
