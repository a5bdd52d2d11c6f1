<KeyPoses version="1" description="Flat hands mark the sides of a box, and then its top and bottom">
  <Pose><Hands at="side chest ahead" up="0.03" shape="flat" palm="in" fingers="forward forward up"/></Pose>
  <Pose after="0.25" sync="stroke" hold="0.25"><Hands up="-0.06" fingers="forward"/></Pose>
  <Pose after="0.45" hold="0.4">
    <RightHand at="inner shoulder ahead" up="-0.01" palm="down" fingers="in forward"/>
    <LeftHand at="inner waist ahead" up="0.04" palm="up" fingers="in forward"/>
  </Pose>
</KeyPoses>
