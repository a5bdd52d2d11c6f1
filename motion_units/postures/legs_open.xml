<ProcAnimation version="1" description="The feet planted apart, or the knees when seated">
  <Parameter sid="seated" value="0" description="1 for the stance SITTING"/>
  <Rotation target="l_hip" rotation="-0.04 - 1.41 * seated; 0; 0.07 + 0.13 * seated"/>
  <Rotation target="r_hip" rotation="-0.04 - 1.41 * seated; 0; -0.07 - 0.13 * seated"/>
  <Rotation target="l_knee" rotation="0.08 + 1.5 * seated; 0; 0"/>
  <Rotation target="r_knee" rotation="0.08 + 1.5 * seated; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.04 - 0.09 * seated; 0.14; -0.07 + 0.07 * seated"/>
  <Rotation target="r_ankle" rotation="-0.04 - 0.09 * seated; -0.14; 0.07 - 0.07 * seated"/>
</ProcAnimation>
