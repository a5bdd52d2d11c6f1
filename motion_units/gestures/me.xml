<KeyPoses version="1" description="The fingertips touch the chest: I, myself">
  <Pose>
    <RightHand at="side ribs ahead" out="0.02" up="0.02" forward="-0.02" shape="relaxed" palm="back in up" fingers="in forward"/>
  </Pose>
  <Pose after="0.32" sync="stroke" hold="0.45">
    <RightHand on="chest" with="fingertips" out="0.03" up="0.01" shape="bent" palm="back" fingers="in in up back"/>
  </Pose>
</KeyPoses>
