<!-- The nearest that we have to the lexemes of Elckerlyc, AsapRealizer and the draft. -->
<gesturebinding version="1">
  <Alias type="gesture" lexeme="BEAT" names="greta_beat1"/>
  <Alias type="gesture" lexeme="CHOP" names="greta_beat2"/>
  <Alias type="gesture" lexeme="BEAT_OPEN" names="greta_beat3"/>
  <Alias type="gesture" lexeme="POUND" names="greta_beat4"/>
  <Alias type="gesture" lexeme="NEGATE" names="greta_refuse"/>
  <Alias type="gesture" lexeme="COUNT_1" names="greta_one"/>
  <Alias type="gesture" lexeme="ME" names="deictic_self greta_deictic_self"/>
  <Alias type="gesture" lexeme="CONDUCT_3" names="conduct-3-beat"/>

  <Alias type="head" lexeme="TURN" names="FRONT">
    <parameterdefault name="left" value="0"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="LEFT">
    <parameterdefault name="left" value="1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="RIGHT">
    <parameterdefault name="left" value="-1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="DOWN">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="DOWN_LEFT">
    <parameterdefault name="left" value="0.7"/>
    <parameterdefault name="down" value="0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="DOWN_RIGHT">
    <parameterdefault name="left" value="-0.7"/>
    <parameterdefault name="down" value="0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="UP">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="-1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="UP_LEFT">
    <parameterdefault name="left" value="0.7"/>
    <parameterdefault name="down" value="-0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="UP_RIGHT">
    <parameterdefault name="left" value="-0.7"/>
    <parameterdefault name="down" value="-0.7"/>
  </Alias>

  <Alias type="posture" lexeme="CROUCHING" names="SQUATTING KNEELING"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_NEUTRAL" names="HANGING HANGING_ELBOW_FW"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_OPEN" names="ARMS_FORWARD ARMS_SPREAD ARMS_STRETCHED"/>
  <Alias type="posture" part="LEGS" lexeme="LEGS_OPEN" names="LEGS_STRETCHED"/>
</gesturebinding>
