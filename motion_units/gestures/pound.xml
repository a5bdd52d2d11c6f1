<KeyPoses version="1" description="A fist comes down hard: determination, or anger">
  <Pose>
    <RightHand at="side shoulder near" out="0.03" up="0.02" shape="fist" palm="in" fingers="up"/>
    <Head bend="-3"/>
  </Pose>
  <Pose after="0.24" sync="stroke">
    <RightHand at="side waist ahead" up="0.04" fingers="forward forward forward up"/>
    <Head bend="6"/>
  </Pose>
  <Pose after="0.14" hold="0.25">
    <RightHand up="0.06"/>
    <Head bend="3"/>
  </Pose>
</KeyPoses>
