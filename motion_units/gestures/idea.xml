<KeyPoses version="1" description="A finger leaps up from the temple: I have it">
  <Pose hold="0.15">
    <RightHand on="temple" with="index" shape="one" palm="in forward" fingers="up up in" elbow="10"/>
    <Head bend="5"/>
  </Pose>
  <Pose after="0.26" sync="stroke" hold="0.55">
    <RightHand at="side chin near" out="0.11" up="0.04" forward="0.03" palm="forward in" fingers="up" elbow="free"/>
    <Head bend="-7"/>
  </Pose>
</KeyPoses>
