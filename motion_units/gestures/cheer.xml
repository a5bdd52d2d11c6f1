<KeyPoses version="1" description="Both fists shoot up: hooray">
  <Pose>
    <Hands at="side shoulder near" out="0.06" shape="fist" palm="in" fingers="up"/>
    <Head bend="3"/>
  </Pose>
  <Pose after="0.36" sync="stroke">
    <Hands at="outer overhead beside" up="-0.02" forward="0.1" palm="in forward" fingers="up"/>
    <Head bend="-14"/>
  </Pose>
  <Pose after="0.22"><Hands up="-0.12"/></Pose>
  <Pose after="0.22" hold="0.4"><Hands up="-0.02"/></Pose>
</KeyPoses>
