<KeyPoses version="1" description="The palms rub against each other: let us get started">
  <Pose>
    <Hands at="centre ribs ahead" with="palm" touch="hand" out="0.012" up="0.04" shape="flat" palm="in" fingers="forward forward up" forward="0.032"/>
  </Pose>
  <Pose after="0.16" sync="stroke">
    <RightHand forward="0.035" up="0.06"/>
    <LeftHand forward="-0.035" up="0.02"/>
  </Pose>
  <Pose after="0.16">
    <RightHand forward="-0.035" up="0.02"/>
    <LeftHand forward="0.035" up="0.06"/>
  </Pose>
  <Pose after="0.16">
    <RightHand forward="0.035" up="0.06"/>
    <LeftHand forward="-0.035" up="0.02"/>
  </Pose>
  <Pose after="0.16">
    <RightHand forward="-0.035" up="0.02"/>
    <LeftHand forward="0.035" up="0.06"/>
  </Pose>
  <Pose after="0.16" hold="0.1"><Hands forward="0.032" up="0.04"/></Pose>
</KeyPoses>
