<KeyPoses version="1" description="The hand turns open with a small outward flick: a remark in passing">
  <Pose>
    <RightHand at="side waist near" out="-0.02" up="0.02" shape="curled" palm="back down" fingers="in forward"/>
  </Pose>
  <Pose after="0.28" sync="stroke" hold="0.2">
    <RightHand at="side waist ahead" out="0.08" up="0.04" forward="-0.03" shape="soft" palm="up in" fingers="forward forward out"/>
  </Pose>
</KeyPoses>
