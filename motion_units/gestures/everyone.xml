<KeyPoses version="1" description="An open hand sweeps across the room: all of you">
  <Pose>
    <RightHand at="inner chest ahead" out="-0.06" up="-0.04" forward="0.04" shape="soft" palm="up in" fingers="forward forward in"/>
    <Head turn="-16"/>
  </Pose>
  <Pose after="0.45" through="true" sync="stroke">
    <RightHand at="side chest far" out="0.04" up="-0.04" forward="-0.04" palm="up in" fingers="forward"/>
    <Head turn="2"/>
  </Pose>
  <Pose after="0.5" hold="0.3">
    <RightHand at="wide chest ahead" up="-0.04" out="-0.03" forward="-0.02" palm="up forward" fingers="out forward"/>
    <Head turn="20"/>
  </Pose>
</KeyPoses>
