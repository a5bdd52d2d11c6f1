<KeyPoses version="1" description="A hand covers the mouth while the head tips back: I am sleepy">
  <Pose>
    <RightHand at="inner chest near" up="0.04" shape="soft" palm="back" fingers="up in"/>
    <Head bend="0"/>
    <Shoulders lift="0"/>
  </Pose>
  <Pose after="0.6" sync="stroke" hold="0.7">
    <RightHand on="mouth" with="fingertips" out="-0.035" up="0" shape="soft" fingers="in in up"/>
    <Head bend="-10"/>
    <Shoulders lift="10"/>
  </Pose>
  <Pose after="0.5">
    <RightHand up="-0.005" forward="0.045" elbow="52"/>
    <Head bend="2"/>
    <Shoulders lift="0"/>
  </Pose>
</KeyPoses>
