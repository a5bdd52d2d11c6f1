<KeyPoses version="1" description="Down on bent knees, with the hands on them: down to a child, or to something on the floor">
  <Pose>
    <Hips bend="32" up="-0.42" forward="-0.2"/>
    <Spine bend="14"/>
    <Head bend="-32"/>
    <Hands on="knee" forward="0.02" shape="soft" palm="down back" fingers="forward down"/>
  </Pose>
</KeyPoses>
