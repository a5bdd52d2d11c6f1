<KeyPoses version="1" description="A small beat close before the chest, as if holding the thought: a quiet stress">
  <Pose>
    <RightHand at="inner chest near" out="0.03" up="0.01" forward="0.01" shape="relaxed" palm="in" fingers="forward forward up"/>
  </Pose>
  <Pose after="0.28" sync="stroke">
    <RightHand at="inner ribs near" out="0.02" up="-0.01" forward="0.06" shape="soft" palm="in" fingers="forward forward forward up"/>
  </Pose>
  <Pose after="0.2" hold="0.25">
    <RightHand up="0.005"/>
  </Pose>
</KeyPoses>
