<ProcAnimation version="1" description="Upright and at ease: soft knees, toes out, arms hanging">
  <Rotation target="l_hip" rotation="-0.04; 0; 0"/>
  <Rotation target="r_hip" rotation="-0.04; 0; 0"/>
  <Rotation target="l_knee" rotation="0.08; 0; 0"/>
  <Rotation target="r_knee" rotation="0.08; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.04; 0.14; 0"/>
  <Rotation target="r_ankle" rotation="-0.04; -0.14; 0"/>
  <Include file="postures/arms_neutral"/>
</ProcAnimation>
