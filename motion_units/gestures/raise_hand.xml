<KeyPoses version="1" description="One arm goes straight up: may I say something?">
  <Pose><RightHand at="side chin near" out="0.08" shape="soft" palm="forward in" fingers="up"/></Pose>
  <Pose after="0.4" sync="stroke" hold="0.9">
    <RightHand at="side overhead beside" out="0.06" up="0.02" forward="0.12" shape="flat" palm="forward"/>
  </Pose>
</KeyPoses>
