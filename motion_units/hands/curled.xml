<ProcAnimation version="1" description="A right hand loosely closed">
  <Rotation target="r_thumb1" rotation="0.24; 0; 0.38"/>
  <Rotation target="r_thumb2" rotation="0.31; 0; 0.14"/>
  <Rotation target="r_thumb3" rotation="0.28; 0; 0.14"/>
  <Rotation target="r_index1" rotation="0; 0; 0.73"/>
  <Rotation target="r_index2" rotation="0; 0; 1.08"/>
  <Rotation target="r_index3" rotation="0; 0; 0.52"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.91"/>
  <Rotation target="r_middle2" rotation="0; 0; 1.26"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.59"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.01"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.33"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.63"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.08"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.33"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.63"/>
</ProcAnimation>
