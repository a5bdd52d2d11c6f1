<KeyPoses version="1" description="Flat hands draw a bow from its top down to both sides: an arch, or a dome">
  <Pose><Hands at="inner shoulder ahead" out="-0.03" up="0.07" shape="flat" palm="down" fingers="forward"/></Pose>
  <Pose after="0.35" through="true"><Hands at="outer shoulder ahead" out="-0.06" up="0" palm="down in"/></Pose>
  <Pose after="0.35" sync="stroke" hold="0.3">
    <Hands at="outer ribs ahead" out="0.04" up="0.02" palm="in in in down"/>
  </Pose>
</KeyPoses>
