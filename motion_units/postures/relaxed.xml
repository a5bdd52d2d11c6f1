<KeyPoses version="1" description="The weight on one leg, with a hand on that hip: casual, in no hurry">
  <Pose>
    <Hips right="0.07" tilt="-8" turn="-6"/>
    <Spine tilt="13" turn="4"/>
    <Head tilt="-1"/>
    <RightHand on="hip" up="-0.02" forward="0.03" shape="soft" palm="in" fingers="down forward forward in" elbow="65"/>
  </Pose>
</KeyPoses>
