<KeyPoses version="1" description="A flat hand is laid on the chest: I mean it, or I am touched">
  <Pose>
    <RightHand at="inner chest ahead" up="-0.05" forward="-0.03" shape="soft" palm="back" fingers="in in up"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.9">
    <RightHand on="chest" out="-0.04" shape="flat" elbow="16"/>
    <Head tilt="6" bend="6"/>
  </Pose>
</KeyPoses>
