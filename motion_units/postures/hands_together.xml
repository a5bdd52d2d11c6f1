<KeyPoses version="1" description="One hand over the other in front of the body: polite, listening">
  <Pose><Hands at="side hip ahead" shape="soft" palm="in" fingers="forward down"/></Pose>
  <Pose after="0.4">
    <LeftHand at="centre hip near" with="palm" up="0.06" forward="-0.04" shape="relaxed" palm="back" fingers="in in down"/>
    <RightHand at="centre hip near" with="palm" up="0.06" forward="-0.01" touch="hand" shape="cup" palm="back" fingers="in in down"/>
  </Pose>
</KeyPoses>
