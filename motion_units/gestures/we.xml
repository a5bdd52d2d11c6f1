<KeyPoses version="1" description="The hand circles from the listener back to the chest: you and I">
  <Pose><RightHand at="side ribs ahead" out="0.1" shape="soft" palm="up in" fingers="forward out"/></Pose>
  <Pose after="0.3" through="true">
    <RightHand at="inner ribs far" out="0.05" up="0.03" forward="-0.04" palm="in up" fingers="forward forward in"/>
  </Pose>
  <Pose after="0.45" sync="stroke" hold="0.35">
    <RightHand on="chest" with="fingertips" out="0.05" up="-0.03" palm="back" fingers="in in back up" elbow="33.5"/>
  </Pose>
</KeyPoses>
