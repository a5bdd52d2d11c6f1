<KeyPoses version="1" description="One hand scribbles on the palm of the other: write it down">
  <Pose>
    <LeftHand at="centre ribs ahead" with="palm" out="0.03" forward="0.02" shape="flat" palm="up" fingers="forward in"/>
    <RightHand at="centre ribs ahead" with="index" out="-0.06" up="0.018" forward="0.02" shape="pen" palm="down in" fingers="forward forward in" elbow="45"/>
    <Head bend="14"/>
  </Pose>
  <Pose after="0.16" sync="stroke"><RightHand out="-0.045" forward="0.05"/></Pose>
  <Pose after="0.14"><RightHand out="-0.035" forward="0.01"/></Pose>
  <Pose after="0.14"><RightHand out="-0.015" forward="0.05"/></Pose>
  <Pose after="0.14"><RightHand out="-0.005" forward="0.01"/></Pose>
  <Pose after="0.16" hold="0.15"><RightHand out="0.02" forward="0.05"/></Pose>
</KeyPoses>
