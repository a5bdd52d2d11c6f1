<KeyPoses version="1" description="A fist with the thumb down: bad, no good">
  <Pose>
    <RightHand at="side shoulder ahead" up="0.02" shape="thumb" palm="out out down forward" fingers="forward in" elbow="80"/>
  </Pose>
  <Pose after="0.3" sync="stroke" hold="0.6">
    <RightHand up="-0.08" forward="0.05" palm="out out forward" fingers="forward forward in"/>
  </Pose>
</KeyPoses>
