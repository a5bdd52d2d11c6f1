<KeyPoses version="1" description="Open hands sweep apart across the room: all of you">
  <Pose><Hands at="inner chest far" up="-0.05" forward="-0.05" shape="soft" palm="up in" fingers="forward"/></Pose>
  <Pose after="0.75" sync="stroke" hold="0.4">
    <Hands at="wide chest ahead" up="-0.04" out="-0.03" forward="-0.02" palm="up forward" fingers="out forward"/>
  </Pose>
</KeyPoses>
