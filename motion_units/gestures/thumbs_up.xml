<KeyPoses version="1" description="A fist with the thumb up: good, well done">
  <Pose><RightHand at="side ribs near" shape="curled" palm="in" fingers="forward"/></Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="side chest ahead" up="0.05" forward="0.04" shape="thumb" fingers="forward forward forward forward in in up"/>
  </Pose>
  <Pose after="0.15" hold="0.6"><RightHand up="0.04"/></Pose>
</KeyPoses>
