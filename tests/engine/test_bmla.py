"""AsapRealizer's scenarios for its extensions, A1 to A9, A11 and A12, and the rest of BMLA."""

import pytest
from samples import corpus_folder
from stage import GESTURE, SPAN, SmoothStage, Stage, block, ms, speech

from realizer import BmlError

pytestmark = pytest.mark.together

LONG = "This is a rather long story, {s1}and it goes on for quite a few more seconds after that."
TWO_SPEECHES = speech("The first of {s1}two sentences.", "speech1") + speech(
    "The second.", "speech2", 'start="speech1:end"'
)
LONG_AND_NOD = block(speech(LONG, "speech1", 'start="1"') + '<head id="nod1" lexeme="NOD" start="0" end="10"/>')
APPEND, PREPLAN = 'composition="APPEND"', 'bmla:preplan="true"'


def louder(target):
    timing = f'start="{target}:start" end="{target}:end"'
    curve = '<bmla:trajectory type="linear" initialValue="0" targetValue="100"/>'
    what = 'id="pvc1" target="bml1:speech1" paramId="volume"'
    return f"<bmla:parametervaluechange {what} {timing}>{curve}</bmla:parametervaluechange>"


def chunk(first_hand, second_hand):
    first = (
        speech("Here is one part{m}", "speech1", 'start="5"')
        + f'<gesture id="g1" lexeme="BEAT" mode="{first_hand}" stroke="speech1:m"/>'
    )
    second = (
        speech("{m}and here another.", "speech1")
        + f'<gesture id="g1" lexeme="BEAT" mode="{second_hand}" stroke="speech1:m"/>'
    )
    return block(first), block(second, "bml2", 'bmla:chunkAfter="bml1"')


OURS = {
    "parametervaluechange": block(TWO_SPEECHES + louder("speech1")),
    "parametervaluechange/speechandnod": block(TWO_SPEECHES + '<head id="nod1" lexeme="NOD" start="speech1:s1"/>'),
    "parametervaluechange/volumechange": block(louder("bml1:speech1"), "bml2"),
    "activate/testpreplannedspeech1": block(speech("I was ready.", "speech1"), "bml1", PREPLAN),
    "activate/testactivate": block(
        '<head id="nod1" lexeme="SHAKE"/><bmla:activate id="a1" start="nod1:end" target="bml1"/>', "bml2"
    ),
    "preplan/testspeech1": block(speech(LONG, "speech1")),
    "preplan/testspeechinterrupt": block(speech("Oh, sorry.", "speech1"), "bml2", PREPLAN),
    "preplan/testnod": block('<head id="nod1" lexeme="SHAKE"/>', "bml3", 'bmla:interrupt="bml1" bmla:onStart="bml2"'),
    "appendafter/testspeech1": block(speech("Red", "speech1")),
    "appendafter/testspeech2": block(speech("Green", "speech1"), "bml2", APPEND),
    "appendafter/testspeech3": block(speech("And a longer one in blue", "speech1"), "bml3", APPEND),
    "appendafter/testnodappendafter": block(
        '<head id="nod1" lexeme="NOD"/>', "bml4", 'composition="APPEND-AFTER(bml1,bml2)"'
    ),
    "interruptblock/testlongspeechandnod": LONG_AND_NOD,
    "interruptblock/testinterruptbml1": block("", "bml2", 'bmla:interrupt="bml1"'),
    "interrupt/testlongspeechandnod": LONG_AND_NOD,
    "interrupt/testspeechinterrupt": block(
        '<bmla:interrupt id="i1" start="2" target="bml1"/>' + speech("Oh, sorry.", "speech1", 'start="i1:start"'),
        "bml2",
    ),
    "interruptbehavior/testlongspeechandnod": block(
        speech(LONG, "speech1") + '<head id="nod1" lexeme="NOD" start="speech1:s1"/>'
    ),
    "interruptbehavior/testinterruptionspeech": block(speech("Oh, sorry.", "speech1"), "bml3", PREPLAN),
    "interruptbehavior/testspeechinterrupt": block(
        '<bmla:interrupt id="i1" target="bml1" exclude="speech1"/>'
        '<bmla:interrupt id="i2" target="bml1" include="speech1" start="bml1:speech1:s1"/>'
        '<bmla:activate id="a1" target="bml3" start="bml1:speech1:s1"/>',
        "bml2",
    ),
    **dict(zip(("chunking/firstchunk", "chunking/secondchunk"), chunk("LEFT_HAND", "RIGHT_HAND"), strict=True)),
    **dict(
        zip(
            ("chunkingconflictres/firstchunk", "chunkingconflictres/secondchunk"),
            chunk("BOTH_HANDS", "LEFT_HAND"),
            strict=True,
        )
    ),
}


