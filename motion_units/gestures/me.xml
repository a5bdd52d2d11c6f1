<KeyPoses version="1" description="The index finger touches the chest: I, myself">
  <Pose>
    <RightHand at="side ribs ahead" out="0.02" up="0.02" forward="-0.02" shape="relaxed" palm="back in up" fingers="in forward"/>
  </Pose>
  <Pose after="0.32" sync="stroke" hold="0.45">
    <RightHand on="chest" with="index" out="0.012" up="0.06" shape="index" palm="back down" fingers="back back up in" elbow="33"/>
    <Head bend="6"/>
  </Pose>
</KeyPoses>
