<KeyPoses version="1" description="An outstretched arm sweeps across the room, and the trunk turns with it: all of you">
  <Pose>
    <RightHand at="centre chest far" up="0.03" forward="-0.08" shape="open" palm="up in" fingers="forward in"/>
    <Spine turn="-14"/>
    <Head turn="-16"/>
  </Pose>
  <Pose after="0.5" through="true" sync="stroke">
    <RightHand at="side chest far" out="0.06" up="0.05" forward="0.02" palm="up up in" fingers="forward"/>
    <Spine turn="0"/>
    <Head turn="2"/>
  </Pose>
  <Pose after="0.55" hold="0.3">
    <RightHand at="wide chest ahead" up="0.05" forward="0.02" palm="up forward" fingers="out forward"/>
    <Spine turn="12"/>
    <Head turn="18"/>
  </Pose>
</KeyPoses>
