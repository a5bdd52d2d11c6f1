<!-- Tap four beats with the space bar, and the hands join in. -->
<!-- The playground provides `taps`. Elsewhere, add a tempo-tracker of that name. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="tap_along">
  <speech id="invite">
    <text>Tap a steady beat, and I will join in.</text>
  </speech>
  <gesture id="beat5" lexeme="BEAT" mode="RIGHT_HAND" stroke="anticipators:taps:tick5"/>
  <gesture id="beat6" lexeme="BEAT" mode="LEFT_HAND" stroke="anticipators:taps:tick6"/>
  <gesture id="beat7" lexeme="BEAT" mode="RIGHT_HAND" stroke="anticipators:taps:tick7"/>
  <gesture id="beat8" lexeme="BEAT" mode="LEFT_HAND" stroke="anticipators:taps:tick8"/>
  <gesture id="beat9" lexeme="BEAT" mode="RIGHT_HAND" stroke="anticipators:taps:tick9"/>
  <gesture id="beat10" lexeme="BEAT" mode="LEFT_HAND" stroke="anticipators:taps:tick10"/>
  <gesture id="beat11" lexeme="BEAT" mode="RIGHT_HAND" stroke="anticipators:taps:tick11"/>
  <gesture id="beat12" lexeme="BEAT" mode="LEFT_HAND" stroke="anticipators:taps:tick12"/>
</bml>
