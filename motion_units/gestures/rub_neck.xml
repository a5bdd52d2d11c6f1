<KeyPoses version="1" description="A hand rubs the side of the neck, with the head down: this is awkward">
  <Pose>
    <RightHand at="side shoulder near" out="0.04" up="0.04" shape="relaxed" palm="in" fingers="up up back"/>
    <Head bend="3" turn="0"/>
  </Pose>
  <Pose after="0.3" through="true">
    <RightHand on="neck" out="0.08" up="0.02" forward="0.02" fingers="back up"/>
  </Pose>
  <Pose after="0.25" sync="stroke">
    <RightHand out="0" up="0.02" forward="-0.04" shape="flat" palm="in in forward" fingers="back back in" elbow="58"/>
    <Head bend="16" tilt="-8"/>
    <RightShoulder forward="-10"/>
  </Pose>
  <Pose after="0.35"><RightHand up="0.012" forward="-0.015"/></Pose>
  <Pose after="0.35"><RightHand up="0.02" forward="-0.04"/></Pose>
  <Pose after="0.35"><RightHand up="0.012" forward="-0.015"/></Pose>
  <Pose after="0.25" through="true">
    <RightHand out="0.08" up="0.02" forward="0.02" shape="relaxed" palm="in" fingers="back up" elbow="25"/>
  </Pose>
  <Pose after="0.3">
    <RightHand at="side shoulder near" out="0.04" up="0.02" fingers="up up back"/>
    <Head bend="6" turn="2" tilt="0"/>
    <RightShoulder forward="0"/>
  </Pose>
</KeyPoses>
