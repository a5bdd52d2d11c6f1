<ProcAnimation version="1" description="A right hand that points with its index finger">
  <Rotation target="r_thumb1" rotation="0.15; 0.1; 0.22"/>
  <Rotation target="r_thumb2" rotation="0.55; 0.3; 0.3"/>
  <Rotation target="r_thumb3" rotation="0.65; 0.4; 0.4"/>
  <Rotation target="r_index1" rotation="0; 0; 0"/>
  <Rotation target="r_index2" rotation="0; 0; 0"/>
  <Rotation target="r_index3" rotation="0; 0; 0"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.15"/>
  <Rotation target="r_middle2" rotation="0; 0; 1.5"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.7"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.3"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.5"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.7"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.4"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.4"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.7"/>
</ProcAnimation>
