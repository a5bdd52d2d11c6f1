<ProcAnimation version="1" description="A right hand with four fingers spread and the thumb folded in">
  <Rotation target="r_thumb1" rotation="0.52; 0; 0.61"/>
  <Rotation target="r_thumb2" rotation="0.7; 0; 0.26"/>
  <Rotation target="r_thumb3" rotation="0.61; 0; 0.35"/>
  <Rotation target="r_index1" rotation="-0.21; 0; 0"/>
  <Rotation target="r_index2" rotation="0; 0; 0"/>
  <Rotation target="r_index3" rotation="0; 0; 0"/>
  <Rotation target="r_middle1" rotation="-0.03; 0; 0"/>
  <Rotation target="r_middle2" rotation="0; 0; 0"/>
  <Rotation target="r_middle3" rotation="0; 0; 0"/>
  <Rotation target="r_ring1" rotation="0.14; 0; 0"/>
  <Rotation target="r_ring2" rotation="0; 0; 0"/>
  <Rotation target="r_ring3" rotation="0; 0; 0"/>
  <Rotation target="r_pinky1" rotation="0.33; 0; 0"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0"/>
</ProcAnimation>
