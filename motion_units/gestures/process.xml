<KeyPoses version="1" description="The hands roll over each other: and so on, and on">
  <Pose>
    <RightHand at="inner ribs ahead" up="0.12" forward="-0.01" shape="soft" palm="back" fingers="in"/>
    <LeftHand at="inner ribs ahead" up="-0.04" forward="-0.01" shape="soft" palm="back" fingers="in"/>
  </Pose>
  <Pose after="0.22" through="true" sync="stroke">
    <RightHand up="0.04" forward="0.06"/>
    <LeftHand up="0.04" forward="-0.08"/>
  </Pose>
  <Pose after="0.16" through="true">
    <RightHand up="-0.04" forward="-0.01"/>
    <LeftHand up="0.12" forward="-0.01"/>
  </Pose>
  <Pose after="0.16" through="true">
    <RightHand up="0.04" forward="-0.08"/>
    <LeftHand up="0.04" forward="0.06"/>
  </Pose>
  <Pose after="0.16" through="true">
    <RightHand up="0.12" forward="-0.01"/>
    <LeftHand up="-0.04" forward="-0.01"/>
  </Pose>
  <Pose after="0.16" through="true">
    <RightHand up="0.04" forward="0.06"/>
    <LeftHand up="0.04" forward="-0.08"/>
  </Pose>
  <Pose after="0.22">
    <RightHand up="-0.04" forward="-0.01"/>
    <LeftHand up="0.12" forward="-0.01"/>
  </Pose>
</KeyPoses>
