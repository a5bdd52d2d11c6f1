<KeyPoses version="1" description="A hand rolls over, up and outward, and ends with its palm up: you see">
  <Pose>
    <RightHand at="side waist near" out="-0.02" up="0.04" forward="0.04" shape="relaxed" palm="in" fingers="forward forward forward in"/>
  </Pose>
  <Pose after="0.2" through="true">
    <RightHand at="side chest ahead" up="-0.05" forward="-0.02" palm="in in up" fingers="forward up"/>
  </Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand at="side waist ahead" out="0.06" up="0.04" forward="0.01" shape="soft" palm="up up in" fingers="forward forward forward out"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand up="0.05"/>
  </Pose>
</KeyPoses>
