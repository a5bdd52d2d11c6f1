<KeyPoses version="1" description="The trunk folds forward and the hands reach for the shins">
  <Pose>
    <Hips bend="0"/>
    <Spine bend="0"/>
    <Hands at="side hip near" up="-0.03" forward="-0.04" shape="flat" palm="back" fingers="down"/>
  </Pose>
  <Pose after="1.4" sync="stroke" hold="0.5">
    <Hips bend="58" forward="-0.14" up="-0.03"/>
    <Spine bend="50"/>
    <Hands at="inner chin far" out="0.04" forward="0.04" palm="down" fingers="forward forward up"/>
  </Pose>
  <Pose after="1.4">
    <Hips bend="0" forward="0" up="0"/>
    <Spine bend="0"/>
    <Hands at="side hip near" up="-0.03" forward="-0.04" palm="back" fingers="down"/>
  </Pose>
</KeyPoses>
