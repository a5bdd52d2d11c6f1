<KeyPoses version="1" description="Drawn back, with the shoulders up">
  <Pose><Spine bend="-4"/><Head bend="8"/><Shoulders forward="9" lift="13"/></Pose>
</KeyPoses>
