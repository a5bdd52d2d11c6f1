<KeyPoses version="1" description="Both hands are cupped behind the ears: I cannot hear you">
  <Pose><Hands at="outer shoulder near" out="-0.04" shape="soft" palm="forward in" fingers="up"/></Pose>
  <Pose after="0.4" sync="stroke" hold="0.8">
    <Hands on="ear" with="thumb" out="0.015" up="-0.02" forward="-0.01" shape="cup" palm="forward forward in" fingers="up" elbow="40"/>
    <Spine bend="7"/>
  </Pose>
</KeyPoses>
