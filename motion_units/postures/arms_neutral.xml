<ProcAnimation version="1" description="Both arms hanging, a little bent and not quite alike: at rest">
  <Rotation target="l_sternoclavicular" rotation="0; 0; -0.11"/>
  <Rotation target="r_sternoclavicular" rotation="0; 0; 0.12"/>
  <Rotation target="l_shoulder" rotation="0.03; -0.18; 0.29"/>
  <Rotation target="r_shoulder" rotation="0.02; 0.2; -0.3"/>
  <Rotation target="l_elbow" rotation="-0.27; 0; 0"/>
  <Rotation target="r_elbow" rotation="-0.31; 0; 0"/>
  <Rotation target="l_wrist" rotation="0.03; -0.1; -0.05"/>
  <Rotation target="r_wrist" rotation="0.03; 0.12; 0.05"/>
  <Include file="hands/relaxed"/>
  <Include file="hands/relaxed" mirror="true"/>
</ProcAnimation>
