<KeyPoses version="1" description="One hand is laid over the other on the chest: I am deeply touched">
  <Pose>
    <LeftHand at="inner chest ahead" up="-0.08" forward="-0.07" shape="soft" palm="back" fingers="in in up"/>
    <RightHand at="inner chest ahead" up="-0.06" forward="0" shape="soft" palm="back" fingers="in in up"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.9">
    <LeftHand on="chest" shape="flat"/>
    <RightHand on="chest" forward="0.03" touch="hand" shape="soft"/>
    <Head tilt="6" bend="6"/>
  </Pose>
</KeyPoses>
