<KeyPoses version="1" description="The back of the hand brushes something away: never mind that">
  <Pose>
    <RightHand at="side chest near" out="-0.02" shape="curled" palm="back down" fingers="in forward"/>
    <Head turn="0"/>
  </Pose>
  <Pose after="0.3" sync="stroke" hold="0.2">
    <RightHand at="outer ribs ahead" out="0.1" up="0.04" forward="-0.04" shape="spread" palm="down down forward" fingers="out forward up"/>
    <Head turn="-14" tilt="-4"/>
  </Pose>
</KeyPoses>
