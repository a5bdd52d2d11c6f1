<KeyPoses version="1" description="A raised finger swings from side to side: no, you must not">
  <Pose>
    <RightHand at="side shoulder ahead" out="-0.02" up="-0.05" shape="one" palm="forward" fingers="up up up in"/>
  </Pose>
  <Pose after="0.22" sync="stroke"><RightHand out="0.1" fingers="up up out"/></Pose>
  <Pose after="0.2"><RightHand out="-0.02" fingers="up up up in"/></Pose>
  <Pose after="0.2"><RightHand out="0.1" fingers="up up out"/></Pose>
  <Pose after="0.22" hold="0.15"><RightHand out="0" fingers="up up up up up in"/></Pose>
</KeyPoses>
