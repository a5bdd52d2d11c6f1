<KeyPoses version="1" description="The hands make a T: let us pause">
  <Pose>
    <LeftHand at="centre shoulder ahead" with="fingertips" up="-0.02" forward="-0.03" shape="flat" palm="in" fingers="up"/>
    <RightHand at="centre shoulder ahead" with="palm" up="0.09" forward="-0.03" shape="flat" palm="down" fingers="in"/>
  </Pose>
  <Pose after="0.25" sync="stroke" hold="0.7"><RightHand touch="hand" up="-0.015"/></Pose>
</KeyPoses>
