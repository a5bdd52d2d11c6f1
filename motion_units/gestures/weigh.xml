<KeyPoses version="1" description="Upturned hands rise and fall like scales: it could be either">
  <Pose>
    <Hands at="side ribs ahead" out="0.09" forward="-0.04" shape="cup" palm="up" fingers="forward forward out"/>
  </Pose>
  <Pose after="0.35" sync="stroke">
    <RightHand up="0.11"/>
    <LeftHand up="-0.09"/>
    <Head tilt="-6"/>
  </Pose>
  <Pose after="0.5">
    <RightHand up="-0.09"/>
    <LeftHand up="0.11"/>
    <Head tilt="6"/>
  </Pose>
  <Pose after="0.45" hold="0.2">
    <RightHand up="0.06"/>
    <LeftHand up="-0.05"/>
    <Head tilt="-3"/>
  </Pose>
</KeyPoses>
