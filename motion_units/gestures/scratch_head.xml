<KeyPoses version="1" description="The fingers scratch the side of the head: I am puzzled">
  <Pose>
    <RightHand on="crown" with="fingertips" out="0.03" up="-0.01" forward="-0.02" shape="claw" palm="in down" fingers="up in" elbow="62"/>
    <RightShoulder lift="-5"/>
    <Head tilt="7" bend="9"/>
  </Pose>
  <Pose after="0.18" sync="stroke"><RightHand out="0.055" up="-0.025" shape="curled"/></Pose>
  <Pose after="0.18"><RightHand out="0.03" up="-0.01" shape="claw"/></Pose>
  <Pose after="0.18"><RightHand out="0.055" up="-0.025" shape="curled"/></Pose>
  <Pose after="0.18" hold="0.2"><RightHand out="0.03" up="-0.01" shape="claw"/></Pose>
</KeyPoses>
