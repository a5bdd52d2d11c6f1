<KeyPoses version="1" description="Both hands trace a ball from top to bottom: round">
  <Pose>
    <Hands at="centre shoulder ahead" with="palm" out="0.085" up="0.03" forward="0.05" shape="cup" palm="down" fingers="forward forward forward in"/>
  </Pose>
  <Pose after="0.25" through="true"><Hands out="0.17" up="-0.03" palm="down in" fingers="forward"/></Pose>
  <Pose after="0.2" through="true"><Hands out="0.2" up="-0.13" palm="in"/></Pose>
  <Pose after="0.2" through="true"><Hands out="0.16" up="-0.23" palm="in up"/></Pose>
  <Pose after="0.27" sync="stroke" hold="0.35"><Hands out="0.06" up="-0.28" palm="up up up in"/></Pose>
</KeyPoses>
