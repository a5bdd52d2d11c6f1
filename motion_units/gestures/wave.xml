<ProcAnimation version="1" description="A raised open hand that swings from side to side: hello, or goodbye"
               prefDuration="1.25" minDuration="0.8" maxDuration="2.2">
  <Parameter sid="size" value="1" description="how far the hand swings"/>
  <Parameter sid="swings" value="2.5" description="how many times it goes to and fro"/>
  <KeyPosition id="strokeStart" time="0"/>
  <KeyPosition id="stroke" time="0.2"/>
  <KeyPosition id="strokeEnd" time="1"/>
  <Include file="hands/spread"/>
  <Rotation target="r_sternoclavicular" rotation="0; 0; 0"/>
  <!-- The forearm swings about an elbow that hardly moves. -->
  <EndEffector target="r_wrist" local="true" swivel="0.2 + 0.2 * size * cos(2 * pi * swings * t)"
               translation="armlength * (-0.3 + 0.1 * size * cos(2 * pi * swings * t));
                            armlength * 0.02;
                            armlength * 0.46"/>
  <!-- Fingers up and palm forward; the hand lags behind the forearm. -->
  <Rotation target="r_wrist" local="false"
            rotation="pi - 0.27 * size * cos(2 * pi * swings * t - 0.7) + 0.12; -pi / 2; -0.12"/>
</ProcAnimation>
