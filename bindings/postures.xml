<!-- A constraint is named "stance", or after the part of a pose. STANDING is also the rest pose.
     The first entry that matches wins, so a pose for one stance comes before the same pose for any. -->
<gesturebinding version="1">
  <RestPoseSpec>
    <constraints><constraint name="stance" value="STANDING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/standing.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="stance" value="SITTING"/></constraints>
    <parameterdefaults><parameterdefault name="arms" value="postures/hands_on_thighs"/></parameterdefaults>
    <RestPose type="ProcAnimation" file="postures/sitting.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="stance" value="CROUCHING"/></constraints>
    <RestPose type="KeyPoses" file="postures/crouching.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="stance" value="LYING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/lying.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_NEUTRAL"/></constraints>
    <RestPose type="ProcAnimation" file="postures/arms_neutral.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_CROSSED"/></constraints>
    <parameterdefaults><parameterdefault name="speed" value="1.147"/></parameterdefaults>
    <RestPose type="KeyPoses" file="postures/arms_crossed.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_AKIMBO"/></constraints>
    <RestPose type="KeyPoses" file="postures/arms_akimbo.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_OPEN"/></constraints>
    <RestPose type="KeyPoses" file="postures/arms_open.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_BEHIND"/><constraint name="stance" value="LYING"/></constraints>
    <RestPose type="KeyPoses" file="postures/hands_behind_head.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_BEHIND"/></constraints>
    <RestPose type="KeyPoses" file="postures/arms_behind.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="HANDS_TOGETHER"/></constraints>
    <RestPose type="KeyPoses" file="postures/hands_together.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="LEANING_FORWARD"/></constraints>
    <RestPose type="ProcAnimation" file="postures/leaning.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="LEANING_BACKWARD"/></constraints>
    <parameterdefaults><parameterdefault name="lean" value="-0.2"/></parameterdefaults>
    <RestPose type="ProcAnimation" file="postures/leaning.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="CROUCHING"/></constraints>
    <RestPose type="KeyPoses" file="postures/crouching.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="TIRED"/></constraints>
    <RestPose type="KeyPoses" file="postures/tired.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="SURPRISED"/></constraints>
    <RestPose type="KeyPoses" file="postures/surprised.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="TENSE"/></constraints>
    <RestPose type="KeyPoses" file="postures/tense.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="PROUD"/></constraints>
    <RestPose type="KeyPoses" file="postures/proud.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="AFRAID"/></constraints>
    <RestPose type="KeyPoses" file="postures/afraid.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="RELAXED"/><constraint name="stance" value="SITTING"/></constraints>
    <RestPose type="KeyPoses" file="postures/relaxed_seated.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="RELAXED"/><constraint name="stance" value="CROUCHING"/></constraints>
    <RestPose type="KeyPoses" file="postures/relaxed_seated.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="RELAXED"/><constraint name="stance" value="LYING"/></constraints>
    <RestPose type="KeyPoses" file="postures/hands_behind_head.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="RELAXED"/></constraints>
    <RestPose type="KeyPoses" file="postures/relaxed.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_OPEN"/><constraint name="stance" value="STANDING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/legs_open.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_OPEN"/><constraint name="stance" value="SITTING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/knees_open.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_OPEN"/><constraint name="stance" value="CROUCHING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/knees_open_crouching.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_OPEN"/><constraint name="stance" value="LYING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/legs_open_lying.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_CROSSED"/><constraint name="stance" value="STANDING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/legs_crossed.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_CROSSED"/><constraint name="stance" value="SITTING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/knees_crossed.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_CROSSED"/><constraint name="stance" value="LYING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/ankles_crossed.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="LEGS" value="LEGS_NEUTRAL"/></constraints>
    <RestPose type="ProcAnimation" file="postures/legs_neutral.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="HEAD" value="LEANING_FORWARD"/></constraints>
    <RestPose type="KeyPoses" file="postures/head_forward.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="HEAD" value="LEANING_BACKWARD"/></constraints>
    <RestPose type="KeyPoses" file="postures/head_backward.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="HEAD" value="HEAD_NEUTRAL"/></constraints>
    <RestPose type="KeyPoses" file="postures/head_neutral.xml"/>
  </RestPoseSpec>
</gesturebinding>
