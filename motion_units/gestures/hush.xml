<KeyPoses version="1" description="A finger is laid on the lips: be quiet">
  <Pose>
    <RightHand at="inner chest ahead" shape="one" palm="in" fingers="up forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.38" sync="stroke" hold="0.8">
    <RightHand on="mouth" with="index" up="0.018" forward="0.008" fingers="up" elbow="22"/>
    <Head bend="4"/>
  </Pose>
</KeyPoses>
