<KeyPoses version="1" description="The weight on one leg, with a hand on that hip: casual, in no hurry">
  <Pose>
    <Hips right="0.07" tilt="-8" turn="-6"/>
    <Spine tilt="13" turn="4"/>
    <Head tilt="-1"/>
    <RightHand on="hip" up="-0.07" forward="0.06" shape="relaxed" palm="in back" fingers="down down forward in" elbow="50"/>
  </Pose>
</KeyPoses>
