<KeyPoses version="1" description="Stiff, with the shoulders up, the chin down and the fists clenched: tension, or anger held in">
  <Pose>
    <Spine bend="5"/>
    <Head bend="6"/>
    <Shoulders lift="27" forward="8"/>
    <Hands at="side hip beside" out="0.06" up="0.03" forward="0.1" shape="fist" palm="in" fingers="down down forward"/>
  </Pose>
</KeyPoses>
