<ProcAnimation version="1" description="Seated behind the feet, with the hands on the thighs">
  <Rotation target="l_hip" rotation="-1.45; 0; 0"/>
  <Rotation target="r_hip" rotation="-1.45; 0; 0"/>
  <Rotation target="l_knee" rotation="1.58; 0; 0"/>
  <Rotation target="r_knee" rotation="1.58; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.13; 0.14; 0"/>
  <Rotation target="r_ankle" rotation="-0.13; -0.14; 0"/>
  <!-- On the way down, and up again, the trunk leans out over the feet. -->
  <Rotation target="vl5" rotation="0.04 + 0.6 * sin(pi * t); 0; 0"/>
  <Rotation target="vl1" rotation="0.05 + 0.25 * sin(pi * t); 0; 0"/>
  <Rotation target="vc4" rotation="-0.05 - 0.3 * sin(pi * t); 0; 0"/>
  <Rotation target="skullbase" rotation="-0.04 - 0.2 * sin(pi * t); 0; 0"/>
  <Rotation target="l_shoulder" rotation="-0.2 - 1.2 * sin(pi * t); -0.14; 0.2"/>
  <Rotation target="r_shoulder" rotation="-0.2 - 1.2 * sin(pi * t); 0.14; -0.2"/>
  <Rotation target="l_elbow" rotation="-0.95; 0; 0"/>
  <Rotation target="r_elbow" rotation="-0.95; 0; 0"/>
  <Rotation target="l_wrist" rotation="0; -1.3; 0.35"/>
  <Rotation target="r_wrist" rotation="0; 1.3; -0.35"/>
  <Include file="hands/soft"/>
  <Include file="hands/soft" mirror="true"/>
</ProcAnimation>
