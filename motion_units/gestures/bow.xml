<KeyPoses version="1" description="The trunk bends forward, with the arms at the sides: respect, or thanks">
  <Pose>
    <Hips bend="0"/>
    <Spine bend="0"/>
    <Head bend="0"/>
    <Hands on="thigh" shape="flat" palm="in" fingers="down" elbow="21.2"/>
  </Pose>
  <Pose after="0.75" sync="stroke" hold="0.45">
    <Hips bend="26" forward="-0.07"/>
    <Spine bend="18"/>
    <Head bend="12"/>
    <Hands fingers="down forward"/>
  </Pose>
  <Pose after="0.8">
    <Hips bend="0" forward="0"/>
    <Spine bend="0"/>
    <Head bend="0"/>
    <Hands fingers="down"/>
  </Pose>
</KeyPoses>
