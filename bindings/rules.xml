<!-- The behaviors that `say` adds to plain words, after BEAT and NVBG. Earlier rules choose first. A gesture must never
     contradict the words, so a rule asks for more than a single word wherever that has other meanings. What is left gets beats. -->
<textbinding version="1">
  <!-- Whether text for an English voice is English: its commonest words, and those of other languages, that are not shared -->
  <Rule name="en" words="the and you your that this with it its it's they their there what which who how why when from not
        are were has have been would could should can't don't i'm i'll i've that's you're she his our about yes if just
        some then these those because thanks please hello very does did but at let's we'll isn't won't people can out up like more good
        new here now know think want need make get many much every only never any than into after before them him"/>
  <Rule name="not_en" words="der die das und ist nicht ich ein eine zu sie wir mit auf für dem den auch sich wie aber nein ja
        het een niet ik dat zijn je ook maar voor naar hebben wij jij er heb
        el la los las que qué de del en es un una por para con se lo su muy pero sí está y yo hay gracias tengo
        le les des est et une pas vous nous il elle du au ce c'est qui dans sur avec mais oui à
        di che non è sono gli della più ho ma grazie não você ela ele um uma os da na em eu é estou obrigado
        och att det är jag inte på og ikke jeg nie jest się że jak tak co jsem ve bir bu ei että yang dan ini itu tidak
        saya ang ng sa și nu az és nem không là và и в не на что это я 的 是 了 不 我 は の を"/>

  <!-- Kinds of words -->
  <Rule name="function" words="a an the this that these those my your his her its our their some any each i you he she it we they
        me him us them who whom whose which what there here am is are was were be been being have has had having do does did
        will would shall should can could may might must i'm i'll i've i'd you're you'll you've you'd he's she's it's it'll
        we're we'll we've we'd they're they'll they've that's there's here's what's let's and or but so if as than then
        because although though while when where whether until since of in on at to for from by with about into onto through
        throughout between among during upon within underneath also just very really therefore however something going"/>
  <Rule name="be" words="is are was were be been am it's that's he's she's they're you're we're i'm looks seems sounds feels"/>
  <Rule name="subject" words="i you he she it we they there that this"/>
  <Rule name="definite" words="the this that these those our your my"/>
  <Rule name="link" words="and but so then well now or because that when if"/>
  <Rule name="degree" words="very really so too quite pretty extremely incredibly surprisingly much far"/>
  <Rule name="not_verb" phrases="don't|doesn't|didn't|isn't|aren't|wasn't|weren't|can't|cannot|couldn't|won't|wouldn't,
        shouldn't|mustn't|haven't|hasn't|hadn't|needn't|ain't"/>
  <Rule name="number" words="one two three four five six seven eight nine ten twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion dozen half"/>
  <Rule name="counted" words="things steps ways options reasons parts kinds types points questions ideas choices rules tips
        stages times people children days weeks months years hours minutes rooms items problems examples cups eggs sons
        daughters brothers sisters friends words places sides groups tickets books colours colors pieces"/>
  <Rule name="period" words="week month year night time summer winter spring autumn weekend century decade monday tuesday
        wednesday thursday friday saturday sunday"/>

  <!-- What keeps a word from being meant as it stands -->
  <Rule name="negation" words="no not never nothing nobody none nowhere neither nor without hardly barely scarcely rarely seldom"
        phrases="@not_verb, far from, anything but, instead of, rather than, less than, opposite, nope|nah,
        dont|doesnt|didnt|isnt|cant|wont|wasnt, lack|lacks|lacked|unlikely|impossible|false|untrue|myth|deny|denied|doubt"/>
  <Rule name="supposed" phrases="if|unless|whether|suppose|imagine|wish|wished|pretend|pretended|thought|expected|supposed|claims"/>
  <Rule name="quoted" phrases="&quot;|“|”|«|», said|says|asked|replied|shouted|whispered|word|phrase"/>
  <Rule name="unmeant" phrases="@negation, @supposed, @quoted, ?"/>
  <Rule name="trouble" words="sorry sadly unfortunately afraid died dead death dying funeral loss lost killed cancer pain hurt
        terrible awful horrible tragic tragedy sad wrong fault blame failed failure accident worse worst bad angry hate
        crash broke broken ruined emergency"/>
  <Rule name="hindered" words="stop stops stopped prevent prevents avoid avoids reduce reduces slow slows slowed limit limits
        fail fails failed refuse refused against end ended keep keeps little less"/>

  <!-- Idioms with a behavior of their own -->
  <Rule name="reassuring" phrases="^ no *problem|worries|trouble $, ^ no *problem|trouble at all, ^ not a *problem,
        ^ you're *welcome $, ^ you're very|most *welcome $, ^ you are *welcome $, ^ my *pleasure"/>
  <Rule name="unknowing" phrases="i don't *know $, i do not *know $, i really|just|honestly don't *know,
        i don't *know what|why|where|who|when|whether|if|which|yet, i don't *know how many|much|long|it|they,
        i have no *idea|clue, ^ no *idea|clue, ^ who *knows,
        i'm not *sure|certain, i am not *sure|certain, i'm not quite|entirely|really|completely|totally *sure|certain,
        ^ not *sure, hard to *say|tell, nobody|one *knows|knew what|why|where|who|whose|how|whether, ^ nobody *knows|knew $"/>
  <Rule name="calming" phrases="^ don't *worry|panic, ^|please|but|so|and do not *worry|panic, please|but|so|and don't *worry|panic,
        ^|please *calm|slow down, ^ *take it easy, ^|please *take your time, ^ no *rush|hurry, no need to *worry|panic|rush|hurry,
        ^|just *relax $, nothing to *worry about"/>
  <Rule language="en" tag="smile" phrases="@reassuring" unless="@trouble, ?" amount="0.5" room="0.4 0.8"/>
  <Rule language="en" tag="nod" idiom="true" phrases="@reassuring" unless="?, @quoted" amount="0.3" room="0.4 0.5"/>
  <Rule language="en" tag="shrug" idiom="true" phrases="@unknowing" unless="@quoted, @trouble" room="0.5 1.1" late="0.7" again="12"/>
  <Rule language="en" tag="calm_down" idiom="true" phrases="@calming" unless="@quoted, ?" room="0.5 1" late="0.7" again="15"/>
  <Rule language="en" tag="dismiss" idiom="true" room="0.5 0.4" late="0.6" again="15" unless="?, @supposed, @quoted"
        phrases="^ never *mind, it|that doesn't *matter, it|that does not *matter, ^ *forget it|that $, ^ *forget about it|that,
        no big *deal, not a big *deal"/>
  <Rule language="en" tag="nod" idiom="true" amount="0.35" room="0.4 0.5" unless="?, @quoted"
        phrases="couldn't *agree more, ^ no *doubt, ^ without a *doubt, ^ not *bad $, ^ not *bad at all, ^ no *wonder"/>
  <Rule language="en" tag="so_so" idiom="true" phrases="more or less" room="0.45 0.9" again="15"/>
  <Rule language="en" tag="contrast" idiom="true" phrases="on the *one hand, on *one hand, on the *other hand"
        room="0.55 1.1" late="0.6" again="6"/>
  <Rule language="en" tag="process" idiom="true" room="0.5 1.1" late="0.4" again="15" unless="@negation, @hindered"
        phrases="and *so on $, and *so forth, *over and over, *again and again, *on and on, *step by step, *little by little"/>

  <!-- Idioms whose words mean nothing by themselves -->
  <Rule language="en" idiom="true" phrases="no problem|problems|worries|wonder|doubt|matter|sooner|less|fewer|kidding|offense|offence,
        not only|just|merely|least|bad|unlike|uncommon|unusual|unlikely|impossible|wrong|surprisingly, not so|too|half|that|a bad,
        not to mention, not for nothing, why not, or not, if not, than not, or no, nothing but|short|less|beats, none other,
        second to none, now or never, than never, never been|felt|looked better|happier|easier, never fails, never know,
        @not_verb wait $, @not_verb wait to|for|until, @not_verb help but, @not_verb help _ $, @not_verb but,
        @not_verb hesitate|forget|miss|mind|believe|resist|stop|hurt|disagree|bad|only|just|beat|recommend,
        @not_verb thank|stress|praise|get _ enough, @not_verb get enough, @not_verb go wrong, @not_verb be happier|better|easier|prouder,
        do not hesitate|forget|miss, ^ @not_verb @subject, @link|why @not_verb @subject, never forget|stop,
        no one can|could deny, nobody can|could deny, no denying, nothing is impossible, impossible not, not that, @not_verb know about you,
        @not_verb know how to thank, @not_verb deny"/>
  <Rule language="en" idiom="true" phrases="you know|see $, ^ mind you, bless you, i mean, oh my, my god|goodness|gosh,
        excuse me, as you know, if you like|will, all right, at|after|above all, all of a sudden, all but|along|set|ears|in,
        all the same|best|more, first of all, in all, that's|is all $, for all i|we, on the whole $, a whole lot|new,
        anything|everything|everyone|everybody but, but also, last but, every now|so|other|once, thanks to, no thanks"/>
  <Rule language="en" idiom="true" phrases="no small|big, big heart|deal|brother|sister|time|day|fan|bang|apple|ben|data|mouth|shot|if, by and large,
        at large, as big|small|large|tiny, small fortune|talk|print|hours|wonder|world, a little, so far|long|that|what, or so, even so, too bad, just as|like,
        doubled over|up|back|as, kind of you|him|her|them, his|her|their|my|your|our|its|military might, you may have a|an|one|some,
        @be used to, the later, @be all over $|now,
        rise and, rising|falling and|or, give|gives|gave rise, sooner or later, as soon as, no time, @number @number,
        @number third|thirds|quarters|fifths|tenths,        @number and|or|to|point|by|in|times @number, @number and a half, @number out of, one of, at|number|chapter|page|than|under|over|minus @number,
        at first, the second|first $, together with, pull _ together, get _ act together, may i|we"/>

  <!-- Targets. A name with no article, or with "a", may be any such thing, or a verb. -->
  <Rule name="untargeted" words="camera user viewer listener audience default me you self"
        phrases="the _ of opportunity|time|life, on the house, under the table $|weather, off the table|wall, the box office,
        outside the box, foot in the door, hit the road|roof|wall, out the window, by the book, across the board,
        in the picture, the big picture, on the ball, around|against the clock, turn|turned the corner, on the fence,
        the _ tennis|shopping|time, bring|brings|brought _ to the table"/>
  <Rule name="targeted" phrases="@definite *@target, @proper_target"/>
  <Rule language="en" aim="point" phrases="@targeted" except="@untargeted" room="0.6 0.6" late="0.6" again="10"/>
  <Rule language="en" aim="look" phrases="@targeted" except="@untargeted" room="0.5 1.8" again="10"/>

  <!-- Greetings, thanks and regret -->
  <Rule name="greeting" phrases="^|oh|well *hello|hi|goodbye|bye|howdy $, ^ *hello|hi|goodbye there|everyone|everybody|again|all|and,
        ^ *hello|hi _ $, ^ *hey there|everyone, ^ *good morning|afternoon|evening $, ^ *good morning|afternoon|evening _ $,
        ^ *bye for now, ^ *see you soon|later|tomorrow|next"/>
  <Rule name="thanking" phrases="^|and|so|oh *thank you, ^|and|so|oh|many *thanks, i *appreciate it|that|your,
        i really *appreciate, i'm|am *grateful, i'm|am so|very *grateful"/>
  <Rule name="welcoming" phrases="^|and *welcome $, ^|and *welcome to|back|home|aboard|everyone"/>
  <Rule name="praising" phrases="^ *well done $, ^ *good|great|nice|excellent job|work $, ^ *congratulations"/>
  <Rule name="glad" phrases="^ *great|wonderful|excellent|perfect|fantastic|awesome|lovely|brilliant $,
        that's|sounds *great|wonderful|excellent|fantastic|lovely|brilliant $, that's|sounds *great|wonderful|good news,
        ^|i'm|i'd *glad|happy|delighted to, ^|it's *nice|good|great|lovely to meet|see|hear, i *love"/>
  <Rule language="en" tag="smile" phrases="@greeting, @thanking, @welcoming, @praising, @glad" unless="@unmeant, @trouble"
        amount="0.5" room="0.4 0.8"/>
  <Rule language="en" tag="nod" phrases="@thanking, @praising" unless="@unmeant" amount="0.35" room="0.4 0.5"/>
  <Rule language="en" tag="wave" idiom="true" phrases="@greeting" unless="@unmeant" room="0.7 1.1" late="1" again="20"/>
  <Rule language="en" tag="welcome" phrases="@welcoming" unless="@unmeant" room="0.7 0.5" late="1" again="30"/>
  <Rule language="en" tag="thumbs_up" phrases="@praising" unless="@unmeant, @trouble" room="0.45 0.6" late="0.9" again="30"/>
  <Rule language="en" tag="hand_on_heart" idiom="true" unless="@unmeant" room="0.5 0.7" late="0.9" again="20"
        phrases="@thanking, i'm|am so|very|really|truly|terribly *sorry, i'm|am *sorry for|to|about, i *apologize|apologise"/>
  <Rule language="en" tag="oblique_brows" phrases="^|i'm|am|so|very|really|truly *sorry, ^ unfortunately|sadly" unless="@unmeant"
        amount="0.6" room="0.4 0.8"/>

  <!-- Affirmation and negation. "Yeah", "right" and "okay" get no nod, since they also lead into a refusal -->
  <Rule language="en" tag="nod" amount="0.4" room="0.4 0.5" unless="@unmeant, left|wrong|turn"
        phrases="^|oh|ah *yes|yep, ^ *sure|exactly|absolutely|certainly|definitely|indeed|correct|agreed|true $,
        ^ *good|great|perfect|excellent|wonderful $, ^ *of course, ^ *sure thing, i *agree, i completely|totally|fully *agree,
        that's|you're *right|correct|true $, that's|you're absolutely|exactly|quite *right|correct, that|you is|are *right|correct|true $,
        answer is *yes, that *works $, that makes *sense, ^ *sounds good|great, ^ i *see $, ^ i *understand $"/>
  <Rule language="en" tag="shake" amount="0.35" room="0.4 0.6" unless="?, @quoted, yes|yeah" phrases="^|oh *no|nope $"/>
  <Rule language="en" tag="shake" amount="0.28" room="0.4 0.6" again="3" unless="?, if|unless|whether|yes|yeah, @quoted"
        phrases="@not_verb, not|never|nothing|nobody|none|nowhere|neither|impossible, no _, i *disagree"/>
  <Rule language="en" tag="negate" room="0.85 0.35" late="0.5" again="25" unless="?, if|unless|whether|yes|yeah, @quoted"
        phrases="never|nothing|impossible, no way|chance, *none|nobody at all, absolutely|definitely|certainly *not,
        *not allowed|possible|true|permitted, must *not, under *no circumstances"/>

  <!-- Counting and lists -->
  <Rule language="en" tag="count_1" room="0.6 0.4" late="0.7" again="15" unless="@negation, @trouble"
        phrases="^ *first|firstly $, the *first thing|step|reason|rule|option|point, step *one, just|only *one _, *one more _"/>
  <Rule language="en" tag="count_2" room="0.6 0.4" late="0.7" again="15" unless="@negation, @trouble"
        phrases="^|and *second|secondly $, the *second thing|step|reason|rule|option|point, step *two, *two|2 @counted, *two _ @counted,
        these|those|are|have|see *two _"/>
  <Rule language="en" tag="count_3" room="0.6 0.4" late="0.7" again="15" unless="@negation, @trouble"
        phrases="^|and *third|thirdly $, the *third thing|step|reason|rule|option|point, step *three, *three|3 @counted, *three _ @counted,
        these|those|are|have|see *three _"/>
  <Rule language="en" tag="count_4" room="0.6 0.4" late="0.5" again="15" unless="@negation, @trouble"
        phrases="^|and *fourth $, step *four, *four|4 @counted, *four _ @counted"/>
  <Rule language="en" tag="count_5" room="0.6 0.4" late="0.5" again="15" unless="@negation, @trouble"
        phrases="^|and *fifth $, step *five, *five|5 @counted, *five _ @counted"/>
  <Rule language="en" tag="list" room="0.55 1.4" late="0.6" again="20" unless="@negation"
        phrases="such as *_, as *follows, the *following $, the *following @counted, *several @counted, a *list of,
        includes|including *_, a *few things|steps|options|ways|reasons|tips, ^ _ and _ $"
        except="@function, yes|back|now|again|more|up|over|slowly|little|ladies|round|sick|safe"/>

  <!-- Size and amount. A clause that has both sizes shows neither -->
  <Rule name="large" words="huge enormous gigantic massive vast immense giant big bigger biggest large larger largest great major"/>
  <Rule name="little" words="tiny minuscule microscopic small smaller smallest narrow slightly minor"/>
  <Rule language="en" tag="big" room="0.65 0.4" late="0.3" again="25" unless="@negation, @supposed, @little, little|less"
        phrases="huge|enormous|gigantic|massive|vast|immense|giant|big|bigger|biggest|largest, @degree|@be *large|larger|wide"/>
  <Rule language="en" tag="small" room="0.55 0.35" late="0.3" again="25" unless="@negation, @supposed, @large"
        phrases="tiny|minuscule|microscopic|small|smaller|smallest|narrow|slightly, a *pinch of"/>
  <Rule language="en" tag="rising" room="0.95 0.4" late="0.3" again="20" unless="@negation, @supposed, @hindered, down|fall|fell|drop"
        phrases="rising|risen|soared|soaring|doubled|tripled, *rose|grew|increased|rise|rises|growing sharply|steadily|rapidly|quickly|fast,
        climb|climbs|climbed *higher, *higher and higher"/>
  <Rule language="en" tag="beat_lift" room="0.5 0.27" again="3" unless="@negation, @supposed, @hindered, down|fall|fell|drop"
        phrases="increase|increases|increased|increasing, *rose|grew by|to, go|goes|going|went|gone *up"/>
  <Rule language="en" tag="falling" room="0.9 0.4" late="0.3" again="20" unless="@negation, @supposed, @hindered, up|rise|rose|increase"
        phrases="decrease|decreases|decreased|decreasing|plummeted|declining, *fell|dropped|drops|falls|fallen sharply|steadily|below,
        prices|sales|costs|temperature|temperatures|rates|numbers *fell|dropped|drop|drops|fall|falls, go|goes|going|went|gone *down $"/>

  <!-- Inclusion -->
  <Rule language="en" tag="whole" room="1 0.4" late="0.4" again="15" unless="@negation, only|except|few"
        phrases="@definite *whole|entire, everything|everywhere|everyone|everybody, *all of|over|around, *all kinds|sorts"/>
  <Rule language="en" tag="join" room="0.7 0.4" late="0.3" again="15" unless="@negation, @hindered, apart|separate|separately"
        phrases="together|combine|combines|combined|merge|merges|merged"/>
  <Rule language="en" tag="separate" room="0.95 0.4" late="0.3" again="20" unless="@negation, @hindered, together"
        phrases="separate|separately|separates|separated|divided, *split into|up|it|them"/>

  <!-- Contrast and uncertainty -->
  <Rule language="en" tag="contrast" room="0.55 1" late="0.7" again="30"
        phrases="^ *however|otherwise|instead, whereas|although|nevertheless|nonetheless, *but _ _ _, *instead of, *rather than, ^ *unlike, in|by *contrast,
        *difference between, versus, *either _ or, ^ *or is|do|would|should|are"/>
  <Rule name="unsure" phrases="maybe|perhaps|possibly, it|that *depends, *depending on, *might _, *may be|have|need, i *guess|suppose|wonder"/>
  <Rule language="en" tag="weigh" phrases="@unsure" room="0.5 1.1" late="0.8" again="12" unless="@trouble, definitely|certainly"/>
  <Rule language="en" tag="so_so" phrases="roughly|approximately, @be *sort|kind of" room="0.45 0.9" late="0.3" again="20" unless="@negation"/>
  <Rule language="en" tag="tilt" amount="0.3" room="0.5 0.7" again="5"
        phrases="@unsure, @unknowing, ^ *but|however|although, probably, ^ *hmm|um|well $, ^ *or _"/>

  <!-- Questions -->
  <Rule tag="ask" ending="?？؟" room="0.55 0.25" late="0.3" again="30"/>
  <Rule tags="beat_open beat_lift" ending="?？؟" room="0.5 0.35" again="3"/>
  <Rule tag="raise_brows" amount="0.35" ending="?？؟" room="0.4 0.6"/>

  <!-- Time -->
  <Rule language="en" tag="past" room="0.55 0.5" late="0.6" again="20" unless="@negation, tomorrow|next|will|future"
        phrases="ago|yesterday, ^|_ *last @period $, ^ *last @period, in the *past $, *back then, ^ *back in, *centuries|decades before|earlier, *originally|previously|formerly, *once upon, *used to be"/>
  <Rule language="en" tag="future" room="0.7 0.4" late="0.7" again="15" unless="@negation, yesterday|ago|past"
        phrases="tomorrow|later|soon|eventually|someday|afterwards, *next @period, the *future, *from now on, ^ *after that"/>
  <Rule language="en" tag="here" room="0.5 0.4" late="0.6" again="20" unless="@negation, @quoted"
        phrases="right *now|here, at the *moment $, ^ *today, *here and now"/>

  <!-- Stress that has words of its own -->
  <Rule language="en" tag="insist" room="0.6 0.4" late="0.5" again="20" unless="@negation, ?, sorry"
        phrases="you|we *must _, @be|@degree|most *important|essential|crucial|vital, ^|please|and|but *remember, make *sure, be *careful"
        except="must be|have|feel"/>
  <Rule language="en" tag="precise" room="0.5 0.4" again="15" unless="@negation, roughly|about|approximately"
        phrases="*exactly|precisely _, exact|precise|specific|specifically"/>
  <Rule language="en" tag="chop" room="0.5 0.3" again="25" unless="@negation, @unsure, sorry"
        phrases="very|extremely|incredibly|absolutely|completely|totally|entirely|really *_, always|definitely|immediately|significantly|dramatically|best|worst,
       
        @be *so|too _" except="@function"/>
  <Rule language="en" tag="raise_brows" amount="0.32" room="0.4 0.6" unless="@trouble, @negation"
        phrases="very|really|extremely|incredibly|amazing|incredible|surprisingly|suddenly|huge|enormous, ^ *wow|oh|but|however|actually"/>
  <Rule tag="raise_brows" amount="0.38" emphasized="true" room="0.3 0.5"/>
  <Rule tag="raise_brows" amount="0.3" ending="!！" room="0.4 0.6"/>

  <!-- I and you -->
  <Rule language="en" tag="me" phrases="i|me|my|mine|myself" emphasized="true" room="0.5 0.4" late="0.4"/>
  <Rule language="en" tag="you" phrases="you|your|yours|yourself" emphasized="true" room="0.5 0.4" late="0.4"/>
  <Rule tags="chop beat beat_down" emphasized="true" room="0.4 0.3" again="1.5"/>
  <Rule tag="beat" emphasized="true" room="0.4 0.3"/>
  <Rule language="en" tag="we" room="0.9 0.4" late="0.6" again="20" unless="@negation, @quoted"
        phrases="let's, *let us see|look|try|begin|start, *we can|could|should|all|both, *we are going, both|all of *us, *you and i|me"/>
  <Rule language="en" tag="me" room="0.5 0.3" late="0.25" again="20" unless="@quoted"
        phrases="^|@link *i _, i'm|i'll|i've|i'd|myself|personally, *my _, for|to|with *me"/>
  <Rule language="en" tag="you" room="0.5 0.4" late="0.25" again="20" unless="@quoted, @trouble, @negation"
        phrases="up to *you, about|and *you ?, *your turn|choice|decision|own, yourself|yours, ^|do|can|did|are|have *you _"/>
  <Rule language="en" tag="offer" room="0.55 0.25" late="0.3" again="25" unless="@quoted, @trouble, @negation"
        phrases="you|your|you'll|you're|you've|you'd, ^ *here's, ^ *here is|are, for *example|instance, ^ *please _"/>

  <!-- Mild gestures, which add little to a beat -->
  <Rule language="en" tag="beat_wide" room="0.5 0.27" again="8" unless="@negation, only|few|little"
        phrases="all|every|many|lots|plenty|large|wide|broad, a *lot"/>
  <Rule language="en" tag="conduit" room="0.55 0.25" late="0.4" again="20" unless="@negation"
        phrases="means|because|therefore|basically|essentially, that's|is *why|how, the *idea|point|reason, in *other words, ^ *so _"/>
  <Rule language="en" tag="flick" room="0.45 0.25" late="0.4" again="30" unless="@trouble"
        phrases="^ *anyway|besides|also|meanwhile, by the *way $, usually|sometimes|simply, ^|and *then, ^ *now $, ^ and|or *_ $"/>
  <Rule tags="conduit offer" ending=":：" room="0.55 0.25" again="20"/>

  <!-- Beats: on new words that have content, then on old ones; in other languages, on the longest. Brows now and then -->
  <Rule language="en" new="true" except="@function" letters="3" room="0.36 0.2" again="4"
        tags="beat beat_open beat_close beat_forward beat_side beat_close beat beat_roll beat_down beat_forward beat_lift"/>
  <Rule language="en" except="@function" room="0.42 0.2" again="4" tags="beat_close beat_forward beat_open beat beat_close beat_side"/>
  <Rule letters="4" except="@function" room="0.36 0.2" again="4"
        tags="beat beat_open beat_close beat_forward beat_side beat_wide beat_close beat beat_roll beat_down beat_lift beat_forward"/>
  <Rule letters="2" except="@function" room="0.42 0.2" again="4" tags="beat_close beat_forward beat_open beat beat_close beat_side"/>
  <Rule tag="raise_brows" amount="0.3" new="true" letters="6" except="@function" unless="@trouble" room="0.4 0.6" again="6"/>
</textbinding>
