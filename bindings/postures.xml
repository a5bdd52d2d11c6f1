<!-- A constraint is named "stance", or after the part of a pose. STANDING is also the rest pose. -->
<gesturebinding version="1">
  <RestPoseSpec>
    <constraints><constraint name="stance" value="STANDING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/standing.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="stance" value="SITTING"/></constraints>
    <RestPose type="ProcAnimation" file="postures/sitting.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="ARMS" value="ARMS_NEUTRAL"/></constraints>
    <RestPose type="ProcAnimation" file="postures/arms_neutral.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="LEANING_FORWARD"/></constraints>
    <RestPose type="ProcAnimation" file="postures/leaning.xml"/>
  </RestPoseSpec>
  <RestPoseSpec>
    <constraints><constraint name="WHOLEBODY" value="LEANING_BACKWARD"/></constraints>
    <parameterdefaults><parameterdefault name="lean" value="-0.14"/></parameterdefaults>
    <RestPose type="ProcAnimation" file="postures/leaning.xml"/>
  </RestPoseSpec>
</gesturebinding>
