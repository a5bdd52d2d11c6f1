<KeyPoses version="1" description="The face sinks into a hand: oh no">
  <Pose>
    <RightHand at="inner shoulder ahead" shape="soft" palm="back" fingers="up"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.38" sync="stroke" hold="1">
    <RightHand on="eye" out="-0.01" up="-0.01" shape="open" palm="back" fingers="up up up in" elbow="12"/>
    <RightShoulder lift="-5"/>
    <Head bend="20"/>
  </Pose>
</KeyPoses>
