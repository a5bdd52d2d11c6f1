<ProcAnimation version="1" description="A right hand that holds a pen">
  <Rotation target="r_thumb1" rotation="0.27; 0.25; 0.5"/>
  <Rotation target="r_thumb2" rotation="0.27; 0.09; 0.08"/>
  <Rotation target="r_thumb3" rotation="0.16; 0.07; 0.06"/>
  <Rotation target="r_index1" rotation="0; 0; 0.8"/>
  <Rotation target="r_index2" rotation="0; 0; 0.6"/>
  <Rotation target="r_index3" rotation="0; 0; 0.25"/>
  <Rotation target="r_middle1" rotation="0; 0; 0.95"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.8"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.3"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.3"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.5"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.7"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.4"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.4"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.7"/>
</ProcAnimation>
