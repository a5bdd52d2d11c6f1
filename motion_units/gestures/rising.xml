<KeyPoses version="1" description="A flat hand climbs a slope: up and up">
  <Pose>
    <RightHand at="inner waist ahead" up="0.03" forward="-0.03" shape="flat" palm="down" fingers="forward forward out"/>
  </Pose>
  <Pose after="0.4" through="true">
    <RightHand at="side chest ahead" out="0.08" palm="down" fingers="forward forward out up"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.4">
    <RightHand at="outer chin ahead" out="0.1" up="0.03" palm="down out" fingers="up up out out forward"/>
  </Pose>
</KeyPoses>
