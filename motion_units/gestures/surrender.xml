<KeyPoses version="1" description="Both palms go up beside the head: not me, I give up">
  <Pose>
    <Hands at="side chest near" shape="soft" palm="forward down" fingers="up forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.7">
    <Hands at="outer shoulder near" up="0.06" forward="-0.06" shape="spread" palm="forward" fingers="up"/>
    <Head bend="-5"/>
  </Pose>
</KeyPoses>
