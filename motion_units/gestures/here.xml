<KeyPoses version="1" description="The index finger points at the floor in front: here, now">
  <Pose><RightHand at="side ribs ahead" up="0.07" shape="index" palm="down in" fingers="forward"/></Pose>
  <Pose after="0.28" sync="stroke" hold="0.45">
    <RightHand at="inner waist ahead" out="0.04" up="0.02" forward="-0.03" palm="back" fingers="down down forward"/>
    <Head bend="8"/>
  </Pose>
</KeyPoses>
