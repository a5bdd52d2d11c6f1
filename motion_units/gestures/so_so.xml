<KeyPoses version="1" description="A level hand rocks from side to side: more or less">
  <Pose>
    <RightHand at="side ribs ahead" up="0.05" shape="spread" palm="down in" fingers="forward"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand palm="down down down out out" out="0.025" elbow="42"/>
    <Head tilt="10"/>
  </Pose>
  <Pose after="0.2"><RightHand palm="down in" out="0" elbow="free"/></Pose>
  <Pose after="0.2"><RightHand palm="down down down out out" out="0.025" elbow="42"/></Pose>
  <Pose after="0.22" hold="0.15"><RightHand palm="down down in" out="0" elbow="free"/></Pose>
</KeyPoses>
