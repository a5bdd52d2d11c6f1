<!-- Gaze and pointing: the eyes go first, and the nearer hand follows. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="pointing">
  <speech id="first"><text>Would you like the <sync id="box"/>blue box,</text></speech>
  <gaze id="seeBox" target="bluebox" start="showBox:start - 0.2" relax="showBox:strokeEnd"/>
  <pointing id="showBox" target="bluebox" stroke="first:box"/>

  <speech id="second" start="first:end + 0.6"><text>or rather the <sync id="sphere"/>green sphere?</text></speech>
  <gaze id="seeSphere" target="greensphere" influence="WAIST" start="showSphere:start - 0.2" relax="second:end"/>
  <pointing id="showSphere" target="greensphere" stroke="second:sphere"/>
</bml>
