<!-- Gestures are written for the right hand, and mirrored when the mode asks for it. -->
<gesturebinding version="1">
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT"/></constraints>
    <parameterdefaults><parameterdefault name="postStrokeHoldDuration" value="0.15"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="gestures/beat.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WAVE"/></constraints>
    <parameterdefaults><parameterdefault name="postStrokeHoldDuration" value="0.05"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="gestures/wave.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="pointing">
    <parameterdefaults><parameterdefault name="postStrokeHoldDuration" value="0.7"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="hands/index.xml"/>
  </MotionUnitSpec>
</gesturebinding>
