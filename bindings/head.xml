<!-- Head movements add to whatever else the head does. -->
<gesturebinding version="1">
  <MotionUnitSpec type="head">
    <constraints><constraint name="lexeme" value="NOD"/></constraints>
    <parametermap><parameter src="amount" dst="amount"/></parametermap>
    <parameterdefaults><parameterdefault name="blending" value="ADDITIVE"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="head/nod.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="head">
    <constraints><constraint name="lexeme" value="SHAKE"/></constraints>
    <parametermap><parameter src="amount" dst="amount"/></parametermap>
    <parameterdefaults><parameterdefault name="blending" value="ADDITIVE"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="head/shake.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="head">
    <constraints><constraint name="lexeme" value="TILT"/></constraints>
    <parametermap><parameter src="amount" dst="amount"/></parametermap>
    <parameterdefaults><parameterdefault name="blending" value="ADDITIVE"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="head/tilt.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="head">
    <constraints><constraint name="lexeme" value="TURN"/></constraints>
    <parametermap><parameter src="amount" dst="amount"/></parametermap>
    <parameterdefaults><parameterdefault name="blending" value="ADDITIVE"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="head/turn.xml"/>
  </MotionUnitSpec>
</gesturebinding>
