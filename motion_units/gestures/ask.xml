<KeyPoses version="1" description="Both hands turn up and open: what do you think?">
  <Pose>
    <Hands at="inner waist near" out="0.05" up="0.03" shape="relaxed" palm="in" fingers="forward"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.6">
    <Hands at="side waist ahead" out="0.07" up="0.05" forward="-0.03" shape="soft" palm="up up up in forward" fingers="forward forward forward out down"/>
    <Head tilt="7" bend="-3"/>
  </Pose>
</KeyPoses>
