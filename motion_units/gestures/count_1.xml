<KeyPoses version="1" description="One finger is held up: one, or first">
  <Pose><RightHand at="side chest near" out="0.06" shape="curled" palm="forward in" fingers="up"/></Pose>
  <Pose after="0.28" sync="stroke" hold="0.6">
    <RightHand at="side shoulder ahead" out="0.08" shape="one" palm="forward"/>
  </Pose>
</KeyPoses>
