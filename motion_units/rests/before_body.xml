<KeyPoses version="1" description="Both hands loose before the belly, where they wait between gestures">
  <Pose>
    <Hands at="inner waist near" out="0.05" up="0.0" forward="0.03" shape="relaxed" palm="in in back down" fingers="forward forward in"/>
  </Pose>
</KeyPoses>
