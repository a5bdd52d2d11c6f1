<!-- The 15 mouth shapes of speech. -->
<FacePoses version="1">
  <FacePose id="sil" description="silence"/>
  <FacePose id="PP" description="p, b, m">
    <Shape name="mouthPressLeft" weight="0.35"/>
    <Shape name="mouthPressRight" weight="0.35"/>
    <Shape name="mouthRollLower" weight="0.3"/>
    <Shape name="mouthRollUpper" weight="0.3"/>
    <Shape name="mouthShrugLower" weight="0.2"/>
  </FacePose>
  <FacePose id="FF" description="f, v">
    <Shape name="jawOpen" weight="0.05"/>
    <Shape name="mouthRollLower" weight="0.7"/>
    <Shape name="mouthUpperUpLeft" weight="0.38"/>
    <Shape name="mouthUpperUpRight" weight="0.38"/>
    <Shape name="mouthShrugUpper" weight="0.15"/>
  </FacePose>
  <FacePose id="TH" description="th">
    <Shape name="jawOpen" weight="0.17"/>
    <Shape name="tongueOut" weight="0.35"/>
    <Shape name="mouthUpperUpLeft" weight="0.2"/>
    <Shape name="mouthUpperUpRight" weight="0.2"/>
    <Shape name="mouthLowerDownLeft" weight="0.15"/>
    <Shape name="mouthLowerDownRight" weight="0.15"/>
  </FacePose>
  <FacePose id="DD" description="t, d">
    <Shape name="jawOpen" weight="0.1"/>
    <Shape name="mouthLowerDownLeft" weight="0.35"/>
    <Shape name="mouthLowerDownRight" weight="0.35"/>
    <Shape name="mouthUpperUpLeft" weight="0.25"/>
    <Shape name="mouthUpperUpRight" weight="0.25"/>
    <Shape name="mouthStretchLeft" weight="0.1"/>
    <Shape name="mouthStretchRight" weight="0.1"/>
  </FacePose>
  <FacePose id="kk" description="k, g">
    <Shape name="jawOpen" weight="0.2"/>
    <Shape name="mouthLowerDownLeft" weight="0.25"/>
    <Shape name="mouthLowerDownRight" weight="0.25"/>
    <Shape name="mouthUpperUpLeft" weight="0.15"/>
    <Shape name="mouthUpperUpRight" weight="0.15"/>
    <Shape name="mouthStretchLeft" weight="0.2"/>
    <Shape name="mouthStretchRight" weight="0.2"/>
  </FacePose>
  <FacePose id="CH" description="ch, j, sh">
    <Shape name="jawOpen" weight="0.04"/>
    <Shape name="mouthFunnel" weight="0.55"/>
    <Shape name="mouthUpperUpLeft" weight="0.3"/>
    <Shape name="mouthUpperUpRight" weight="0.3"/>
    <Shape name="mouthLowerDownLeft" weight="0.25"/>
    <Shape name="mouthLowerDownRight" weight="0.25"/>
  </FacePose>
  <FacePose id="SS" description="s, z">
    <Shape name="jawOpen" weight="0.02"/>
    <Shape name="mouthLowerDownLeft" weight="0.5"/>
    <Shape name="mouthLowerDownRight" weight="0.5"/>
    <Shape name="mouthUpperUpLeft" weight="0.3"/>
    <Shape name="mouthUpperUpRight" weight="0.3"/>
    <Shape name="mouthStretchLeft" weight="0.25"/>
    <Shape name="mouthStretchRight" weight="0.25"/>
    <Shape name="mouthSmileLeft" weight="0.1"/>
    <Shape name="mouthSmileRight" weight="0.1"/>
  </FacePose>
  <FacePose id="nn" description="n, l">
    <Shape name="jawOpen" weight="0.14"/>
    <Shape name="mouthLowerDownLeft" weight="0.15"/>
    <Shape name="mouthLowerDownRight" weight="0.15"/>
    <Shape name="mouthUpperUpLeft" weight="0.12"/>
    <Shape name="mouthUpperUpRight" weight="0.12"/>
    <Shape name="tongueOut" weight="0.08"/>
  </FacePose>
  <FacePose id="RR" description="r">
    <Shape name="jawOpen" weight="0.1"/>
    <Shape name="mouthFunnel" weight="0.28"/>
    <Shape name="mouthPucker" weight="0.35"/>
    <Shape name="mouthUpperUpLeft" weight="0.1"/>
    <Shape name="mouthUpperUpRight" weight="0.1"/>
  </FacePose>
  <FacePose id="aa" description="father">
    <Shape name="jawOpen" weight="0.42"/>
    <Shape name="mouthLowerDownLeft" weight="0.2"/>
    <Shape name="mouthLowerDownRight" weight="0.2"/>
    <Shape name="mouthUpperUpLeft" weight="0.2"/>
    <Shape name="mouthUpperUpRight" weight="0.2"/>
  </FacePose>
  <FacePose id="E" description="bed">
    <Shape name="jawOpen" weight="0.25"/>
    <Shape name="mouthLowerDownLeft" weight="0.35"/>
    <Shape name="mouthLowerDownRight" weight="0.35"/>
    <Shape name="mouthUpperUpLeft" weight="0.25"/>
    <Shape name="mouthUpperUpRight" weight="0.25"/>
    <Shape name="mouthStretchLeft" weight="0.3"/>
    <Shape name="mouthStretchRight" weight="0.3"/>
    <Shape name="mouthSmileLeft" weight="0.1"/>
    <Shape name="mouthSmileRight" weight="0.1"/>
  </FacePose>
  <FacePose id="ih" description="tip">
    <Shape name="jawOpen" weight="0.12"/>
    <Shape name="mouthLowerDownLeft" weight="0.4"/>
    <Shape name="mouthLowerDownRight" weight="0.4"/>
    <Shape name="mouthUpperUpLeft" weight="0.22"/>
    <Shape name="mouthUpperUpRight" weight="0.22"/>
    <Shape name="mouthStretchLeft" weight="0.25"/>
    <Shape name="mouthStretchRight" weight="0.25"/>
    <Shape name="mouthSmileLeft" weight="0.22"/>
    <Shape name="mouthSmileRight" weight="0.22"/>
  </FacePose>
  <FacePose id="oh" description="top">
    <Shape name="jawOpen" weight="0.32"/>
    <Shape name="mouthFunnel" weight="0.4"/>
    <Shape name="mouthPucker" weight="0.5"/>
  </FacePose>
  <FacePose id="ou" description="book">
    <Shape name="jawOpen" weight="0.13"/>
    <Shape name="mouthFunnel" weight="0.3"/>
    <Shape name="mouthPucker" weight="0.85"/>
  </FacePose>
</FacePoses>
