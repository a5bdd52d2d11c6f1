<!-- The nearest that we have to the entries of Greta's gestuaries and libraries. -->
<gesturebinding version="1">
  <Alias type="gesture" lexeme="BEAT" names="beat_[GP][eo]s_* Beat[LMP]*[LRB][ft][0-9]"/>
  <Alias type="gesture" lexeme="CHOP" names="chop_[GP][eo]s_* chop2_[GP][eo]s_* certain_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="BEAT_OPEN"
         names="inform_[GP][eo]s_* example_[GP][eo]s_* accept_[GP][eo]s_* agree_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="ASK" names="ask_[GP][eo]s_* question_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="OFFER"
         names="offer_[GP][eo]s_* offerboth_[GP][eo]s_* give_[GP][eo]s_* suggest_[GP][eo]s_* propose_[GP][eo]s_*
                recieve_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="CONDUIT" names="transmit_[GP][eo]s_* object_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="CONTRAST" names="contrast_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="WHOLE" names="whole_[GP][eo]s_* full_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="NEGATE"
         names="deny_[GP][eo]s_* disagree_[GP][eo]s_* refuse_[GP][eo]s_* wipe_[GP][eo]s_* nomore_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="SO_SO" names="maybe_[GP][eo]s_* uncertain_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="PROCESS"
         names="continue_[GP][eo]s_* iteration_[GP][eo]s_* handroll_[GP][eo]s_* wristrole_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="JOIN" names="merging_[GP][eo]s_* link_[GP][eo]s_* attraction_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="SEPARATE" names="separating_[GP][eo]s_* disperse_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="PAST" names="past_[GP][eo]s_* before_[GP][eo]s_* back_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="FUTURE" names="after_[GP][eo]s_* front_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="ME" names="me_[GP][eo]s_* methumb_[GP][eo]s_* self_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="YOU" names="you_[GP][eo]s_* youpoint_[GP][eo]s_* point_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="INSIST" names="index_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="HERE" names="here_[GP][eo]s_* near_[GP][eo]s_* down_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="THERE" names="far_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="UP" names="up_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="PRESENT"
         names="besides_[GP][eo]s_* onmyleft_[GP][eo]s_* left_[GP][eo]s_* right_[GP][eo]s_* Indicate[LRA]*"/>
  <Alias type="gesture" lexeme="BIG" names="large_[GP][eo]s_* big_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="SMALL" names="small_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="BOX" names="square_[GP][eo]s_* container_[GP][eo]s_* interval_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="TALL" names="high_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="LEVEL" names="surface_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="WAVY" names="sshape_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="CALL" names="call_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="WAVE" names="greet_[GP][eo]s_* greetnew_[GP][eo]s_* handwave_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="THUMBS_UP" names="great_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="OK" names="alright_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="STOP" names="stop_[GP][eo]s_* hold_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="SHRUG" names="dontknow_[GP][eo]s_* unknown_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="COUNT_2" names="two_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="COUNT_3" names="three_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="LIST" names="count_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="WAG_FINGER" names="warn_[GP][eo]s_* warning_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="LISTEN" names="hearing_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="THINKING" names="contemplate_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="HAND_ON_HEART" names="belly_[GP][eo]s_*"/>
  <Alias type="gesture" lexeme="RUB_HANDS" names="objectManip TouchHands"/>
  <Alias type="gesture" lexeme="SCRATCH_HEAD" names="Scratch*Lf0*"/>

  <Alias type="head" lexeme="NOD" names="Nod_Small Nod_Middle Nod_Big"/>
  <Alias type="head" lexeme="SHAKE" names="Shake_Small Shake_Middle Shake_Big"/>
  <Alias type="head" lexeme="TURN" names="Aside_Left">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="tilt" value="1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="Aside_Right">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="tilt" value="-1"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="Down_Aside_Left">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="0.7"/>
    <parameterdefault name="tilt" value="0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="Down_Aside_Right">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="0.7"/>
    <parameterdefault name="tilt" value="-0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="Up_Aside_Left">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="-0.7"/>
    <parameterdefault name="tilt" value="0.7"/>
  </Alias>
  <Alias type="head" lexeme="TURN" names="Up_Aside_Right">
    <parameterdefault name="left" value="0"/>
    <parameterdefault name="down" value="-0.7"/>
    <parameterdefault name="tilt" value="-0.7"/>
  </Alias>

  <Alias type="posture" part="ARMS" lexeme="ARMS_CROSSED" names="ArmsCrossed"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_AKIMBO" names="Akimbo"/>
  <Alias type="posture" part="ARMS" lexeme="HANDS_TOGETHER" names="HandsTogether* HandsMiddle* OverDesk OverTable Lap"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_NEUTRAL" names="Along Along_big UnderTable LapToUnderTable"/>
  <Alias type="posture" part="WHOLEBODY" lexeme="LEANING_FORWARD" names="Forward BodyLean"/>
  <Alias type="posture" part="WHOLEBODY" lexeme="LEANING_BACKWARD" names="Backward BodyRecline"/>
  <Alias type="posture" part="WHOLEBODY" lexeme="LEANING_FORWARD" names="Neutral">
    <parameterdefault name="lean" value="0"/>
  </Alias>
</gesturebinding>
