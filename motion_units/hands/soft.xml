<ProcAnimation version="1" description="A right hand that is open, but not stretched">
  <Rotation target="r_thumb1" rotation="0.05; 0; 0.2"/>
  <Rotation target="r_thumb2" rotation="0.1; 0; 0"/>
  <Rotation target="r_thumb3" rotation="0.05; 0; 0"/>
  <Rotation target="r_index1" rotation="-0.08; 0; 0.08"/>
  <Rotation target="r_index2" rotation="0; 0; 0.15"/>
  <Rotation target="r_index3" rotation="0; 0; 0.08"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.14"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.22"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.12"/>
  <Rotation target="r_ring1" rotation="0.06; 0; 0.2"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.28"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.14"/>
  <Rotation target="r_pinky1" rotation="0.14; 0; 0.24"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.3"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.16"/>
</ProcAnimation>
