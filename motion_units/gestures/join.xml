<KeyPoses version="1" description="The hands come together from both sides: these belong together">
  <Pose><Hands at="outer ribs ahead" up="0.03" shape="claw" palm="in" fingers="forward"/></Pose>
  <Pose after="0.5" sync="stroke" hold="0.4">
    <Hands at="centre chest ahead" with="fingertips" touch="hand" out="0.012" up="-0.02" forward="0.08" shape="cup" palm="in in back" fingers="forward forward in" elbow="33.5"/>
  </Pose>
</KeyPoses>