def the_suites(name):
    return (corpus_folder() / f"conformance/bml-1/asap/{name}.xml").read_bytes()


scenario = pytest.mark.parametrize("bml", [OURS.__getitem__, the_suites], ids=["ours", "the suite's"])


@scenario
def test_a1_a_volume_change_spans_a_speech(bml):
    stage = SmoothStage()
    stage.play(bml("parametervaluechange")).assert_clean()
    for name in ("speech1", "speech2", "pvc1"):
        stage.assert_order(f"bml1:{name}", SPAN)
    assert stage.at("bml1:pvc1:end") == ms(stage.at("bml1:speech1:end"))


@scenario
def test_a2_it_may_come_in_another_block(bml):
    stage = SmoothStage()
    stage.play(bml("parametervaluechange/speechandnod"), bml("parametervaluechange/volumechange")).assert_clean()
    stage.assert_order("bml1:nod1", GESTURE)
    for point in SPAN:
        assert stage.at(f"bml2:pvc1:{point}") == ms(stage.at(f"bml1:speech1:{point}"))


@scenario
def test_a3_activate(bml):
    stage = SmoothStage()
    stage.play(bml("activate/testpreplannedspeech1")).play(bml("activate/testactivate")).assert_clean()
    stage.assert_order("bml1:speech1", SPAN)
    stage.assert_order("bml2:nod1", GESTURE)
    assert stage.at("bml1:speech1:start") == ms(stage.at("bml2:nod1:end"))


@scenario
def test_a4_preplan_interrupt_and_on_start(bml):
    stage = SmoothStage()
    stage.play(bml("preplan/testspeech1"), bml("preplan/testspeechinterrupt"), seconds=3).play(bml("preplan/testnod"))
    stage.assert_clean()
    assert sorted(stage.blocks("end")) == ["bml1", "bml2", "bml3"]
    assert (stage.at("bml1:end"), stage.at("bml2:speech1:start")) == ms((3, 3))


@scenario
def test_a5_append_after(bml):
    stage = SmoothStage()
    stage.play(*(bml(f"appendafter/test{name}") for name in ("speech1", "speech2", "speech3", "nodappendafter")))
    stage.assert_clean()
    stage.assert_order("bml4:nod1", GESTURE)
    for late, early in (("bml2", "bml1"), ("bml3", "bml2"), ("bml4", "bml2")):
        assert stage.at(f"{late}:start") == ms(stage.at(f"{early}:end"))


@scenario
def test_a6_a_block_interrupts_on_arrival(bml):
    stage = SmoothStage()
    stage.play(bml("interruptblock/testlongspeechandnod"), seconds=2).play(bml("interruptblock/testinterruptbml1"))
    stage.assert_clean()
    assert (stage.at("bml2:start"), stage.at("bml1:end")) == ms((2, 2))


@scenario
def test_a7_an_interrupt_behavior(bml):
    stage = SmoothStage()
    stage.play(bml("interrupt/testlongspeechandnod"), seconds=0.5).play(bml("interrupt/testspeechinterrupt"))
    stage.assert_clean()
    stage.assert_blocks("bml1", "bml2")
    points = ("bml2:i1:start", "bml1:speech1:end", "bml1:nod1:relax", "bml2:speech1:start")
    assert [stage.at(point) for point in points] == ms([2.5] * 4)


