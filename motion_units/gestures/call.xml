<KeyPoses version="1" description="Thumb and little finger make a telephone at the ear: call me">
  <Pose>
    <RightHand at="side shoulder near" up="-0.05" shape="phone" palm="in back" fingers="up in"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.7">
    <RightHand on="ear" with="thumb" up="-0.005" forward="0.005" palm="in back" fingers="-0.6 0.7 0.4" elbow="43.5"/>
    <Head turn="-18" tilt="8"/>
    <RightShoulder forward="-15" lift="-5"/>
  </Pose>
</KeyPoses>
