<KeyPoses version="1" description="Slumped, with the head hanging and the arms limp: tired, or defeated">
  <Pose>
    <Spine bend="24" tilt="3"/>
    <Head bend="14" tilt="9"/>
    <Shoulders lift="-5" forward="16"/>
    <Hands at="side hip near" out="0.03" up="-0.05" forward="0.03" shape="relaxed" palm="back in" fingers="down down down forward"/>
  </Pose>
</KeyPoses>
