<KeyPoses version="1" description="The hands go down side by side, and one moves off: keep these two apart">
  <Pose><Hands at="centre chest ahead" out="0.05" shape="flat" palm="in" fingers="forward up"/></Pose>
  <Pose after="0.22" hold="0.1"><Hands up="-0.11" fingers="forward"/></Pose>
  <Pose after="0.22" through="true"><RightHand out="0.2" up="-0.02" fingers="forward forward up"/></Pose>
  <Pose after="0.24" sync="stroke" hold="0.4">
    <RightHand out="0.36" up="-0.11" forward="-0.03" fingers="forward forward forward out"/>
  </Pose>
</KeyPoses>
