<KeyPoses version="1" description="A flat hand dives down a slope: down and down">
  <Pose><RightHand at="side chin ahead" forward="0.04" shape="flat" palm="down" fingers="forward forward forward up"/></Pose>
  <Pose after="0.35" through="true">
    <RightHand at="side chest ahead" out="0.12" up="0.05" forward="0.04" palm="down down back" fingers="forward forward out down"/>
  </Pose>
  <Pose after="0.35" sync="stroke" hold="0.4">
    <RightHand at="outer waist ahead" out="0.07" up="0" forward="-0.06" palm="down back" fingers="down forward out"/>
  </Pose>
</KeyPoses>
