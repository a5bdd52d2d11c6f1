<ProcAnimation version="1" description="A right hand with thumb and index finger a little apart, as if around something tiny">
  <Rotation target="r_thumb1" rotation="0.03; 0.11; 0.48"/>
  <Rotation target="r_thumb2" rotation="0.6; 0.35; 0.35"/>
  <Rotation target="r_thumb3" rotation="0.43; 0.21; 0.21"/>
  <Rotation target="r_index1" rotation="0; 0; 0.75"/>
  <Rotation target="r_index2" rotation="0; 0; 0.5"/>
  <Rotation target="r_index3" rotation="0; 0; 0.25"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.36"/>
  <Rotation target="r_middle2" rotation="0; 0; 1.61"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.79"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.5"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.68"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.87"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.5"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.68"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.87"/>
</ProcAnimation>
