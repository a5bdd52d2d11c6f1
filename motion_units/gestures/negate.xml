<KeyPoses version="1" description="Crossed hands cut apart, palms down: no, not at all">
  <Pose>
    <RightHand at="centre chest ahead" out="-0.02" forward="-0.03" shape="flat" palm="down" fingers="in forward"/>
    <LeftHand at="centre chest ahead" out="-0.02" up="-0.08" forward="-0.03" shape="flat" palm="down" fingers="in forward"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.35">
    <Hands at="outer ribs ahead" out="0.08" forward="-0.03" fingers="forward out"/>
  </Pose>
</KeyPoses>
