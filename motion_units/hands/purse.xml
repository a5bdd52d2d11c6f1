<ProcAnimation version="1" description="A right hand with all five fingertips together">
  <Rotation target="r_thumb1" rotation="0.31; 0; 0.77"/>
  <Rotation target="r_thumb2" rotation="0.24; 0; 0.07"/>
  <Rotation target="r_thumb3" rotation="0.1; 0; 0"/>
  <Rotation target="r_index1" rotation="0.12; 0; 1.01"/>
  <Rotation target="r_index2" rotation="0; 0; 0.35"/>
  <Rotation target="r_index3" rotation="0; 0; 0.14"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.05"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.42"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.14"/>
  <Rotation target="r_ring1" rotation="-0.12; 0; 1.05"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.38"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.14"/>
  <Rotation target="r_pinky1" rotation="-0.28; 0; 1.05"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.28"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.14"/>
</ProcAnimation>
