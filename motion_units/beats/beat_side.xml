<KeyPoses version="1" description="A loose hand swings outward and opens: a stress in passing">
  <Pose>
    <RightHand at="side ribs ahead" out="-0.02" forward="-0.02" shape="relaxed" palm="in" fingers="forward forward forward up"/>
  </Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="outer waist ahead" out="-0.04" up="0.03" forward="-0.03" shape="soft" palm="in up" fingers="forward forward forward out"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand out="-0.055" up="0.04"/>
  </Pose>
</KeyPoses>
