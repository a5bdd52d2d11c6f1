<KeyPoses version="1" description="With the fists before the chest, the trunk turns to each side">
  <Pose>
    <Hands at="side chest near" out="-0.04" up="0.05" shape="fist" palm="down" fingers="in" elbow="75"/>
    <Spine turn="0"/>
    <Hips turn="0"/>
    <Head turn="0"/>
  </Pose>
  <Pose after="0.7" sync="stroke">
    <Spine turn="40"/>
    <Hips turn="14"/>
    <Head turn="15"/>
  </Pose>
  <Pose after="1.1" sync="other">
    <Spine turn="-40"/>
    <Hips turn="-14"/>
    <Head turn="-15"/>
  </Pose>
  <Pose after="0.7">
    <Spine turn="0"/>
    <Hips turn="0"/>
    <Head turn="0"/>
  </Pose>
</KeyPoses>
