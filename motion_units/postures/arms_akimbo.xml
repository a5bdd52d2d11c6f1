<KeyPoses version="1" description="The hands on the hips, elbows out: confident, or stern">
  <Pose>
    <Hands at="outer hip beside" up="0.04" forward="0.03" shape="soft" palm="down in" fingers="forward down" elbow="70"/>
  </Pose>
  <Pose after="0.4">
    <Hands on="hip" up="-0.005" forward="0.03" shape="flat" palm="in in down" fingers="forward forward in down" elbow="79.8"/>
  </Pose>
</KeyPoses>
