<KeyPoses version="1" description="The forearms held out with open hands: receptive">
  <Pose>
    <Hands at="outer waist near" out="-0.02" up="-0.02" shape="soft" palm="up in forward" fingers="forward forward out down"/>
  </Pose>
</KeyPoses>
