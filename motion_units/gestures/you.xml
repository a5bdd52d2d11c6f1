<KeyPoses version="1" description="The index finger points at the listener: you">
  <Pose><RightHand at="side chest near" shape="index" palm="in" fingers="up forward"/></Pose>
  <Pose after="0.3" sync="stroke" hold="0.5">
    <RightHand at="inner chest far" out="0.03" up="0.04" palm="in down" fingers="forward"/>
  </Pose>
</KeyPoses>
