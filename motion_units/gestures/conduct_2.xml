<ProcAnimation version="1" description="One bar of conducting in two: down, up. It ends where it begins, on beat 1"
               prefDuration="1.1" minDuration="0.7" maxDuration="2">
  <Parameter sid="size" value="1" description="how large the pattern is"/>
  <KeyPosition id="beat1" time="0"/>
  <KeyPosition id="beat2" time="0.5"/>
  <Include file="hands/index"/>
  <Rotation target="r_sternoclavicular" rotation="0; 0; 0.03"/>
  <!-- Every beat is the bottom of a bounce on one level; the bounce before beat 1 is by far the highest. -->
  <EndEffector target="r_wrist" local="true" swivel="0.6"
               translation="armlength * (-0.19 + size * hermite(4 * t, -0.05, -0.05, 0, -0.3, -0.12, 0.05, 0));
                            armlength * (-0.28 + size * sin(2 * pi * t)^2 * if(t &lt; 0.5, 0.18, 0.46));
                            armlength * 0.62"/>
  <Rotation target="r_wrist" rotation="0; 1; 0.05 - 0.35 * size * sin(2 * pi * t - 0.5)^2"/>
</ProcAnimation>
