<!-- Expressions, as mixes of action units. -->
<FacePoses version="1">
  <FacePose id="oblique_brows" description="inner brows up and drawn together: worry">
    <Pose ref="AU1" weight="1.6"/>
    <Pose ref="AU4" weight="0.25"/>
  </FacePose>
  <FacePose id="raise_brows" description="both brows up: interest, emphasis">
    <Pose ref="AU1" weight="1.1"/>
    <Pose ref="AU2" weight="1.4"/>
  </FacePose>
  <FacePose id="raise_left_brow" description="one brow up: doubt">
    <Pose ref="AU2" weight="1" side="LEFT"/>
    <Pose ref="AU1" weight="0.55"/>
    <Pose ref="AU4" weight="0.7" side="RIGHT"/>
  </FacePose>
  <FacePose id="raise_right_brow" description="one brow up: doubt">
    <Pose ref="AU2" weight="1" side="RIGHT"/>
    <Pose ref="AU1" weight="0.55"/>
    <Pose ref="AU4" weight="0.7" side="LEFT"/>
  </FacePose>
  <FacePose id="lower_brows" description="a frown">
    <Pose ref="AU4" weight="1"/>
  </FacePose>
  <FacePose id="lower_left_brow" description="one brow down">
    <Pose ref="AU4" weight="1" side="LEFT"/>
    <Pose ref="AU7" weight="0.5" side="LEFT"/>
  </FacePose>
  <FacePose id="lower_right_brow" description="one brow down">
    <Pose ref="AU4" weight="1" side="RIGHT"/>
    <Pose ref="AU7" weight="0.5" side="RIGHT"/>
  </FacePose>
  <FacePose id="lower_mouth_corners" description="displeasure">
    <Pose ref="AU15" weight="1.5"/>
    <Pose ref="AU17" weight="0.25"/>
  </FacePose>
  <FacePose id="lower_left_mouth_corner" description="one corner down">
    <Pose ref="AU15" weight="1" side="LEFT"/>
    <Pose ref="AU20" weight="0.9" side="LEFT"/>
  </FacePose>
  <FacePose id="lower_right_mouth_corner" description="one corner down">
    <Pose ref="AU15" weight="1" side="RIGHT"/>
    <Pose ref="AU20" weight="0.9" side="RIGHT"/>
  </FacePose>
  <FacePose id="raise_mouth_corners" description="a smile that reaches the cheeks">
    <Pose ref="AU12" weight="1"/>
    <Pose ref="AU6" weight="0.3"/>
    <Pose ref="AU25" weight="0.45"/>
  </FacePose>
  <FacePose id="raise_left_mouth_corner" description="a half smile">
    <Pose ref="AU12" weight="1" side="LEFT"/>
    <Pose ref="AU6" weight="0.3" side="LEFT"/>
    <Shape name="mouthLeft" weight="0.35"/>
  </FacePose>
  <FacePose id="raise_right_mouth_corner" description="a half smile">
    <Pose ref="AU12" weight="1" side="RIGHT"/>
    <Pose ref="AU6" weight="0.3" side="RIGHT"/>
    <Shape name="mouthRight" weight="0.35"/>
  </FacePose>
  <FacePose id="open_mouth" description="the jaw dropped">
    <Pose ref="AU27" weight="0.85"/>
  </FacePose>
  <FacePose id="open_lips" description="lips parted, jaw closed">
    <Pose ref="AU25" weight="2.4"/>
  </FacePose>
  <FacePose id="widen_eyes" description="alarm, attention">
    <Pose ref="AU5" weight="1"/>
  </FacePose>
  <FacePose id="close_eyes" description="eyes shut">
    <Pose ref="AU43" weight="1"/>
  </FacePose>
</FacePoses>
