<KeyPoses version="1" description="Four fingers are held up: four">
  <Pose><RightHand at="side chest near" out="0.06" shape="curled" palm="forward in" fingers="up"/></Pose>
  <Pose after="0.28" sync="stroke" hold="0.6">
    <RightHand at="side shoulder ahead" out="0.08" shape="four" palm="forward"/>
  </Pose>
</KeyPoses>
