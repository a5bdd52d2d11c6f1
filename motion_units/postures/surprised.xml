<KeyPoses version="1" description="Drawn back, with the shoulders up and the hands raised and spread: surprise">
  <Pose>
    <Spine bend="-11"/>
    <Head bend="4"/>
    <Shoulders lift="12"/>
    <Hands at="side chest near" out="0.1" up="0.03" shape="spread" palm="forward forward in" fingers="up up up out"/>
  </Pose>
</KeyPoses>
