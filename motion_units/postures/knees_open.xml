<ProcAnimation version="1" description="Seated legs with the knees apart: at ease">
  <Rotation target="l_hip" rotation="-1.33; 1.16; -0.93"/>
  <Rotation target="r_hip" rotation="-1.33; -1.16; 0.93"/>
  <Rotation target="l_knee" rotation="1.58; 0; 0"/>
  <Rotation target="r_knee" rotation="1.58; 0; 0"/>
  <Rotation target="l_ankle" rotation="-0.13; -0.11; 0.22"/>
  <Rotation target="r_ankle" rotation="-0.13; 0.11; -0.22"/>
</ProcAnimation>
