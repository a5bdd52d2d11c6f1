<KeyPoses version="1" description="From a boxer's guard, one fist goes straight out and back">
  <Pose>
    <Hands at="inner shoulder near" out="0.02" up="-0.02" shape="fist" palm="in" fingers="up up forward"/>
    <Spine turn="6"/>
  </Pose>
  <Pose after="0.3" sync="stroke" hold="0.08">
    <RightHand at="inner shoulder far" out="0.12" up="0.03" forward="0.06" palm="down" fingers="forward"/>
    <Spine turn="-18"/>
  </Pose>
  <Pose after="0.38">
    <RightHand at="inner shoulder near" out="0.02" up="-0.02" palm="in" fingers="up up forward"/>
    <Spine turn="6"/>
  </Pose>
</KeyPoses>
