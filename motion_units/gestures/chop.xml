<KeyPoses version="1" description="The edge of a flat hand comes down: that is how it is">
  <Pose><RightHand at="side shoulder ahead" up="-0.04" shape="flat" palm="in" fingers="up up forward"/></Pose>
  <Pose after="0.24" sync="stroke"><RightHand at="inner waist ahead" out="0.03" up="0.03" fingers="forward"/></Pose>
  <Pose after="0.16" hold="0.2"><RightHand up="0.045"/></Pose>
</KeyPoses>
