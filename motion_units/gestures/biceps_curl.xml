<KeyPoses version="1" description="A fist is curled up to the shoulder and lowered again">
  <Pose><RightHand at="side hip near" out="0.06" up="-0.03" forward="-0.08" shape="fist" palm="forward in"/></Pose>
  <Pose after="0.45" through="true">
    <RightHand at="side ribs ahead" out="0.05" up="-0.04" forward="-0.05" palm="up up in"/>
  </Pose>
  <Pose after="0.45" sync="stroke" hold="0.2">
    <RightHand at="side shoulder near" out="0.03" up="-0.07" forward="-0.02" palm="back back in"/>
  </Pose>
  <Pose after="0.5" through="true">
    <RightHand at="side ribs ahead" out="0.05" up="-0.04" forward="-0.05" palm="up up in"/>
  </Pose>
  <Pose after="0.5"><RightHand at="side hip near" out="0.06" up="-0.03" forward="-0.08" palm="forward in"/></Pose>
</KeyPoses>
