<KeyPoses version="1" description="The wrist is raised and looked at: what time is it?">
  <Pose>
    <RightHand at="inner ribs near" shape="curled" palm="back down" fingers="in forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.9">
    <RightHand at="centre chest ahead" out="0.03" up="0.02" forward="-0.02" shape="fist" palm="down down forward" fingers="in" elbow="65"/>
    <Head bend="26" turn="4"/>
  </Pose>
</KeyPoses>
