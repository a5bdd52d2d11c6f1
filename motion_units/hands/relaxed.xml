<ProcAnimation version="1" description="A right hand that does nothing">
  <Rotation target="r_thumb1" rotation="0.25; 0; 0.25"/>
  <Rotation target="r_thumb2" rotation="0.15; 0; 0.05"/>
  <Rotation target="r_thumb3" rotation="0.15; 0; 0.05"/>
  <Rotation target="r_index1" rotation="-0.03; 0; 0.18"/>
  <Rotation target="r_index2" rotation="0; 0; 0.3"/>
  <Rotation target="r_index3" rotation="0; 0; 0.15"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.26"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.4"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.2"/>
  <Rotation target="r_ring1" rotation="0.02; 0; 0.33"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.48"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.22"/>
  <Rotation target="r_pinky1" rotation="0.05; 0; 0.38"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.52"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.25"/>
</ProcAnimation>
