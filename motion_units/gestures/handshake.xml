<KeyPoses version="1" description="A hand is held out, closes and shakes: pleased to meet you">
  <Pose hold="0.35">
    <RightHand at="inner waist far" up="0.06" forward="-0.06" shape="open" palm="in" fingers="forward"/>
  </Pose>
  <Pose after="0.25"><RightHand up="0.09" shape="grip"/></Pose>
  <Pose after="0.18" sync="stroke"><RightHand up="0.02"/></Pose>
  <Pose after="0.18"><RightHand up="0.09"/></Pose>
  <Pose after="0.2" hold="0.15"><RightHand up="0.04"/></Pose>
</KeyPoses>
