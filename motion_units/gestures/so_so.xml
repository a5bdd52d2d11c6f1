<KeyPoses version="1" description="A level hand rocks from side to side: more or less">
  <Pose>
    <RightHand at="side ribs ahead" up="0.05" shape="spread" palm="down in" fingers="forward"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand palm="down down out" out="0.015"/>
    <Head tilt="6"/>
  </Pose>
  <Pose after="0.2"><RightHand palm="down in" out="0"/></Pose>
  <Pose after="0.2"><RightHand palm="down down out" out="0.015"/></Pose>
  <Pose after="0.22" hold="0.15"><RightHand palm="down down in" out="0"/></Pose>
</KeyPoses>
