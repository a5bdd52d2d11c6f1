<!-- Gestures are written for the right hand, and mirrored when the mode asks for it. -->
<gesturebinding version="1">
  <!-- Beats with a tone of their own -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CHOP"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/chop.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="POUND"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/pound.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="PRECISE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/precise.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="INSIST"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/insist.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FLICK"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/flick.xml"/>
  </MotionUnitSpec>

  <!-- Ideas, handled as things -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="OFFER"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/offer.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CONDUIT"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/conduit.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ASK"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="RAISE_BROWS"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/ask.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CONTRAST"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/contrast.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LIST"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/list.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WHOLE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/whole.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="DISMISS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="CONTEMPT"/>
      <parameterdefault name="faceAmount" value="0.45"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/dismiss.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="NEGATE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/negate.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WEIGH"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/weigh.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="PROCESS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/process.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="JOIN"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/join.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SEPARATE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/separate.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="PAST"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/past.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FUTURE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/future.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SO_SO"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="SKEPTICAL"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/so_so.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CALM_DOWN"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/calm_down.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ESSENCE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/essence.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="AIR_QUOTES"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/air_quotes.xml"/>
  </MotionUnitSpec>

  <!-- Showing who and where -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ME"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/me.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="YOU"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/you.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/we.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="HERE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/here.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="THERE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/there.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="UP"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/up.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="PRESENT"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/present.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="EVERYONE"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/everyone_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="EVERYONE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/everyone.xml"/>
  </MotionUnitSpec>

  <!-- Shapes, sizes and actions -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BIG"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/big.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SMALL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/small.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ROUND"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/round.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ARCH"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/arch_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ARCH"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/arch.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="RISING"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/rising.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FALLING"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/falling.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BOX"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/box.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="TALL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/tall.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LOW"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/low.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LEVEL"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/level_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LEVEL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/level.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="WAVY"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/wavy.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WAVY"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/wavy.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="DRINK"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/drink.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="DRINK"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/drink.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="CALL"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/call.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CALL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/call.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WRITE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/write.xml"/>
  </MotionUnitSpec>

  <!-- Emblems -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WAVE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="postStrokeHoldDuration" value="0.05"/>
      <parameterdefault name="face" value="HAPPY"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="ProcAnimation" file="gestures/wave.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="THUMBS_UP"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="HAPPY"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/thumbs_up.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="THUMBS_DOWN"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="DISGUSTED"/>
      <parameterdefault name="faceAmount" value="0.45"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/thumbs_down.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="STOP"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="DETERMINED"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/stop.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COME_HERE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="SMILE"/>
      <parameterdefault name="faceAmount" value="0.5"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/come_here.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SHRUG"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="CONFUSED"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/shrug.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COUNT_1"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/count_1.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COUNT_2"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/count_2.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COUNT_3"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/count_3.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COUNT_4"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/count_4.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="COUNT_5"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/count_5.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CLAP"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="HAPPY"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/clap.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BOW"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/bow.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="OK"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="SMILE"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/ok.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WAG_FINGER"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="LOWER_BROWS"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/wag_finger.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="HUSH"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults><parameterdefault name="face" value="SHUSH"/></parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/hush.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="HUSH"/></constraints>
    <parameterdefaults><parameterdefault name="face" value="SHUSH"/></parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/hush.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LISTEN"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="INTERESTED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/listen_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="LISTEN"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="INTERESTED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/listen.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="THANKS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="TENDER"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/thanks.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WELCOME"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="HAPPY"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/welcome.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CHEER"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="EXCITED"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/cheer.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="RAISE_HAND"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/raise_hand.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="HANDSHAKE"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="SMILE"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/handshake.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SURRENDER"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="WORRIED"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/surrender.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="TIME_OUT"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/time_out.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="IDEA"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="EXCITED"/>
      <parameterdefault name="faceAmount" value="0.6"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/idea.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BLOW_KISS"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults><parameterdefault name="face" value="KISS"/></parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/blow_kiss_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BLOW_KISS"/></constraints>
    <parameterdefaults><parameterdefault name="face" value="KISS"/></parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/blow_kiss.xml"/>
  </MotionUnitSpec>

  <!-- Touching oneself -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="THINKING"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="THINKING"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/thinking.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="HAND_ON_HEART"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="TENDER"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/hand_on_heart_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="HAND_ON_HEART"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="TENDER"/>
      <parameterdefault name="faceAmount" value="0.8"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/hand_on_heart.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SCRATCH_HEAD"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="CONFUSED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/scratch_head.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="RUB_NECK"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="EMBARRASSED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/rub_neck.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="RUB_NECK"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="EMBARRASSED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/rub_neck.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="RUB_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="SMUG"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/rub_hands.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FACEPALM"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="PAIN"/>
      <parameterdefault name="faceAmount" value="0.5"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/facepalm_both.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FACEPALM"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="PAIN"/>
      <parameterdefault name="faceAmount" value="0.5"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/facepalm.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="YAWN"/></constraints>
    <parameterdefaults><parameterdefault name="face" value="YAWN"/></parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/yawn.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="WIPE_BROW"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="TIRED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/wipe_brow.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="WIPE_BROW"/></constraints>
    <parameterdefaults>
      <parameterdefault name="face" value="TIRED"/>
      <parameterdefault name="faceAmount" value="0.7"/>
    </parameterdefaults>
    <MotionUnit type="KeyPoses" file="gestures/wipe_brow.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture"> <!-- One hand makes it, even if both are asked for. -->
    <constraints><constraint name="lexeme" value="CHECK_WATCH"/><constraint name="mode" value="BOTH_HANDS"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/check_watch.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CHECK_WATCH"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/check_watch.xml"/>
  </MotionUnitSpec>

  <!-- Conducting -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CONDUCT_2"/></constraints>
    <MotionUnit type="ProcAnimation" file="gestures/conduct_2.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CONDUCT_3"/></constraints>
    <MotionUnit type="ProcAnimation" file="gestures/conduct_3.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CONDUCT_4"/></constraints>
    <MotionUnit type="ProcAnimation" file="gestures/conduct_4.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="CUT_OFF"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/cut_off.xml"/>
  </MotionUnitSpec>

  <!-- Exercises -->
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SQUAT"/></constraints>
    <MotionUnit type="ProcAnimation" file="gestures/squat.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ARM_RAISE"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/arm_raise.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="ARM_CIRCLES"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/arm_circles.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="SIDE_BEND"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/side_bend.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="TWIST"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/twist.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="FORWARD_BEND"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/forward_bend.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="BICEPS_CURL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/biceps_curl.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="PUNCH"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/punch.xml"/>
  </MotionUnitSpec>
  <MotionUnitSpec type="gesture">
    <constraints><constraint name="lexeme" value="NECK_ROLL"/></constraints>
    <MotionUnit type="KeyPoses" file="gestures/neck_roll.xml"/>
  </MotionUnitSpec>

  <MotionUnitSpec type="pointing">
    <parameterdefaults><parameterdefault name="postStrokeHoldDuration" value="0.7"/></parameterdefaults>
    <MotionUnit type="ProcAnimation" file="hands/index.xml"/>
  </MotionUnitSpec>
</gesturebinding>