@scenario
def test_a8_and_a9_interrupting_at_a_mark_twice_over(bml):
    stage = SmoothStage()
    names = ("testlongspeechandnod", "testinterruptionspeech", "testspeechinterrupt")
    for _ in range(2):
        stage.ticks.clear()
        stage.play(*(bml(f"interruptbehavior/{name}") for name in names)).assert_clean()
        assert sorted(stage.blocks("end")) == ["bml1", "bml2", "bml3"]
        stage.assert_order("bml3:speech1", SPAN)
        assert stage.at("bml3:start") == ms(stage.at("bml1:speech1:s1"))
        assert stage.points("bml1:nod1") == []
        stage.play(block("", "clear", 'composition="REPLACE"'))


@pytest.mark.parametrize("folder", ["chunking", "chunkingconflictres"])
@scenario
def test_a11_and_a12_chunks(bml, folder):
    stage = SmoothStage()
    stage.play(bml(f"{folder}/firstchunk"), bml(f"{folder}/secondchunk")).assert_clean()
    stage.assert_blocks("bml1", "bml2")
    for name in ("bml1", "bml2"):
        stage.assert_order(f"{name}:g1", GESTURE)
    assert stage.at("bml2:g1:start") == ms(stage.at("bml1:g1:relax"))
    assert (stage.at("bml1:g1:end") == ms(stage.at("bml1:g1:relax"))) == (folder == "chunkingconflictres")
    if folder == "chunkingconflictres":  # The hand goes on from where it is.
        heights = [
            f.position("l_wrist")[1] for f in stage.frames_between(stage.at("bml2:start"), stage.at("bml2:g1:ready"))
        ]
        assert min(heights) > heights[0] - 0.01


def wait(id, seconds, attributes=""):
    return block(f'<wait id="w" duration="{seconds}"/>', id, attributes)


def test_a_block_passes_through_its_states():
    stage = Stage().play(
        wait("first", 1), block('<gesture id="g" lexeme="BEAT"/>', "b", f"{APPEND} {PREPLAN}"), seconds=0.5
    )
    stage.play(block("", "go", 'bmla:onStart="b"'))
    predictions = [m for m in stage.messages("predictionFeedback") if m["id"] == "b"]
    assert [m["status"] for m in predictions] == ["PENDING", "LURKING", "IN_EXEC", "SUBSIDING"]
    assert [m["globalStart"] for m in predictions] == [None, 1, 1, 1]
    assert predictions[0]["behaviors"] == predictions[-1]["behaviors"]
    assert stage.progress("b:end")["status"] == "DONE"


def test_a_block_can_be_put_before_one_that_is_queued():
    stage = Stage().play(
        wait("a", 1), wait("c", 1, APPEND), wait("d", 1, APPEND), wait("b", 2, f'{APPEND} bmla:prependBefore="c"')
    )
    stage.assert_blocks("a", "b", "c", "d")
    assert [stage.at(f"{name}:start") for name in "bcd"] == [1, 3, 4]


@pytest.mark.parametrize("revoked", ["b", "bc", "cb"])
def test_a_queue_closes_up_behind_what_is_revoked(revoked):
    stage = Stage().play(wait("a", 2), *(wait(name, 1, APPEND) for name in "bcd"), seconds=0.5)
    for name in revoked:
        stage.interrupt(name)
    assert stage.play().at("d:start") == 4 - len(revoked)


def test_a_queue_waits_for_what_was_merged_in_meanwhile():
    stage = Stage().play(wait("a", 1), wait("b", 1, APPEND), wait("long", 3), wait("c", 1, APPEND))
    assert [stage.at(f"{name}:start") for name in "bc"] == [1, 3]


