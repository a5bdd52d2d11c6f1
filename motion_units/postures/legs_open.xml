<ProcAnimation version="1" description="The feet planted apart: firm, sure of oneself">
  <!-- The left foot steps out. A posture is also faded in by t, so the way sideways is divided by that. -->
  <EndEffector target="root" local="true" translation="0.116 * armlength * hermite(2.6 * t - 1.27, 0, 0, 0, 1) / max(t, 0.25); 0; 0"/>
  <Rotation target="l_hip" rotation="-0.04 - 0.6 * sin(pi * t^2); 0; 0.07 * hermite(2.6 * t - 1.27, 0, 0, 0, 1) / max(t, 0.25)"/>
  <Rotation target="r_hip" rotation="-0.04; 0; -0.07 * hermite(2.6 * t - 1.27, 0, 0, 0, 1) / max(t, 0.25)"/>
  <Rotation target="l_knee" rotation="0.08 + 1.2 * sin(pi * t^2); 0; 0"/>
  <Rotation target="r_knee" rotation="0.08; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.04 - 0.6 * sin(pi * t^2); 0.14; -0.07 * hermite(2.6 * t - 1.27, 0, 0, 0, 1) / max(t, 0.25)"/>
  <Rotation target="r_ankle" rotation="-0.04; -0.14; 0.07 * hermite(2.6 * t - 1.27, 0, 0, 0, 1) / max(t, 0.25)"/>
</ProcAnimation>
