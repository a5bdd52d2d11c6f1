<KeyPoses version="1" description="A flat hand slides along a surface: flat, smooth, steady">
  <Pose><RightHand at="centre ribs ahead" shape="flat" palm="down" fingers="forward forward in"/></Pose>
  <Pose after="0.35" through="true">
    <RightHand at="side ribs ahead" out="0.03" forward="0.03" fingers="forward"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.3">
    <RightHand at="wide ribs ahead" out="-0.06" forward="-0.03" fingers="forward out"/>
  </Pose>
</KeyPoses>
