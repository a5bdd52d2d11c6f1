<KeyPoses version="1" description="Straight arms rise sideways until they are overhead, and come down">
  <Pose>
    <Hands at="outer thigh beside" up="0.04" forward="0.04" shape="flat" palm="in" fingers="down down down out"/>
  </Pose>
  <Pose after="0.7" through="true">
    <Hands at="wide shoulder beside" out="0.19" forward="0.08" palm="forward" fingers="out"/>
  </Pose>
  <Pose after="0.7" sync="stroke" hold="0.3">
    <Hands at="side overhead beside" out="0.06" up="0.06" forward="0.08" palm="forward in" fingers="up"/>
  </Pose>
  <Pose after="0.7" through="true">
    <Hands at="wide shoulder beside" out="0.19" forward="0.08" palm="forward" fingers="out"/>
  </Pose>
  <Pose after="0.7">
    <Hands at="outer thigh beside" up="0.04" forward="0.04" palm="in" fingers="down down down out"/>
  </Pose>
</KeyPoses>
