<ProcAnimation version="1" description="A right hand with thumb and index finger in a ring, and the others raised">
  <Rotation target="r_thumb1" rotation="-0.03; 0.03; 0.46"/>
  <Rotation target="r_thumb2" rotation="0.57; 0.32; 0.32"/>
  <Rotation target="r_thumb3" rotation="0.74; 0.52; 0.52"/>
  <Rotation target="r_index1" rotation="0; 0; 0.84"/>
  <Rotation target="r_index2" rotation="0; 0; 1.01"/>
  <Rotation target="r_index3" rotation="0; 0; 0.59"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.21"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.28"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.1"/>
  <Rotation target="r_ring1" rotation="0.14; 0; 0.03"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.17"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.07"/>
  <Rotation target="r_pinky1" rotation="0.31; 0; -0.1"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.1"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.03"/>
</ProcAnimation>
