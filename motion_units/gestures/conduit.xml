<KeyPoses version="1" description="Both hands hold an idea between them and pass it on: here is what I mean">
  <Pose><Hands at="inner ribs near" out="0.02" up="0.03" shape="claw" palm="in" fingers="forward forward up"/></Pose>
  <Pose after="0.4" sync="stroke" hold="0.4">
    <Hands at="inner ribs ahead" out="0.06" up="-0.03" forward="0.04" palm="in in up" fingers="forward"/>
  </Pose>
</KeyPoses>
