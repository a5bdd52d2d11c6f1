<KeyPoses version="1" description="The hands joined behind the back: at ease, or attentive">
  <Pose><Hands at="outer hip behind" out="0.06" forward="-0.13" shape="relaxed" palm="back in" fingers="down" elbow="50"/></Pose>
  <Pose after="0.5"><Hands at="side hip behind" out="0.06" up="0.04" forward="-0.17" palm="back" fingers="down in" elbow="50"/></Pose>
  <Pose after="0.3">
    <RightHand on="back" up="-0.11" with="back" shape="curled" elbow="65"/>
    <LeftHand on="back" up="-0.11" forward="-0.05" with="back" touch="hand" shape="curled" elbow="65"/>
  </Pose>
</KeyPoses>
