<KeyPoses version="1" description="The hand lifts a glass to the mouth and tips it: a drink">
  <Pose>
    <RightHand at="inner ribs ahead" out="0.03" up="0.04" shape="grip" palm="in" fingers="forward forward in"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.5">
    <RightHand on="mouth" with="thumb" out="0.02" up="-0.05" forward="0.03" palm="in back" fingers="forward in in up"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.4">
    <RightHand out="0.01" up="-0.02" forward="0.025" palm="in in down" fingers="up forward in" elbow="45"/>
    <Head bend="-15"/>
  </Pose>
</KeyPoses>
