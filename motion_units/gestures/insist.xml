<KeyPoses version="1" description="A raised index finger strikes forward: mark my words">
  <Pose><RightHand at="side shoulder near" out="0.03" shape="one" palm="in in forward" fingers="up"/></Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand at="side chest ahead" out="0.02" up="-0.02" palm="in" fingers="up forward"/>
  </Pose>
  <Pose after="0.16" hold="0.25"><RightHand up="0"/></Pose>
</KeyPoses>
