<KeyPoses version="1" description="An upturned hand drops a little: a friendly stress">
  <Pose>
    <RightHand at="side ribs ahead" out="0.03" up="0.07" forward="-0.02" shape="relaxed" palm="up in" fingers="forward forward up"/>
  </Pose>
  <Pose after="0.22" sync="stroke">
    <RightHand at="side waist ahead" out="0.07" up="0.03" forward="-0.02" shape="soft" palm="up up in" fingers="forward forward forward out"/>
  </Pose>
  <Pose after="0.18" hold="0.15"><RightHand up="0.05"/></Pose>
</KeyPoses>
