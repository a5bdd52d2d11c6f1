<KeyPoses version="1" description="An upturned hand beckons twice: come here">
  <Pose><RightHand at="side ribs far" out="0.06" up="0.04" forward="-0.03" shape="open" palm="up" fingers="forward"/></Pose>
  <Pose after="0.32" sync="stroke">
    <RightHand at="side chest ahead" out="0.06" forward="0.06" shape="bent" palm="back" fingers="up up forward"/>
  </Pose>
  <Pose after="0.3"><RightHand up="-0.07" forward="0.11" shape="open" palm="up" fingers="forward"/></Pose>
  <Pose after="0.32" hold="0.15"><RightHand up="0.02" forward="0.03" shape="bent" palm="back" fingers="up"/></Pose>
</KeyPoses>
