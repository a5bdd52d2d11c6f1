<KeyPoses version="1" description="A level hand is lowered beside the hip: only this high">
  <Pose>
    <RightHand at="outer ribs near" shape="flat" palm="down" fingers="forward out"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.45" sync="stroke" hold="0.55">
    <RightHand at="outer hip near" out="0.04" up="0.04" forward="-0.04"/>
    <Head bend="16" turn="20"/>
  </Pose>
</KeyPoses>
