<KeyPoses version="1" description="A hand settles with its palm down: so much is certain">
  <Pose>
    <RightHand at="inner chest ahead" out="0.04" up="-0.06" forward="-0.03" shape="relaxed" palm="down in" fingers="forward forward up" elbow="10"/>
  </Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="inner waist ahead" out="0.04" up="0.05" forward="0.01" shape="soft" palm="down down in" fingers="forward forward forward forward up"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand up="0.06"/>
  </Pose>
</KeyPoses>
