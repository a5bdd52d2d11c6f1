<KeyPoses version="1" description="Crossed hands cut apart, palms down: no, not at all">
  <Pose>
    <RightHand at="centre chest ahead" out="0.01" forward="-0.03" shape="flat" palm="down forward" fingers="in forward forward up" elbow="33.5"/>
    <LeftHand at="centre chest ahead" out="0.01" up="-0.08" forward="-0.03" shape="flat" palm="down forward" fingers="in forward forward up"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.35">
    <Hands at="outer ribs ahead" out="0.08" forward="-0.03" palm="down" fingers="forward out"/>
  </Pose>
</KeyPoses>
