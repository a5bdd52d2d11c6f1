<ProcAnimation version="1" description="The head turns from side to side: no"
               prefDuration="1.05" minDuration="0.6" maxDuration="2">
  <Parameter sid="amount" value="0.5" description="1 turns about 23 degrees"/>
  <KeyPosition id="ready" time="0.2"/>
  <KeyPosition id="stroke" time="0.46"/>
  <KeyPosition id="relax" time="0.73"/>
  <Rotation target="vc4"
            rotation="0; amount * 0.13 * tcbspline(t, 0, 0, 0, 0, 0.7, 0.2, 1, 0, 0, -0.85^min(repeat, 3), 0.46, 1, 0, 0, 0.7, 0.73, 1, 0, 0, 0, 1); 0"/>
  <Rotation target="skullbase"
            rotation="0; amount * 0.27 * tcbspline(t, 0, 0, 0, 0, 0.7, 0.2, 1, 0, 0, -0.85^min(repeat, 3), 0.46, 1, 0, 0, 0.7, 0.73, 1, 0, 0, 0, 1); 0"/>
</ProcAnimation>
