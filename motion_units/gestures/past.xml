<KeyPoses version="1" description="The thumb jerks back over the shoulder: that was before">
  <Pose>
    <RightHand at="side chest ahead" out="0.04" shape="thumb" palm="in" fingers="up forward"/>
    <Head turn="0"/>
  </Pose>
  <Pose after="0.32" sync="stroke" hold="0.35">
    <RightHand at="side chin near" out="0.09" up="-0.04" forward="-0.06" palm="in" fingers="up up up back"/>
    <Head turn="22" tilt="-4"/>
  </Pose>
</KeyPoses>
