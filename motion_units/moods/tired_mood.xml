<KeyPoses version="1" description="Slack, with the head to one side">
  <Pose><Spine bend="12" tilt="2"/><Head bend="-4" tilt="6"/><Shoulders forward="12" lift="-4"/></Pose>
</KeyPoses>
