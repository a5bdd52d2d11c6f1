<KeyPoses version="1" description="A level hand is lifted above the head: this tall">
  <Pose>
    <RightHand at="outer chest near" up="0.04" shape="flat" palm="down" fingers="forward out"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.5" sync="stroke" hold="0.55">
    <RightHand at="outer crown near" out="0.06" up="-0.03" fingers="forward out out"/>
    <Head bend="-12" turn="28"/>
  </Pose>
</KeyPoses>
