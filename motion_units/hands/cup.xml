<ProcAnimation version="1" description="A right hand cupped, as if to hold water">
  <Rotation target="r_thumb1" rotation="0.38; 0; 0.24"/>
  <Rotation target="r_thumb2" rotation="0.24; 0; 0.1"/>
  <Rotation target="r_thumb3" rotation="0.14; 0; 0.07"/>
  <Rotation target="r_index1" rotation="0.07; 0; 0.38"/>
  <Rotation target="r_index2" rotation="0; 0; 0.45"/>
  <Rotation target="r_index3" rotation="0; 0; 0.24"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.42"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.49"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.24"/>
  <Rotation target="r_ring1" rotation="-0.03; 0; 0.45"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.49"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.24"/>
  <Rotation target="r_pinky1" rotation="-0.1; 0; 0.49"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.45"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.24"/>
</ProcAnimation>
