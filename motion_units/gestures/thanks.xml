<KeyPoses version="1" description="The palms are pressed together and the head dips: thank you, or please">
  <Pose>
    <Hands at="centre chest near" with="palm" out="0.07" forward="0.05" shape="soft" palm="in" fingers="up forward"/>
    <Head bend="0"/>
  </Pose>
  <Pose after="0.35" sync="stroke">
    <Hands touch="hand" out="0.008" forward="0.02" up="0.04" shape="flat" fingers="up up up forward"/>
  </Pose>
  <Pose after="0.35" hold="0.5">
    <Hands up="0.03" forward="0.0377"/>
    <Head bend="14"/>
  </Pose>
</KeyPoses>
