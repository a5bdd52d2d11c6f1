<KeyPoses version="1" description="Both arms open wide: welcome, come in">
  <Pose>
    <Hands at="side ribs near" out="0" shape="soft" palm="back in" fingers="forward in"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.6" sync="stroke" hold="0.7">
    <Hands at="wide ribs ahead" up="-0.02" forward="-0.06" shape="open" palm="up forward" fingers="out out forward"/>
    <Head bend="-4" tilt="4"/>
  </Pose>
</KeyPoses>
