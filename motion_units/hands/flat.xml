<ProcAnimation version="1" description="A right hand held flat, with the fingers together and the thumb alongside">
  <Rotation target="r_thumb1" rotation="0.45; 0; 0.03"/>
  <Rotation target="r_thumb2" rotation="0.24; 0; 0"/>
  <Rotation target="r_thumb3" rotation="0.09; 0; 0"/>
  <Rotation target="r_index1" rotation="0.07; 0; 0"/>
  <Rotation target="r_index2" rotation="0; 0; 0"/>
  <Rotation target="r_index3" rotation="0; 0; 0"/>
  <Rotation target="r_middle1" rotation="0; 0; 0"/>
  <Rotation target="r_middle2" rotation="0; 0; 0"/>
  <Rotation target="r_middle3" rotation="0; 0; 0"/>
  <Rotation target="r_ring1" rotation="-0.03; 0; 0"/>
  <Rotation target="r_ring2" rotation="0; 0; 0"/>
  <Rotation target="r_ring3" rotation="0; 0; 0"/>
  <Rotation target="r_pinky1" rotation="-0.1; 0; 0"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0"/>
</ProcAnimation>
