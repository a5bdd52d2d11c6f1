<KeyPoses version="1" description="Both hands loose before the belly, where they wait between gestures">
  <Pose>
    <Hands at="inner waist near" out="0.018" up="-0.06" shape="relaxed" palm="in in in back up" fingers="forward forward in"/>
  </Pose>
</KeyPoses>
