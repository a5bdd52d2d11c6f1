<ProcAnimation version="1" description="A right hand closed around a handle or a glass">
  <Rotation target="r_thumb1" rotation="0.12; 0.1; 0.72"/>
  <Rotation target="r_thumb2" rotation="0.15; 0; 0.08"/>
  <Rotation target="r_thumb3" rotation="0.3; 0.1; 0.15"/>
  <Rotation target="r_index1" rotation="0; 0; 0.49"/>
  <Rotation target="r_index2" rotation="0; 0; 0.73"/>
  <Rotation target="r_index3" rotation="0; 0; 0.42"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.52"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.8"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.45"/>
  <Rotation target="r_ring1" rotation="0; 0; 0.56"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.8"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.45"/>
  <Rotation target="r_pinky1" rotation="0; 0; 0.56"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.73"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.42"/>
</ProcAnimation>
