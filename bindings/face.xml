<!-- The face lexemes of BML 1.0. -->
<facebinding version="1">
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="OBLIQUE_BROWS"/></constraints>
    <FaceUnit type="FacePose" name="oblique_brows"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_BROWS"/></constraints>
    <FaceUnit type="FacePose" name="raise_brows"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_LEFT_BROW"/></constraints>
    <FaceUnit type="FacePose" name="raise_left_brow"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_RIGHT_BROW"/></constraints>
    <FaceUnit type="FacePose" name="raise_right_brow"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_BROWS"/></constraints>
    <FaceUnit type="FacePose" name="lower_brows"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_LEFT_BROW"/></constraints>
    <FaceUnit type="FacePose" name="lower_left_brow"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_RIGHT_BROW"/></constraints>
    <FaceUnit type="FacePose" name="lower_right_brow"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_MOUTH_CORNERS"/></constraints>
    <FaceUnit type="FacePose" name="lower_mouth_corners"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_LEFT_MOUTH_CORNER"/></constraints>
    <FaceUnit type="FacePose" name="lower_left_mouth_corner"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="LOWER_RIGHT_MOUTH_CORNER"/></constraints>
    <FaceUnit type="FacePose" name="lower_right_mouth_corner"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_MOUTH_CORNERS"/></constraints>
    <FaceUnit type="FacePose" name="raise_mouth_corners"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_LEFT_MOUTH_CORNER"/></constraints>
    <FaceUnit type="FacePose" name="raise_left_mouth_corner"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="RAISE_RIGHT_MOUTH_CORNER"/></constraints>
    <FaceUnit type="FacePose" name="raise_right_mouth_corner"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="OPEN_MOUTH"/></constraints>
    <FaceUnit type="FacePose" name="open_mouth"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="OPEN_LIPS"/></constraints>
    <FaceUnit type="FacePose" name="open_lips"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="WIDEN_EYES"/></constraints>
    <FaceUnit type="FacePose" name="widen_eyes"/>
  </FaceUnitSpec>
  <FaceUnitSpec type="faceLexeme">
    <constraints><constraint name="lexeme" value="CLOSE_EYES"/></constraints>
    <FaceUnit type="FacePose" name="close_eyes"/>
  </FaceUnitSpec>
</facebinding>
