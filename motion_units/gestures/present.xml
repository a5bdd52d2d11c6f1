<KeyPoses version="1" description="An open hand sweeps to the side: have a look at this">
  <Pose>
    <RightHand at="side ribs near" out="-0.02" shape="soft" palm="up back" fingers="in forward"/>
    <Head turn="0"/>
  </Pose>
  <Pose after="0.55" sync="stroke" hold="0.6">
    <RightHand at="wide ribs near" up="0.02" out="-0.03" shape="open" palm="up forward" fingers="out out forward"/>
    <Head turn="25"/>
  </Pose>
</KeyPoses>
