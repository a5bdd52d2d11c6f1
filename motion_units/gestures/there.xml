<KeyPoses version="1" description="The arm points far off to the side: over there">
  <Pose>
    <RightHand at="side shoulder near" out="0.04" shape="index" palm="in forward" fingers="up forward"/>
    <Head turn="8"/>
  </Pose>
  <Pose after="0.38" sync="stroke" hold="0.6">
    <RightHand at="wide shoulder ahead" out="0.06" up="0.05" forward="0.02" palm="down" fingers="out out out forward forward up"/>
    <Head turn="32"/>
  </Pose>
</KeyPoses>
