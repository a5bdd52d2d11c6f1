<KeyPoses version="1" description="The hand lifts a glass to the mouth and tips it: a drink">
  <Pose>
    <RightHand at="inner ribs ahead" out="0.03" up="0.04" shape="grip" palm="in" fingers="forward forward in"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.5">
    <RightHand on="mouth" with="thumb" out="0.015" up="-0.08" forward="0.04" fingers="forward forward forward up"/>
    <Head turn="20"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.4">
    <RightHand out="0.01" up="-0.04" forward="0.035" palm="in forward" fingers="up up forward forward forward out" elbow="41.5"/>
    <Head bend="-24" turn="30"/>
  </Pose>
</KeyPoses>
