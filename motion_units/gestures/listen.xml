<KeyPoses version="1" description="A hand is cupped behind the ear: I cannot hear you">
  <Pose>
    <RightHand at="outer shoulder near" out="-0.04" shape="soft" palm="forward in" fingers="up"/>
    <Head turn="0"/>
    <Spine tilt="0"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.8">
    <RightHand on="ear" with="thumb" out="0.005" up="-0.03" forward="-0.03" shape="cup" palm="forward forward in" fingers="up up up back" elbow="20"/>
    <RightShoulder lift="-1"/>
    <Head turn="-24" tilt="-4"/>
    <Spine bend="7" tilt="3"/>
  </Pose>
</KeyPoses>
