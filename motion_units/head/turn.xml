<ProcAnimation version="1" description="The head turns aside for a moment and back: by default to its left"
               prefDuration="1.3" minDuration="0.5" maxDuration="3">
  <Parameter sid="amount" value="0.5" description="1 turns about 30 degrees"/>
  <Parameter sid="left" value="1" description="the share of that to the left; negative is right"/>
  <Parameter sid="down" value="0" description="the share downward; negative is up"/>
  <Parameter sid="tilt" value="0" description="the share toward the left shoulder"/>
  <KeyPosition id="ready" time="0.05"/>
  <KeyPosition id="stroke" time="0.42"/>
  <KeyPosition id="relax" time="0.95"/>
  <Rotation target="vc4"
            rotation="down * amount * 0.14 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95);
                      left * amount * 0.2 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95);
                      -tilt * amount * 0.15 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95)"/>
  <Rotation target="skullbase"
            rotation="down * amount * 0.22 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95);
                      left * amount * 0.32 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95);
                      -tilt * amount * 0.2 * tcbspline(t, 0, 0, 0, 0.05, 1, 0.42, 1, 0, 0, 0, 0.95)"/>
</ProcAnimation>
