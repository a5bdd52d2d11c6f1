<KeyPoses version="1" description="A hand rubs the side of the neck, with the head down: this is awkward">
  <Pose>
    <RightHand at="side shoulder near" out="0.04" up="0.04" shape="relaxed" palm="in" fingers="up up back"/>
    <Head bend="3" turn="0"/>
  </Pose>
  <Pose after="0.3" through="true"><RightHand on="ear" out="0.08" up="-0.05" forward="0.06" fingers="back up"/></Pose>
  <Pose after="0.25" sync="stroke">
    <RightHand out="0.012" up="-0.09" forward="-0.02" shape="cup" fingers="back back back up" elbow="25"/>
    <Head bend="14" turn="5"/>
  </Pose>
  <Pose after="0.35"><RightHand up="-0.105" forward="0.005"/></Pose>
  <Pose after="0.35"><RightHand up="-0.09" forward="-0.02"/></Pose>
  <Pose after="0.35"><RightHand up="-0.105" forward="0.005" out="0.025" shape="open"/></Pose>
  <Pose after="0.25" through="true">
    <RightHand out="0.08" up="-0.05" forward="0.06" shape="relaxed" fingers="back up"/>
  </Pose>
  <Pose after="0.3">
    <RightHand at="side shoulder near" out="0.04" up="0.02" fingers="up up back"/>
    <Head bend="6" turn="2"/>
  </Pose>
</KeyPoses>
