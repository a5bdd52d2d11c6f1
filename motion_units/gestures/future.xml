<KeyPoses version="1" description="The hand leaps forward in an arc: later on">
  <Pose><RightHand at="side chest near" shape="flat" palm="in" fingers="up forward"/></Pose>
  <Pose after="0.25" through="true">
    <RightHand at="side shoulder ahead" forward="0.04" fingers="up forward forward"/>
  </Pose>
  <Pose after="0.3" sync="stroke" hold="0.35"><RightHand at="side chest far" forward="0.02" fingers="forward"/></Pose>
</KeyPoses>
