<KeyPoses version="1" description="The arms folded over the chest: reserved, or waiting">
  <Pose>
    <RightHand at="side ribs ahead" shape="soft" palm="in" fingers="forward"/>
    <LeftHand at="side waist ahead" shape="soft" palm="in" fingers="forward"/>
  </Pose>
  <Pose after="0.4" through="true">
    <RightHand at="inner ribs ahead" out="-0.03" up="0.08" forward="0.02" palm="back" fingers="in"/>
    <LeftHand at="centre ribs near" out="0.05" forward="-0.02" shape="flat" palm="back" fingers="in"/>
  </Pose>
  <Pose after="0.4">
    <RightHand at="opposite chest near" with="palm" touch="upper_arm" out="-0.04" up="-0.035" forward="-0.05" shape="soft" fingers="in in in back up" elbow="55"/>
    <LeftHand on="chest" out="-0.12" up="-0.125" forward="-0.03" palm="back out" fingers="in back" elbow="45"/>
    <Shoulders forward="12"/>
  </Pose>
</KeyPoses>
