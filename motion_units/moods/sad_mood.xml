<KeyPoses version="1" description="Sunken, with the head low">
  <Pose><Spine bend="10"/><Head bend="2" tilt="4"/><Shoulders forward="10" lift="-3"/></Pose>
</KeyPoses>
