<KeyPoses version="1" description="Two fingers of each hand crook twice: so-called">
  <Pose><Hands at="side shoulder near" out="0.08" up="0.06" shape="two" palm="forward" fingers="up"/></Pose>
  <Pose after="0.2" sync="stroke"><Hands shape="quote" up="0.045"/></Pose>
  <Pose after="0.18"><Hands shape="two" up="0.06"/></Pose>
  <Pose after="0.2" hold="0.2"><Hands shape="quote" up="0.045"/></Pose>
</KeyPoses>
