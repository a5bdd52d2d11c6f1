<ProcAnimation version="1" description="A right hand with the fingers straight and apart">
  <Rotation target="r_thumb1" rotation="-0.05; 0; 0.05"/>
  <Rotation target="r_thumb2" rotation="0; 0; 0"/>
  <Rotation target="r_thumb3" rotation="-0.05; 0; 0"/>
  <Rotation target="r_index1" rotation="-0.13; 0; 0"/>
  <Rotation target="r_index2" rotation="0; 0; 0.06"/>
  <Rotation target="r_index3" rotation="0; 0; 0.03"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.02"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.08"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.04"/>
  <Rotation target="r_ring1" rotation="0.11; 0; 0.04"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.1"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.05"/>
  <Rotation target="r_pinky1" rotation="0.26; 0; 0.04"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.12"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.06"/>
</ProcAnimation>
