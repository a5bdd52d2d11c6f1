<KeyPoses version="1" description="Seated, with the hands resting on the thighs">
  <Pose>
    <Hips up="-0.37" forward="-0.36"/>
    <Spine bend="5"/>
    <Hands at="outer waist near" out="-0.05" shape="soft" palm="down in" fingers="forward"/>
  </Pose>
  <Pose after="0.5" through="true"><Hands at="side chin far" out="0.04" forward="-0.02" palm="down"/></Pose>
  <Pose after="0.25" through="true"><Hands at="side chest far" out="0.02" forward="-0.04"/></Pose>
  <Pose after="0.25">
    <Hands on="lap" out="0.06" up="-0.02" shape="flat" palm="down down in" fingers="-0.2 0 1" elbow="30"/>
  </Pose>
</KeyPoses>
