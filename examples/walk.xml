<!-- It walks to the box and back, and speaks when it is there. Choose the view Room, and put something in its way. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="walk">
  <locomotion id="there" target="bluebox" distance="0.7"/>
  <speech id="say" start="there:end"><text>So this is the box.</text></speech>
  <locomotion id="back" target="0,0" manner="STROLL" facing="0" start="say:end"/>
</bml>
