<KeyPoses version="1" description="A flat hand draws a bow from one side to the other: an arch, or over">
  <Pose><RightHand at="centre ribs ahead" out="-0.04" up="0.02" shape="flat" palm="down out" fingers="forward"/></Pose>
  <Pose after="0.3" through="true">
    <RightHand at="inner shoulder ahead" out="-0.04" forward="0.03" palm="down down out"/>
  </Pose>
  <Pose after="0.22" through="true" sync="stroke">
    <RightHand at="side shoulder ahead" out="0.03" up="0.07" forward="0.04" palm="down"/>
  </Pose>
  <Pose after="0.22" through="true"><RightHand at="outer shoulder ahead" out="0.04" palm="down in"/></Pose>
  <Pose after="0.3" hold="0.25"><RightHand at="outer ribs ahead" out="0.13" up="0.02" palm="in in down"/></Pose>
</KeyPoses>
