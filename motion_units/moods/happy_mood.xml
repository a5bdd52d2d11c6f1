<KeyPoses version="1" description="Upright, with the chest open">
  <Pose><Spine bend="-4"/><Head bend="1" tilt="3"/><Shoulders forward="-6" lift="2"/></Pose>
</KeyPoses>
