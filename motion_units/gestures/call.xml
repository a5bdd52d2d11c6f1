<KeyPoses version="1" description="Thumb and little finger make a telephone at the ear: call me">
  <Pose>
    <RightHand at="side shoulder near" up="-0.05" shape="phone" palm="in back" fingers="up in"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.7">
    <RightHand on="cheek" with="knuckles" out="0.045" up="-0.01" forward="0.015" palm="in back" fingers="up in in forward forward" elbow="45"/>
    <Head tilt="8"/>
  </Pose>
</KeyPoses>
