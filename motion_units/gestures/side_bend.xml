<KeyPoses version="1" description="One arm reaches over the head while the trunk bends to the other side">
  <Pose>
    <RightHand at="outer crown beside" out="0.06" forward="0.08" shape="flat" palm="in forward" fingers="up"/>
    <LeftHand on="hip" shape="flat" palm="in" fingers="forward down" elbow="80"/>
    <Spine tilt="0"/>
    <Hips right="0"/>
  </Pose>
  <Pose after="1" sync="stroke" hold="0.6">
    <RightHand at="inner overhead beside" forward="0.06" palm="in down" fingers="up in"/>
    <Spine tilt="-32"/>
    <Hips right="0.06" tilt="-3"/>
  </Pose>
  <Pose after="1">
    <RightHand at="outer crown beside" out="0.06" forward="0.08" palm="in forward" fingers="up"/>
    <Spine tilt="0"/>
    <Hips right="0" tilt="0"/>
  </Pose>
</KeyPoses>
