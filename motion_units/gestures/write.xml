<KeyPoses version="1" description="One hand scribbles on the palm of the other: write it down">
  <Pose>
    <LeftHand at="centre chest ahead" with="palm" out="0.02" up="-0.07" shape="flat" palm="up" fingers="forward in"/>
    <RightHand at="centre chest ahead" with="index" touch="hand" out="-0.05" up="-0.055" forward="-0.02" shape="pen" palm="down in" fingers="forward forward in in down" elbow="39.5"/>
    <Head bend="20"/>
  </Pose>
  <Pose after="0.16" sync="stroke"><RightHand out="-0.04" forward="0.025"/></Pose>
  <Pose after="0.14"><RightHand out="-0.01" forward="-0.005"/></Pose>
  <Pose after="0.14"><RightHand out="-0.005" forward="0.05"/></Pose>
  <Pose after="0.14"><RightHand out="0.025" forward="0.025"/></Pose>
  <Pose after="0.16" hold="0.15"><RightHand out="0.035" forward="0.07" elbow="40"/></Pose>
</KeyPoses>
