<KeyPoses version="1" description="Thumb and finger close to a narrow gap before the eye: this tiny">
  <Pose>
    <RightHand at="side chest ahead" out="0.05" up="0.02" shape="grip" palm="in" fingers="up up forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.6">
    <RightHand at="side shoulder ahead" out="0.08" up="0" shape="pinch" palm="in in forward" fingers="up up up out" elbow="5"/>
    <Head bend="6" turn="18" tilt="5"/>
  </Pose>
</KeyPoses>
