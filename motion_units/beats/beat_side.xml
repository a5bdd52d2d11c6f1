<KeyPoses version="1" description="A loose hand swings outward and opens: a stress in passing">
  <Pose>
    <RightHand at="inner ribs ahead" out="0.02" up="0.02" forward="-0.03" shape="relaxed" palm="in back" fingers="forward forward in up"/>
  </Pose>
  <Pose after="0.3" sync="stroke">
    <RightHand at="outer waist ahead" out="-0.03" up="0.05" forward="-0.03" shape="soft" palm="in up" fingers="forward forward out"/>
  </Pose>
  <Pose after="0.2" hold="0.1">
    <RightHand out="-0.045" up="0.06"/>
  </Pose>
</KeyPoses>
