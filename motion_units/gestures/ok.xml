<KeyPoses version="1" description="Thumb and finger make a ring: all right, perfect">
  <Pose><RightHand at="side chest near" out="0.05" shape="relaxed" palm="in" fingers="up"/></Pose>
  <Pose after="0.3" sync="stroke" hold="0.6">
    <RightHand at="side shoulder ahead" out="0.08" shape="ring" palm="forward in"/>
  </Pose>
</KeyPoses>
