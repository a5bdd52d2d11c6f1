<!-- Gestures with no meaning of their own, which stress a word. They vary the most, and the other hand often joins in. -->
<gesturebinding version="1">
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT"/></constraints>
    <parameterdefaults>
      <parameterdefault name="postStrokeHoldDuration" value="0.15"/>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="ProcAnimation" file="gestures/beat.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_OPEN"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.35"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/beat_open.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_SIDE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.35"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_side.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_FORWARD"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_forward.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_DOWN"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_down.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_LIFT"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.35"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_lift.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_ROLL"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.35"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_roll.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_WIDE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.35"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_wide.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BEAT_CLOSE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="variation" value="1"/>
      <parameterdefault name="otherHand" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="beats/beat_close.xml"/>
  </MotionUnitSpec>
</gesturebinding>
