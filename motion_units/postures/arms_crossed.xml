<KeyPoses version="1" description="The arms folded over the chest: reserved, or waiting">
  <Pose>
    <RightHand at="side ribs ahead" shape="soft" palm="in" fingers="forward"/>
    <LeftHand at="side waist ahead" shape="soft" palm="in" fingers="forward"/>
  </Pose>
  <Pose after="0.4" through="true">
    <RightHand at="inner ribs ahead" out="-0.06" up="0.1" palm="back" fingers="in"/>
    <LeftHand at="inner waist ahead" out="-0.04" up="0.04" forward="-0.05" palm="back" fingers="in"/>
  </Pose>
  <Pose after="0.4">
    <RightHand at="centre ribs near" out="-0.11" up="0.06" forward="-0.005" shape="cup" palm="back" fingers="in in in back back" elbow="48"/>
    <LeftHand at="centre ribs near" out="-0.07" up="-0.015" forward="-0.02" shape="curled" palm="back down" fingers="in in back" elbow="48"/>
  </Pose>
</KeyPoses>
