<ProcAnimation version="1" description="A squat with the arms held out; it is deepest at the stroke"
               prefDuration="2.4" minDuration="1.5" maxDuration="5">
  <Parameter sid="depth" value="1" description="1 bends the knees to a right angle"/>
  <KeyPosition id="stroke" time="0.5"/>
  <Rotation target="l_hip" rotation="-0.04 - 1.05 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="r_hip" rotation="-0.04 - 1.05 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_knee" rotation="0.08 + 1.5 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="r_knee" rotation="0.08 + 1.5 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.04 - 0.45 * depth * sin(pi * t)^2; 0.14; 0"/>
  <Rotation target="r_ankle" rotation="-0.04 - 0.45 * depth * sin(pi * t)^2; -0.14; 0"/>
  <Rotation target="vl5" rotation="0.45 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="vc4" rotation="-0.35 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_shoulder" rotation="0.03 - 1.7 * sin(pi * t)^2; -0.18 * cos(pi * t)^2; 0.29 - 0.15 * sin(pi * t)^2"/>
  <Rotation target="r_shoulder" rotation="0.02 - 1.7 * sin(pi * t)^2; 0.2 * cos(pi * t)^2; -0.3 + 0.15 * sin(pi * t)^2"/>
</ProcAnimation>
