<KeyPoses version="1" description="Both palms press gently down, twice: take it easy">
  <Pose><Hands at="side chest ahead" out="0.02" shape="open" palm="down forward" fingers="forward up"/></Pose>
  <Pose after="0.4" sync="stroke">
    <Hands up="-0.15" palm="down down down forward" fingers="forward forward forward up"/>
  </Pose>
  <Pose after="0.35"><Hands up="-0.06" palm="down down forward" fingers="forward forward up"/></Pose>
  <Pose after="0.4" hold="0.3"><Hands up="-0.19" palm="down" fingers="forward"/></Pose>
</KeyPoses>
