<KeyPoses version="1" description="The fingers touch the lips and send a kiss">
  <Pose hold="0.25">
    <RightHand on="mouth" with="fingertips" shape="flat" palm="back" fingers="up up in" elbow="22"/>
    <Head bend="3"/>
  </Pose>
  <Pose after="0.5" sync="stroke" hold="0.4">
    <RightHand at="side shoulder far" up="-0.03" forward="-0.03" shape="open" palm="up" fingers="forward" elbow="free"/>
    <Head bend="-5"/>
  </Pose>
</KeyPoses>
