<KeyPoses version="1" description="The hand loops and closes: the music ends here">
  <Pose><RightHand at="side chest ahead" out="0.04" shape="open" palm="down forward" fingers="forward up"/></Pose>
  <Pose after="0.25" through="true"><RightHand out="0.12" up="0.12"/></Pose>
  <Pose after="0.2" through="true"><RightHand out="0.02" up="0.19"/></Pose>
  <Pose after="0.2" through="true"><RightHand out="-0.04" up="0.08"/></Pose>
  <Pose after="0.25" sync="stroke" hold="0.5">
    <RightHand out="0.22" up="0.04" shape="purse" palm="forward down" fingers="up forward"/>
  </Pose>
</KeyPoses>
