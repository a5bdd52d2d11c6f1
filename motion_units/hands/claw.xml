<ProcAnimation version="1" description="A right hand with spread and bent fingers, as if around a ball">
  <Rotation target="r_thumb1" rotation="-0.07; 0; 0.52"/>
  <Rotation target="r_thumb2" rotation="0.21; 0; 0.14"/>
  <Rotation target="r_thumb3" rotation="0.44; 0; 0.17"/>
  <Rotation target="r_index1" rotation="-0.19; 0; 0.14"/>
  <Rotation target="r_index2" rotation="0; 0; 0.73"/>
  <Rotation target="r_index3" rotation="0; 0; 0.49"/>
  <Rotation target="r_middle1" rotation="-0.03; 0; 0.17"/>
  <Rotation target="r_middle2" rotation="0; 0; 0.77"/>
  <Rotation target="r_middle3" rotation="0; 0; 0.49"/>
  <Rotation target="r_ring1" rotation="0.14; 0; 0.17"/>
  <Rotation target="r_ring2" rotation="0; 0; 0.77"/>
  <Rotation target="r_ring3" rotation="0; 0; 0.49"/>
  <Rotation target="r_pinky1" rotation="0.3; 0; 0.17"/>
  <Rotation target="r_pinky2" rotation="0; 0; 0.73"/>
  <Rotation target="r_pinky3" rotation="0; 0; 0.49"/>
</ProcAnimation>
