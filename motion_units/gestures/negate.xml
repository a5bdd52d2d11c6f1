<KeyPoses version="1" description="Crossed hands cut apart, palms down: no, not at all">
  <Pose>
    <RightHand at="centre chest ahead" out="-0.02" forward="-0.03" shape="flat" palm="down forward" fingers="in in forward up"/>
    <LeftHand at="centre chest ahead" out="-0.02" up="-0.08" forward="-0.03" shape="flat" palm="down forward" fingers="in in forward up"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.35">
    <Hands at="outer ribs ahead" out="0.08" forward="-0.03" palm="down" fingers="forward out"/>
  </Pose>
</KeyPoses>
