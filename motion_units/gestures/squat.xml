<ProcAnimation version="1" description="A squat with the arms held out; it is deepest at the stroke"
               prefDuration="2.4" minDuration="1.5" maxDuration="5">
  <Parameter sid="depth" value="1" description="1 brings the thighs nearly level"/>
  <KeyPosition id="stroke" time="0.5"/>
  <Rotation target="l_hip" rotation="-0.04 - 1.35 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="r_hip" rotation="-0.04 - 1.35 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_knee" rotation="0.08 + 1.85 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="r_knee" rotation="0.08 + 1.85 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.04 - 0.5 * depth * sin(pi * t)^2; 0.14; 0"/>
  <Rotation target="r_ankle" rotation="-0.04 - 0.5 * depth * sin(pi * t)^2; -0.14; 0"/>
  <Rotation target="vl5" rotation="0.62 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="vc4" rotation="-0.45 * depth * sin(pi * t)^2; 0; 0"/>
  <Rotation target="l_shoulder"
            rotation="0.03 - (1.3 + 0.62 * depth) * sin(pi * t)^2; -0.18 * cos(pi * t)^2; 0.29 - 0.25 * sin(pi * t)^2"/>
  <Rotation target="r_shoulder"
            rotation="0.02 - (1.3 + 0.62 * depth) * sin(pi * t)^2; 0.2 * cos(pi * t)^2; -0.3 + 0.25 * sin(pi * t)^2"/>
  <Rotation target="l_wrist" rotation="0.03; -0.1 - 1.1 * sin(pi * t)^2; -0.05"/>
  <Rotation target="r_wrist" rotation="0.03; 0.12 + 1.1 * sin(pi * t)^2; 0.05"/>
</ProcAnimation>
