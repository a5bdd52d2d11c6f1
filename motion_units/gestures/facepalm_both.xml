<KeyPoses version="1" description="The face sinks into both hands: despair">
  <Pose>
    <Hands at="inner shoulder ahead" up="-0.03" shape="soft" palm="back" fingers="up"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.42" sync="stroke" hold="1">
    <Hands on="eye" out="0.025" up="-0.03" shape="flat" palm="back back back in"/>
    <Head bend="22"/>
  </Pose>
</KeyPoses>
