<ProcAnimation version="1" description="A right hand with all five fingertips together">
  <Rotation target="r_thumb1" rotation="0.28; 0.46; 0.65"/>
  <Rotation target="r_thumb2" rotation="0.37; 0.17; 0.17"/>
  <Rotation target="r_thumb3" rotation="0.2; 0.08; 0.08"/>
  <Rotation target="r_index1" rotation="0.12; 0; 1.05"/>
  <Rotation target="r_index2" rotation="0; 0; 0.45"/>
  <Rotation target="r_index3" rotation="0; 0; 0.15"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.05"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.55"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.2"/>
  <Rotation target="r_ring1" rotation="-0.14; 0; 1.1"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.5"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.2"/>
  <Rotation target="r_pinky1" rotation="-0.3; 0; 1.15"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.35"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.15"/>
</ProcAnimation>
