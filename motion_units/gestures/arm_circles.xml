<KeyPoses version="1" description="Arms held out to the sides draw a circle">
  <Pose><Hands at="wide shoulder beside" out="0.16" up="0.15" forward="0.08" shape="flat" palm="down"/></Pose>
  <Pose after="0.3" through="true"><Hands up="0.02" forward="0.2" out="0.15"/></Pose>
  <Pose after="0.22" through="true" sync="stroke"><Hands up="-0.11" forward="0.08" out="0.18"/></Pose>
  <Pose after="0.22" through="true"><Hands up="0.02" forward="-0.05" out="0.19"/></Pose>
  <Pose after="0.3"><Hands up="0.15" forward="0.08" out="0.16"/></Pose>
</KeyPoses>
