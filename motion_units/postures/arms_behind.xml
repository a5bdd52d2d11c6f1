<KeyPoses version="1" description="The hands joined behind the back: at ease, or attentive">
  <Pose><Hands at="outer hip behind" forward="-0.13" shape="relaxed" palm="back in" fingers="down" elbow="50"/></Pose>
  <Pose after="0.5"><Hands at="side hip behind" forward="-0.12" palm="back" fingers="down in" elbow="50"/></Pose>
  <Pose after="0.3">
    <RightHand on="back" out="0.03" up="-0.12" forward="-0.02" with="back" shape="curled" elbow="65"/>
    <LeftHand on="back" out="0.03" up="-0.12" forward="-0.06" with="back" shape="curled" elbow="65"/>
  </Pose>
</KeyPoses>
