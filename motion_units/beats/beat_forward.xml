<KeyPoses version="1" description="A hand on its edge is put forward: here is the point">
  <Pose>
    <RightHand at="side ribs near" up="0.06" forward="0.02" shape="relaxed" palm="in" fingers="forward up"/>
  </Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="side waist ahead" up="0.06" forward="0.07" shape="soft" palm="in in up" fingers="forward"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand up="0.07" forward="0.05"/>
  </Pose>
</KeyPoses>
