<KeyPoses version="1" description="An upturned hand is lifted a little: consider this">
  <Pose>
    <RightHand at="side waist ahead" out="-0.02" up="-0.01" forward="-0.05" shape="relaxed" palm="in up" fingers="forward"/>
  </Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="side chest ahead" out="0.03" up="-0.07" forward="0.01" shape="soft" palm="up up in" fingers="forward forward forward forward up out"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand up="-0.085"/>
  </Pose>
</KeyPoses>
