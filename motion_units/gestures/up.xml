<KeyPoses version="1" description="The index finger points at the sky: up there">
  <Pose>
    <RightHand at="side shoulder near" out="0.06" shape="index" palm="in" fingers="up forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.38" sync="stroke" hold="0.5">
    <RightHand at="side eyes near" out="0.12" up="0.05" palm="in forward forward" fingers="up"/>
    <Head bend="-20" turn="6"/>
  </Pose>
</KeyPoses>
