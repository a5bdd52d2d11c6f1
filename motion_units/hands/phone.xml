<ProcAnimation version="1" description="A right hand closed but for thumb and little finger">
  <Rotation target="r_thumb1" rotation="-0.25; 0; 0"/>
  <Rotation target="r_thumb2" rotation="-0.24; 0; 0"/>
  <Rotation target="r_thumb3" rotation="-0.28; 0; 0"/>
  <Rotation target="r_index1" rotation="0; 0; 1.5"/>
  <Rotation target="r_index2" rotation="0; 0; 1.68"/>
  <Rotation target="r_index3" rotation="0; 0; 0.87"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.5"/>
  <Rotation target="r_middle2" rotation="0; 0; 1.68"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.87"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.4"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.68"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.87"/>
  <Rotation target="r_pinky1" rotation="0.35; 0; 0.65"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0"/>
</ProcAnimation>
