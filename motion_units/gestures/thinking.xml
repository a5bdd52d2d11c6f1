<KeyPoses version="1" description="A hand holds the chin, and the other arm its elbow: let me think">
  <Pose>
    <RightHand at="inner chest near" up="0.02" shape="curled" palm="back" fingers="up in"/>
    <LeftHand at="inner waist near" shape="relaxed" palm="back" fingers="in"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="1.2">
    <RightHand on="chin" with="index" out="-0.015" up="-0.01" forward="0.005" shape="hook" palm="back in" fingers="up up in" elbow="10"/>
    <LeftHand at="centre waist near" out="-0.02" up="0.05" forward="0" shape="curled" palm="down back"/>
    <Head tilt="7" bend="-4" turn="8"/>
  </Pose>
</KeyPoses>
