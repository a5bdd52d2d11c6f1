<KeyPoses version="1" description="A raised palm is pushed at the listener: stop">
  <Pose><RightHand at="side chest near" shape="soft" palm="forward down" fingers="up forward"/></Pose>
  <Pose after="0.28" sync="stroke" hold="0.7">
    <RightHand at="side shoulder far" up="-0.02" forward="-0.03" shape="flat" palm="forward" fingers="up"/>
  </Pose>
</KeyPoses>
