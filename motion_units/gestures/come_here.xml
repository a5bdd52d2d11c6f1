<KeyPoses version="1" description="An upturned hand beckons twice: come here">
  <Pose><RightHand at="side ribs far" up="0.04" forward="-0.04" shape="open" palm="up" fingers="forward"/></Pose>
  <Pose after="0.32" sync="stroke">
    <RightHand at="side chest ahead" up="0.02" forward="-0.03" shape="bent" palm="back" fingers="up"/>
  </Pose>
  <Pose after="0.3">
    <RightHand at="side chest ahead" up="-0.04" forward="0.06" shape="open" palm="up" fingers="forward forward forward up"/>
  </Pose>
  <Pose after="0.32" hold="0.15">
    <RightHand at="side chest ahead" up="0.02" forward="-0.04" shape="bent" palm="back" fingers="up"/>
  </Pose>
</KeyPoses>
