<KeyPoses version="1" description="An open hand is spread to the side, palm up: there it is">
  <Pose>
    <RightHand at="side ribs ahead" out="-0.03" forward="-0.02" shape="relaxed" palm="in" fingers="forward forward up"/>
  </Pose>
  <Pose after="0.36" sync="stroke">
    <RightHand at="outer ribs ahead" out="-0.03" up="-0.05" forward="-0.04" shape="open" palm="up up in forward" fingers="forward forward out"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand up="-0.06"/>
  </Pose>
</KeyPoses>
