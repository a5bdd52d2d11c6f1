<ProcAnimation version="1" description="A right hand open and easy, with the thumb out">
  <Rotation target="r_thumb1" rotation="0; 0; 0.1"/>
  <Rotation target="r_thumb2" rotation="0.05; 0; 0"/>
  <Rotation target="r_thumb3" rotation="0; 0; 0"/>
  <Rotation target="r_index1" rotation="-0.05; 0; 0.03"/>
  <Rotation target="r_index2" rotation="0; 0; 0.09"/>
  <Rotation target="r_index3" rotation="0; 0; 0.05"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.06"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.11"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.06"/>
  <Rotation target="r_ring1" rotation="0.05; 0; 0.09"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.14"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.07"/>
  <Rotation target="r_pinky1" rotation="0.12; 0; 0.12"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.17"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.08"/>
</ProcAnimation>
