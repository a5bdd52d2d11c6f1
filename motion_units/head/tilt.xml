<ProcAnimation version="1" description="The head leans toward a shoulder and back: doubt, or interest"
               prefDuration="1.3" minDuration="0.6" maxDuration="2.6">
  <Parameter sid="amount" value="0.5" description="1 leans about 20 degrees"/>
  <KeyPosition id="ready" time="0.05"/>
  <KeyPosition id="stroke" time="0.42"/>
  <KeyPosition id="relax" time="0.95"/>
  <Rotation target="vc4" rotation="0; 0; amount * 0.15 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95)"/>
  <Rotation target="skullbase" rotation="0; 0; amount * 0.2 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95)"/>
</ProcAnimation>
