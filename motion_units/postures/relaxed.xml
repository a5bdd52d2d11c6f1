<KeyPoses version="1" description="The weight on one leg, with the hip out">
  <Pose>
    <Hips right="0.055" tilt="-6" turn="-5"/>
    <Spine tilt="10" turn="4"/>
    <Head tilt="-2"/>
  </Pose>
</KeyPoses>
