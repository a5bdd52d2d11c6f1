<ProcAnimation version="1" description="A right hand with the index finger crooked">
  <Rotation target="r_thumb1" rotation="0.13; 0.04; 0.32"/>
  <Rotation target="r_thumb2" rotation="0.72; 0.5; 0.5"/>
  <Rotation target="r_thumb3" rotation="0.83; 0.71; 0.71"/>
  <Rotation target="r_index1" rotation="0; 0; 0.44"/>
  <Rotation target="r_index2" rotation="0; 0; 1.4"/>
  <Rotation target="r_index3" rotation="0; 0; 0.87"/>
  <Rotation target="r_middle1" rotation="0; 0; 1.5"/>
  <Rotation target="r_middle2" rotation="0; 0; 1.68"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.87"/>
  <Rotation target="r_ring1" rotation="0; 0; 1.5"/>
  <Rotation target="r_ring2" rotation="0; 0; 1.68"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.87"/>
  <Rotation target="r_pinky1" rotation="0; 0; 1.5"/>
  <Rotation target="r_pinky2" rotation="0; 0; 1.68"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.87"/>
</ProcAnimation>
