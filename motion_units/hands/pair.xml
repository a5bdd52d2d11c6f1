<ProcAnimation version="1" description="A right hand with index and middle finger straight and together">
  <Rotation target="r_thumb1" rotation="0.47; 0.27; 0.35"/>
  <Rotation target="r_thumb2" rotation="0.68; 0.43; 0.43"/>
  <Rotation target="r_thumb3" rotation="0.76; 0.56; 0.56"/>
  <Rotation target="r_index1" rotation="0.07; 0; 0"/>
  <Rotation target="r_index2" rotation="0; 0; 0"/>
  <Rotation target="r_index3" rotation="0; 0; 0"/>
  <Rotation target="r_middle1" rotation="-0.03; 0; 0"/>
  <Rotation target="r_middle2" rotation="0; 0; 0"/>
  <Rotation target="r_middle3" rotation="0; 0; 0"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.5"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.68"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.87"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.5"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.68"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.87"/>
</ProcAnimation>
