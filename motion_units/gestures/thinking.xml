<KeyPoses version="1" description="A hand holds the chin, and the other arm its elbow: let me think">
  <Pose>
    <RightHand at="inner chest near" up="0.02" shape="curled" palm="back" fingers="up in"/>
    <LeftHand at="inner waist near" shape="relaxed" palm="back" fingers="in"/>
    <Head tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="1.2">
    <RightHand on="chin" with="knuckles" up="0" forward="0.01" shape="curled" palm="back in" fingers="up up in" elbow="10"/>
    <LeftHand at="opposite ribs near" with="palm" touch="elbow" out="0.02" up="-0.03" forward="0.03" shape="cup" palm="up up back" fingers="in"/>
    <Shoulders lift="-0.5"/>
    <Head tilt="7" bend="-8" turn="8"/>
  </Pose>
</KeyPoses>
