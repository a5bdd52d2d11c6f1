<KeyPoses version="1" description="Thumb and finger in a ring make a small stroke: exactly this">
  <Pose><RightHand at="side chest near" out="0.04" up="0.07" shape="ring" palm="in in forward" fingers="up"/></Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand at="side chest ahead" out="0.04" up="-0.04" forward="-0.02" palm="in in forward" fingers="up up forward"/>
  </Pose>
  <Pose after="0.16" hold="0.25"><RightHand up="-0.025"/></Pose>
</KeyPoses>
