<KeyPoses version="1" description="The hand rides up and down as it travels: waves, or ups and downs">
  <Pose><RightHand at="centre chest ahead" up="-0.08" shape="flat" palm="down" fingers="forward in"/></Pose>
  <Pose after="0.25" through="true" sync="stroke">
    <RightHand out="0.11" up="0.04" forward="0.02" fingers="forward forward up"/>
  </Pose>
  <Pose after="0.25" through="true">
    <RightHand out="0.22" up="-0.08" forward="0.03" fingers="forward forward forward down"/>
  </Pose>
  <Pose after="0.25" through="true">
    <RightHand out="0.33" up="0.04" forward="0.01" fingers="forward forward up out"/>
  </Pose>
  <Pose after="0.28" hold="0.15">
    <RightHand out="0.45" up="-0.08" forward="-0.03" fingers="forward forward out out down"/>
  </Pose>
</KeyPoses>