def test_or_chunked_before_it():
    stage = Stage().play(
        wait("a", 0.2), wait("c", 1, APPEND), block('<gesture id="g" lexeme="BEAT"/>', "b", 'bmla:chunkBefore="c"')
    )
    assert stage.at("c:start") == stage.at("b:g:relax")


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ('bmla:prependBefore="a"', "'a' has already started"),
        ('bmla:chunkBefore="cc"', "did you mean 'c'"),
        ('bmla:prependBefore="c" bmla:appendAfter="c"', "also waits for that one"),
    ],
)
def test_an_order_that_cannot_be_had_is_refused(attributes, cause):
    stage = Stage().play(wait("a", 1), wait("c", 1, APPEND), seconds=0.1)
    with pytest.raises(BmlError, match=cause):
        stage.perform(wait("b", 1, attributes))
    assert stage.play().at("c:start") == 1


def test_interrupting_all_revokes_what_is_queued_and_spares_what_is_preplanned():
    stage = Stage().play(wait("a", 5), wait("b", 1, APPEND), wait("spare", 1, PREPLAN), seconds=1)
    stage.interrupt()
    stage.play().play(block('<bmla:activate id="go" target="spare"/>', "go"))
    assert [stage.progress(f"{name}:end")["status"] for name in ("a", "b", "spare")] == [
        "INTERRUPTED",
        "REVOKED",
        "DONE",
    ]
    assert "b" not in stage.blocks("start")


def test_speech_that_is_activated_over_other_speech_is_dropped_with_a_warning():
    stage = Stage().play(block(speech(LONG), "a"), block(speech("No."), "b", PREPLAN), seconds=1)
    stage.play(block("", "go", 'bmla:onStart="b"'))
    assert [(warning["id"], warning["dropped"]) for warning in stage.warnings] == [("b:s", "behavior")]
    assert (stage.audio == Stage().play(block(speech(LONG), "a")).audio).all()


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('<bmla:interrupt id="x" target="nobody"/>', "unknown block 'nobody'"),
        ('<bmla:interrupt id="x" target="a" include="ww"/>', "did you mean 'w'"),
        ('<bmla:activate id="x" target="nobody"/>', "unknown block 'nobody'"),
        ('<bmlt:setparameter id="x" target="a:w" parameter="volume" endvalue="1"/>', "unknown parameter 'volume'"),
    ],
)
def test_a_control_behavior_that_finds_nothing_says_so(element, cause):
    stage = Stage().play(wait("a", 1), block(element + '<wait id="w" duration="1"/>', "b"))
    (warning,) = stage.warnings
    assert cause in warning["message"]
    assert (warning["id"], warning["line"]) == ("b:x", 1)


@pytest.mark.parametrize(("composition", "nods_on"), [("mergeandreplace", True), ("removeandreplace", False)])
def test_a_behavior_takes_over_from_the_running_one_of_its_id(composition, nods_on):
    stage = SmoothStage()
    first = '<pointing id="p" target="greensphere" stroke="1" end="9"/><head id="n" lexeme="NOD" start="0" end="4"/>'
    stage.play(block(first), seconds=1.5)
    stage.play(block('<pointing id="p" target="camera" mode="RIGHT_HAND"/>', "bml2", f'scheduling="{composition}"'))
    stage.assert_clean()
    assert stage.at("bml1:p:end") == ms(1.5)
    assert stage.at("bml1:n:end") == ms(4 if nods_on else 1.5)
    heights = [frame.position("r_wrist")[1] for frame in stage.frames_between(1.5, stage.at("bml2:p:stroke"))]
    assert min(heights) > min(heights[0], heights[-1]) - 0.08


def test_a_tight_merge_refers_to_running_behaviors():
    stage = SmoothStage()
    stage.play(
        block(speech(LONG)), block('<head id="n" lexeme="NOD" stroke="s:s1"/>', "bml2", 'scheduling="tight-merge"')
    )
    stage.assert_clean()
    assert stage.at("bml2:n:stroke") == ms(stage.at("bml1:s:s1"))
