<KeyPoses version="1" description="The back of the hand wipes the forehead: that was close">
  <Pose>
    <RightHand on="forehead" with="back" out="-0.02" up="0.01" shape="relaxed" palm="forward forward down" fingers="in" elbow="57"/>
    <Head bend="-4"/>
  </Pose>
  <Pose after="0.35" through="true" sync="stroke"><RightHand out="0.06" forward="-0.01" fingers="in in up"/></Pose>
  <Pose after="0.4" hold="0.2">
    <RightHand at="outer chin near" out="-0.02" palm="down forward" fingers="forward up" elbow="free"/>
    <Head bend="3"/>
  </Pose>
</KeyPoses>
