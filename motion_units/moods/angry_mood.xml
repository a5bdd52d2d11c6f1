<KeyPoses version="1" description="Leaning in, with the chin down and the shoulders set">
  <Pose><Spine bend="5"/><Head bend="2"/><Shoulders forward="3" lift="7"/></Pose>
</KeyPoses>
