<ProcAnimation version="1" description="A right hand with four fingers spread and the thumb folded in">
  <Rotation target="r_thumb1" rotation="0.51; 0.24; 0.11"/>
  <Rotation target="r_thumb2" rotation="0.72; 0.5; 0.5"/>
  <Rotation target="r_thumb3" rotation="0.9; 0.98; 0.98"/>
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
