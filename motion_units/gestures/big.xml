<KeyPoses version="1" description="The hands fly wide apart: this big">
  <Pose><Hands at="inner chest ahead" up="-0.03" shape="open" palm="in" fingers="forward forward up"/></Pose>
  <Pose after="0.45" sync="stroke" hold="0.55">
    <Hands at="wide chest ahead" up="0.03" forward="-0.03" shape="spread" palm="in in forward" fingers="forward forward up out"/>
  </Pose>
</KeyPoses>
