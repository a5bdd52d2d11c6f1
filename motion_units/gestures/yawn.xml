<KeyPoses version="1" description="A hand covers the mouth while the head tips back: I am sleepy">
  <Pose>
    <RightHand at="inner chest near" up="0.04" shape="soft" palm="back" fingers="up in"/>
    <Head bend="0"/>
    <Shoulders lift="0"/>
  </Pose>
  <Pose after="0.6" sync="stroke" hold="0.7">
    <RightHand on="mouth" forward="0.03" out="0.02" up="-0.05" shape="cup" fingers="in in in up"/>
    <Head bend="-10"/>
    <Shoulders lift="10"/>
  </Pose>
  <Pose after="0.5">
    <RightHand up="-0.08" forward="0.05"/>
    <Head bend="2"/>
    <Shoulders lift="0"/>
  </Pose>
</KeyPoses>
