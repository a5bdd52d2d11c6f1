<KeyPoses version="1" description="Down on bent knees, with the hands on them: down to a child, or to something on the floor">
  <Pose>
    <Hips bend="32" up="-0.42" forward="-0.2"/>
    <Spine bend="14"/>
    <Head bend="-32"/>
    <Hands at="outer chest far" out="-0.06" shape="soft" palm="down" fingers="forward"/>
  </Pose>
  <Pose after="0.2" through="true"><Hands at="side shoulder far" out="0.04" forward="-0.02"/></Pose>
  <Pose after="0.1">
    <Hands on="knee" up="0.035" palm="down down forward" fingers="forward forward forward up" elbow="6.5"/>
  </Pose>
</KeyPoses>
