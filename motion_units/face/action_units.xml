<!-- The action units of FACS that ARKit shapes can show, at full strength. -->
<FacePoses version="1">
  <FacePose id="AU1" description="inner brow raiser">
    <Shape name="browInnerUp" weight="1"/>
  </FacePose>
  <FacePose id="AU2" description="outer brow raiser">
    <Shape name="browOuterUpLeft" weight="1"/>
    <Shape name="browOuterUpRight" weight="1"/>
  </FacePose>
  <FacePose id="AU4" description="brow lowerer">
    <Shape name="browDownLeft" weight="1"/>
    <Shape name="browDownRight" weight="1"/>
  </FacePose>
  <FacePose id="AU5" description="upper lid raiser">
    <Shape name="eyeWideLeft" weight="1"/>
    <Shape name="eyeWideRight" weight="1"/>
  </FacePose>
  <FacePose id="AU6" description="cheek raiser">
    <Shape name="cheekSquintLeft" weight="1"/>
    <Shape name="cheekSquintRight" weight="1"/>
  </FacePose>
  <FacePose id="AU7" description="lid tightener">
    <Shape name="eyeSquintLeft" weight="1"/>
    <Shape name="eyeSquintRight" weight="1"/>
  </FacePose>
  <FacePose id="AU8" description="lips toward each other">
    <Shape name="jawOpen" weight="0.3"/>
    <Shape name="mouthClose" weight="0.3"/>
  </FacePose>
  <FacePose id="AU9" description="nose wrinkler">
    <Shape name="noseSneerLeft" weight="1"/>
    <Shape name="noseSneerRight" weight="1"/>
    <Shape name="mouthUpperUpLeft" weight="0.3"/>
    <Shape name="mouthUpperUpRight" weight="0.3"/>
  </FacePose>
  <FacePose id="AU10" description="upper lip raiser">
    <Shape name="mouthUpperUpLeft" weight="1"/>
    <Shape name="mouthUpperUpRight" weight="1"/>
  </FacePose>
  <FacePose id="AU12" description="lip corner puller">
    <Shape name="mouthSmileLeft" weight="1"/>
    <Shape name="mouthSmileRight" weight="1"/>
  </FacePose>
  <FacePose id="AU14" description="dimpler">
    <Shape name="mouthDimpleLeft" weight="1"/>
    <Shape name="mouthDimpleRight" weight="1"/>
  </FacePose>
  <FacePose id="AU15" description="lip corner depressor">
    <Shape name="mouthFrownLeft" weight="1"/>
    <Shape name="mouthFrownRight" weight="1"/>
  </FacePose>
  <FacePose id="AU16" description="lower lip depressor">
    <Shape name="mouthLowerDownLeft" weight="1"/>
    <Shape name="mouthLowerDownRight" weight="1"/>
  </FacePose>
  <FacePose id="AU17" description="chin raiser">
    <Shape name="mouthShrugLower" weight="1"/>
    <Shape name="mouthShrugUpper" weight="0.4"/>
  </FacePose>
  <FacePose id="AU18" description="lip pucker">
    <Shape name="mouthPucker" weight="1"/>
  </FacePose>
  <FacePose id="AU19" description="tongue show">
    <Shape name="tongueOut" weight="1"/>
    <Shape name="jawOpen" weight="0.25"/>
  </FacePose>
  <FacePose id="AU20" description="lip stretcher">
    <Shape name="mouthStretchLeft" weight="1"/>
    <Shape name="mouthStretchRight" weight="1"/>
  </FacePose>
  <FacePose id="AU22" description="lip funneler">
    <Shape name="mouthFunnel" weight="1"/>
  </FacePose>
  <FacePose id="AU23" description="lip tightener">
    <Shape name="mouthPressLeft" weight="0.6"/>
    <Shape name="mouthPressRight" weight="0.6"/>
    <Shape name="mouthPucker" weight="0.2"/>
    <Shape name="mouthRollLower" weight="0.3"/>
    <Shape name="mouthRollUpper" weight="0.3"/>
  </FacePose>
  <FacePose id="AU24" description="lip pressor">
    <Shape name="mouthPressLeft" weight="1"/>
    <Shape name="mouthPressRight" weight="1"/>
    <Shape name="mouthRollLower" weight="0.3"/>
    <Shape name="mouthRollUpper" weight="0.3"/>
  </FacePose>
  <FacePose id="AU25" description="lips part">
    <Shape name="mouthLowerDownLeft" weight="0.5"/>
    <Shape name="mouthLowerDownRight" weight="0.5"/>
    <Shape name="mouthUpperUpLeft" weight="0.3"/>
    <Shape name="mouthUpperUpRight" weight="0.3"/>
  </FacePose>
  <FacePose id="AU26" description="jaw drop">
    <Shape name="jawOpen" weight="0.5"/>
  </FacePose>
  <FacePose id="AU27" description="mouth stretch">
    <Shape name="jawOpen" weight="1"/>
  </FacePose>
  <FacePose id="AU28" description="lip suck">
    <Shape name="mouthRollLower" weight="1"/>
    <Shape name="mouthRollUpper" weight="1"/>
  </FacePose>
  <FacePose id="AU29" description="jaw thrust">
    <Shape name="jawForward" weight="1"/>
  </FacePose>
  <FacePose id="AU30" description="jaw sideways; to the left unless the side is RIGHT">
    <Shape name="jawLeft" weight="1"/>
  </FacePose>
  <FacePose id="AU34" description="cheek puff">
    <Shape name="cheekPuff" weight="1"/>
  </FacePose>
  <FacePose id="AU41" description="lid droop">
    <Shape name="eyeBlinkLeft" weight="0.4"/>
    <Shape name="eyeBlinkRight" weight="0.4"/>
  </FacePose>
  <FacePose id="AU43" description="eyes closed">
    <Shape name="eyeBlinkLeft" weight="1"/>
    <Shape name="eyeBlinkRight" weight="1"/>
  </FacePose>
  <FacePose id="AU44" description="squint">
    <Shape name="eyeSquintLeft" weight="1"/>
    <Shape name="eyeSquintRight" weight="1"/>
    <Shape name="eyeBlinkLeft" weight="0.25"/>
    <Shape name="eyeBlinkRight" weight="0.25"/>
  </FacePose>
  <FacePose id="AU45" description="blink">
    <Shape name="eyeBlinkLeft" weight="1"/>
    <Shape name="eyeBlinkRight" weight="1"/>
  </FacePose>
  <FacePose id="AU46" description="wink; with the left eye unless the side is RIGHT">
    <Shape name="eyeBlinkLeft" weight="1"/>
    <Shape name="cheekSquintLeft" weight="0.5"/>
  </FacePose>
  <FacePose id="AU61" description="eyes turn left">
    <Shape name="eyeLookOutLeft" weight="1"/>
    <Shape name="eyeLookInRight" weight="1"/>
  </FacePose>
  <FacePose id="AU62" description="eyes turn right">
    <Shape name="eyeLookInLeft" weight="1"/>
    <Shape name="eyeLookOutRight" weight="1"/>
  </FacePose>
  <FacePose id="AU63" description="eyes up">
    <Shape name="eyeLookUpLeft" weight="1"/>
    <Shape name="eyeLookUpRight" weight="1"/>
  </FacePose>
  <FacePose id="AU64" description="eyes down">
    <Shape name="eyeLookDownLeft" weight="1"/>
    <Shape name="eyeLookDownRight" weight="1"/>
  </FacePose>
</FacePoses>
