<!-- The nearest that we have to SmartBody's animations, named Posture_Limb_Meaning or Character@Posture_Meaning. -->
<gesturebinding version="1">
  <Alias type="gesture" lexeme="ME" names="*_GestureMe *Arm*_Me *@*_Me[LRB0-9]*"/>
  <Alias type="gesture" lexeme="YOU" names="*_GestureYou *Arm*_You *@*_You[LRB0-9]*"/>
  <Alias type="gesture" lexeme="WE"
         names="*_GestureWe *Arm*_We *@*_We[LRB0-9]* *_GestureInclusivity *Arm*_Inclusivity *@*_Inclusivity[LRB0-9]*"/>
  <Alias type="gesture" lexeme="ASK"
         names="*_GestureWhy *Arm*_Why *@*_Why[LRB0-9]* *_GestureWhat *Arm*_What *@*_What[LRB0-9]* *_GestureWhen
                *Arm*_When *@*_When[LRB0-9]* *_GestureQuestion *Arm*_Question *@*_Question[LRB0-9]*"/>
  <Alias type="gesture" lexeme="BEAT" names="*_GestureBeat *Arm*_Beat *@*_Beat[LRB0-9]*"/>
  <Alias type="gesture" lexeme="CHOP"
         names="*_GestureChop *Arm*_Chop *@*_Chop[LRB0-9]* *_GestureObligation *Arm*_Obligation
                *@*_Obligation[LRB0-9]*"/>
  <Alias type="gesture" lexeme="NEGATE" names="*_GestureNegative *Arm*_Negative *@*_Negative[LRB0-9]*"/>
  <Alias type="gesture" lexeme="OFFER" names="*_GestureOffer *Arm*_Offer *@*_Offer[LRB0-9]*"/>
  <Alias type="gesture" lexeme="CONTRAST"
         names="*_GestureContrast *Arm*_Contrast *@*_Contrast[LRB0-9]* *_GestureHowever *Arm*_However
                *@*_However[LRB0-9]*"/>
  <Alias type="gesture" lexeme="SHRUG" names="*_GestureShrug *Arm*_Shrug *@*_Shrug[LRB0-9]*"/>
  <Alias type="gesture" lexeme="WAVE"
         names="*_GestureWave *Arm*_Wave *@*_Wave[LRB0-9]* *_GestureGreet *Arm*_Greet *@*_Greet[LRB0-9]*"/>
  <Alias type="gesture" lexeme="HERE" names="*_GestureHere *Arm*_Here *@*_Here[LRB0-9]*"/>
  <Alias type="gesture" lexeme="PRESENT" names="*_GestureIndicate *Arm*_Indicate *@*_Indicate[LRB0-9]*"/>
  <Alias type="gesture" lexeme="THINKING" names="*_GestureContemplate *Arm*_Contemplate *@*_Contemplate[LRB0-9]*"/>
  <Alias type="gesture" lexeme="FLICK" names="*_GestureSweep *Arm*_Sweep *@*_Sweep[LRB0-9]*"/>
  <Alias type="gesture" lexeme="STOP" names="*_GestureStop *Arm*_Stop *@*_Stop[LRB0-9]*"/>
  <Alias type="gesture" lexeme="NEGATE" names="NEGATION"/>
  <Alias type="gesture" lexeme="CHOP" names="OBLIGATION"/>
  <Alias type="gesture" lexeme="ASK" names="QUESTION"/>
  <Alias type="gesture" lexeme="WE" names="INCLUSIVITY"/>
  <Alias type="gesture" lexeme="SO_SO" names="POSSIBILITY"/>

  <Alias type="head" lexeme="TILT" names="TOSS"/>
  <Alias type="head" lexeme="NOD" names="WIGGLE WAGGLE"/>

  <Alias type="posture" part="ARMS" lexeme="ARMS_NEUTRAL" names="HandsAtSide* *@Idle*"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_CROSSED" names="CrossedArms*"/>
  <Alias type="posture" part="ARMS" lexeme="ARMS_AKIMBO" names="*HandOnHip* HandsOnHip*"/>
</gesturebinding>
