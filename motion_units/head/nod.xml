<ProcAnimation version="1" description="The head lifts a little and dips: yes, or emphasis"
               prefDuration="0.8" minDuration="0.4" maxDuration="1.6">
  <Parameter sid="amount" value="0.5" description="1 dips about 20 degrees"/>
  <KeyPosition id="ready" time="0.2"/>
  <KeyPosition id="stroke" time="0.45"/>
  <KeyPosition id="relax" time="0.78"/>
  <!-- Each repetition is smaller than the one before. -->
  <Rotation target="vc4"
            rotation="amount * 0.13 * tcbspline(t, 0, 0, 0, 0, -0.1, 0.2, 1, 0, 0, 0.8^min(repeat, 3), 0.45, 1, 0, 0, -0.1, 0.78, 1, 0, 0, 0, 1); 0; 0"/>
  <Rotation target="skullbase"
            rotation="amount * 0.22 * tcbspline(t, 0, 0, 0, 0, -0.15, 0.2, 1, 0, 0, 0.8^min(repeat, 3), 0.45, 1, 0, 0, -0.15, 0.78, 1, 0, 0, 0, 1); 0; 0"/>
</ProcAnimation>
