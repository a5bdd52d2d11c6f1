<ProcAnimation version="1" description="A short downstroke of the forearm that stresses a word"
               prefDuration="0.42" minDuration="0.3" maxDuration="0.7">
  <Parameter sid="size" value="1" description="how far the hand falls"/>
  <KeyPosition id="strokeStart" time="0"/>
  <KeyPosition id="stroke" time="0.5"/>
  <KeyPosition id="strokeEnd" time="1"/>
  <Include file="hands/soft"/>
  <Rotation target="r_sternoclavicular" rotation="0; 0; 0.07 + 0.03 * sin(t * pi)"/>
  <!-- The hand falls, lands on the stroke and rebounds a little. -->
  <EndEffector target="r_wrist" local="true" swivel="0.36"
               translation="armlength * (-0.1 - 0.04 * size * sin(t * pi / 2));
                            armlength * (-0.6 + size * if(t &lt; 0.5, 0.28 * cos(t * pi)^2, 0.06 * (1 - sin(t * pi)^12)));
                            armlength * (0.52 + 0.05 * size * sin(t * pi / 2))"/>
  <!-- The wrist trails the forearm, and flicks through at the bottom. -->
  <Rotation target="r_wrist" rotation="tcbspline(t, 0, 0, -0.1, 0, -0.22, 0.25, 0, 0, 0, 0.2, 0.58, 0, 0, 0, 0.08, 1); -0.75; -0.12"/>
</ProcAnimation>
