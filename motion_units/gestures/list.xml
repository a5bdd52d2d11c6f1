<KeyPoses version="1" description="A finger ticks off the fingers of the other hand as they unfold: first, second, third">
  <Pose>
    <LeftHand at="centre chest ahead" with="knuckles" out="0.07" up="-0.06" forward="0.02" shape="fist" palm="back back in" fingers="in in forward"/>
    <RightHand at="centre chest ahead" with="index" out="-0.03" up="0.1" forward="0" shape="index" palm="down in" fingers="in forward up" elbow="30"/>
    <Head bend="8"/>
  </Pose>
  <Pose after="0.24" sync="stroke" hold="0.15">
    <LeftHand shape="thumb"/>
    <RightHand touch="hand" out="-0.085" up="0.05" forward="0"/>
  </Pose>
  <Pose after="0.2"><RightHand touch="nothing" out="0.02" up="0.06" forward="0.04"/></Pose>
  <Pose after="0.2" sync="second" hold="0.15">
    <LeftHand shape="ell"/>
    <RightHand touch="hand" out="0" up="-0.005" forward="0.06"/>
  </Pose>
  <Pose after="0.2"><RightHand touch="nothing" out="0.06" up="0.01"/></Pose>
  <Pose after="0.2" sync="third" hold="0.25">
    <LeftHand shape="trio"/>
    <RightHand touch="hand" out="0.025" up="-0.055" forward="0.065"/>
  </Pose>
</KeyPoses>
