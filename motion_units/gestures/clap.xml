<KeyPoses version="1" description="The palms meet three times: applause">
  <Pose>
    <Hands at="centre chest ahead" with="palm" out="0.13" forward="0.02" shape="open" palm="in" fingers="forward up"/>
  </Pose>
  <Pose after="0.18" sync="stroke"><Hands out="0.005" touch="hand"/></Pose>
  <Pose after="0.18"><Hands out="0.1" touch="nothing"/></Pose>
  <Pose after="0.16"><Hands out="0.005" touch="hand"/></Pose>
  <Pose after="0.18"><Hands out="0.1" touch="nothing"/></Pose>
  <Pose after="0.16" hold="0.1"><Hands out="0.005" touch="hand" forward="0.028"/></Pose>
</KeyPoses>
