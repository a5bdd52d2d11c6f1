<KeyPoses version="1" description="Flat hands slide apart along a surface: flat, smooth, steady">
  <Pose><Hands at="inner ribs ahead" out="-0.02" shape="flat" palm="down" fingers="forward"/></Pose>
  <Pose after="0.65" sync="stroke" hold="0.3">
    <Hands at="outer ribs ahead" out="0.06" fingers="forward forward out"/>
  </Pose>
</KeyPoses>
