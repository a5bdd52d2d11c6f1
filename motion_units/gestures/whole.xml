<KeyPoses version="1" description="Both hands sweep up, out and round: all of it">
  <Pose>
    <Hands at="inner shoulder ahead" out="0.02" up="0.02" shape="soft" palm="forward down" fingers="up forward"/>
  </Pose>
  <Pose after="0.3" through="true">
    <Hands at="outer shoulder ahead" out="-0.02" up="-0.01" forward="-0.01" palm="forward in down" fingers="up out forward"/>
  </Pose>
  <Pose after="0.22" through="true">
    <Hands at="outer chest ahead" out="0.07" up="-0.04" forward="-0.03" palm="in in forward" fingers="out forward forward"/>
  </Pose>
  <Pose after="0.33" sync="stroke" hold="0.4">
    <Hands at="side waist ahead" out="0.08" up="0.01" forward="-0.03" palm="up up in" fingers="forward forward forward out"/>
  </Pose>
</KeyPoses>
