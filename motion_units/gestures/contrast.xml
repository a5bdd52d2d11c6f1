<KeyPoses version="1" description="One hand opens to its side, and then the other: on the one hand, on the other">
  <Pose>
    <Hands at="side waist near" out="-0.02" up="0.04" shape="relaxed" palm="back in" fingers="in forward forward"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.3">
    <RightHand at="outer ribs ahead" forward="-0.06" shape="soft" palm="up up in forward" fingers="forward out"/>
    <Head turn="12" tilt="4"/>
  </Pose>
  <Pose after="0.5" sync="other" hold="0.4">
    <LeftHand at="outer ribs ahead" forward="-0.06" shape="soft" palm="up up in forward" fingers="forward out"/>
    <RightHand at="side waist near" up="0.02" shape="relaxed" palm="in up" fingers="forward"/>
    <Head turn="-12" tilt="-4"/>
  </Pose>
</KeyPoses>
