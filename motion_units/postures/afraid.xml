<KeyPoses version="1" description="Shrinking away, with the hands before the face: fear">
  <Pose>
    <Spine bend="8" turn="-14"/>
    <Head bend="8" turn="-20"/>
    <Shoulders lift="20" forward="12"/>
    <RightHand at="inner chin near" out="0.05" up="-0.02" forward="0.05" shape="spread" palm="forward" fingers="up up in"/>
    <LeftHand at="inner shoulder near" up="-0.04" forward="0.03" shape="claw" palm="forward in" fingers="up"/>
  </Pose>
</KeyPoses>
