<KeyPoses version="1" description="The fingers scratch the side of the head: I am puzzled">
  <Pose>
    <RightHand on="temple" with="fingertips" out="0.04" up="0.06" forward="-0.06" shape="claw" palm="in down" fingers="up in" elbow="60"/>
    <Head tilt="-7" bend="6"/>
  </Pose>
  <Pose after="0.18" sync="stroke"><RightHand up="0.035" out="0.06" shape="bent"/></Pose>
  <Pose after="0.18"><RightHand up="0.06" out="0.04" shape="claw"/></Pose>
  <Pose after="0.18"><RightHand up="0.035" out="0.06" shape="bent"/></Pose>
  <Pose after="0.18" hold="0.2"><RightHand up="0.06" out="0.04" shape="claw"/></Pose>
</KeyPoses>
