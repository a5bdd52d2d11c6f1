<KeyPoses version="1" description="An open hand is held out, palm up: here you are">
  <Pose><RightHand at="side ribs near" out="-0.03" shape="relaxed" palm="up in" fingers="forward forward in"/></Pose>
  <Pose after="0.45" sync="stroke" hold="0.5">
    <RightHand at="side ribs far" out="0.02" up="-0.02" forward="-0.06" shape="soft" palm="up up up in" fingers="forward forward forward down"/>
    <Head tilt="4"/>
  </Pose>
</KeyPoses>
