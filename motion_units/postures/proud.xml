<KeyPoses version="1" description="Chest out, shoulders back and chin up: pride">
  <Pose>
    <Spine bend="-13"/>
    <Head bend="-6"/>
    <Shoulders forward="-18" lift="3"/>
    <Hands at="side thigh beside" out="0.1" up="0.04" forward="-0.06" shape="curled" palm="in" fingers="down"/>
  </Pose>
</KeyPoses>
