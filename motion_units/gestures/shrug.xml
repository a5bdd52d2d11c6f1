<KeyPoses version="1" description="The shoulders rise and the palms turn up: I do not know">
  <Pose>
    <Hands at="side waist near" up="-0.02" shape="relaxed" palm="in" fingers="forward"/>
    <Shoulders lift="0"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.38" sync="stroke" hold="0.45">
    <Hands at="outer ribs near" up="0.04" shape="soft" palm="up up forward" fingers="out out forward" elbow="5"/>
    <Shoulders lift="30"/>
    <Head tilt="10"/>
  </Pose>
  <Pose after="0.35">
    <Hands up="-0.03"/>
    <Shoulders lift="4"/>
    <Head tilt="5"/>
  </Pose>
</KeyPoses>
