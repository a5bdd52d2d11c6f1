<KeyPoses version="1" description="The head rolls from one shoulder over the chest to the other">
  <Pose><Head tilt="0"/></Pose>
  <Pose after="0.7" sync="stroke"><Head tilt="32"/></Pose>
  <Pose after="0.8" through="true"><Head tilt="0" bend="35"/></Pose>
  <Pose after="0.8"><Head tilt="-32" bend="0"/></Pose>
  <Pose after="0.7"><Head tilt="0"/></Pose>
</KeyPoses>
