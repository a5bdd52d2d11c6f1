<KeyPoses version="1" description="The fingers of both hands touch the lips and send a kiss">
  <Pose hold="0.25">
    <Hands on="mouth" with="fingertips" out="0.03" shape="flat" palm="back" fingers="up up up in"/>
    <Head bend="3"/>
  </Pose>
  <Pose after="0.55" sync="stroke" hold="0.4">
    <Hands at="outer shoulder ahead" up="-0.05" forward="0.04" shape="open" palm="up up in" fingers="forward forward out"/>
    <Head bend="-5"/>
  </Pose>
</KeyPoses>
