<ProcAnimation version="1" description="The trunk bent at the waist, with the head level: forward is interest, and back is reserve">
  <Parameter sid="lean" value="0.3" description="radians forward; negative leans back"/>
  <Rotation target="vl5" rotation="0.6 * lean; 0; 0"/>
  <Rotation target="vl1" rotation="0.4 * lean; 0; 0"/>
  <Rotation target="vc4" rotation="-0.5 * lean; 0; 0"/>
  <Rotation target="skullbase" rotation="-0.4 * lean; 0; 0"/>
</ProcAnimation>
