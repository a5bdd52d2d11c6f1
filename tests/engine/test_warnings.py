"""Nothing fails in silence: each fault has its type, line and cause, and costs no more than it must."""

import numpy as np
import pytest

from realizer import BmlError, Realizer

PARSING, SCHEDULE, CREATE = "PARSING_FAILURE", "IMPOSSIBLE_TO_SCHEDULE", "CANNOT_CREATE_BEHAVIOR"
ATTRIBUTE = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
NOD = '<head id="nod" lexeme="NOD" start="1"/>'


def block(*lines, id="b", composition="MERGE"):
    """The first of `lines` is line 2."""
    namespaces = 'xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt"'
    return "\n".join([f'<bml {namespaces} id="{id}" composition="{composition}">', *lines, "</bml>"])


def relation(name, anchor, point):
    return f'<constraint><{name} ref="{anchor}"><sync ref="{point}"/></{name}></constraint>'


def inline(body):
    return f'<bmlt:procanimation id="x"><ProcAnimation>{body}</ProcAnimation></bmlt:procanimation>'


def cases(faults):
    return pytest.mark.parametrize(("fault", "warning", "words"), faults, ids=[fault[0][:60] for fault in faults])


COSTS_A_BEHAVIOR = [
    ('<gesture id="x" lexeme="BAET"/>', CREATE, ["'BAET'", "did you mean 'BEAT'", "WAVE"]),
    ('<head id="x" lexeme="WOBBLE"/>', CREATE, ["'WOBBLE'", "NOD", "SHAKE", "TILT"]),
    ('<faceLexeme id="x" lexeme="GURN"/>', CREATE, ["'GURN'", "RAISE_BROWS"]),
    ('<faceFacs id="x" au="99"/>', CREATE, ["action unit '99'", "12"]),
    ('<posture id="x"><stance type="FLYING"/></posture>', CREATE, ["'FLYING'", "SITTING"]),
    ('<posture id="x"><pose part="TAIL" lexeme="UP"/></posture>', CREATE, ["'TAIL'", "ARMS"]),
    ('<bmlt:procanimation id="x" name="../beat"/>', CREATE, ["'../beat'", "gestures/beat"]),
    (inline('<Rotation target="vt6" rotation="1/0;0;0"/>'), CREATE, ["'1/0'", "division by zero"]),
    (inline('<Rotation target="r_wirst" rotation="0;0;0"/>'), CREATE, ["did you mean 'r_wrist'"]),
    ('<gaze id="x" target="moon"/>', "NO_SUCH_TARGET", ["'moon'", "camera", "bluebox", "greensphere"]),
    ('<pointing id="x" target="moon"/>', "NO_SUCH_TARGET", ["'moon'", "bluebox"]),
    ('<locomotion id="x" target="moon"/>', "NO_SUCH_TARGET", ["moon", "camera"]),
    ('<bmlt:juggle id="x"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED", ["bmlt:juggle", "bmlt:procanimation"]),
    ('<guesture id="x"/>', PARSING, ["did you mean 'gesture'"]),
    ('<gesture id="x"/>', PARSING, ["needs", "'lexeme'"]),
    ('<gesture id="x" lexeme="BEAT" mode="FOOT"/>', PARSING, ["'FOOT'", "LEFT_HAND"]),
    ('<head id="x" lexeme="NOD" amount="lots"/>', PARSING, ["lots", "not a number"]),
    ('<speech id="x"/>', PARSING, ["<text>"]),
    ('<speech id="x"><description priority="1" type="maryxml"/></speech>', PARSING, ["<text>"]),
    ('<wait id="nod" duration="1"/>', PARSING, ["duplicate id 'nod'", "line 2"]),
    ('<wait id="x"/>', SCHEDULE, ["duration or an end"]),
    ('<gesture id="x" lexeme="BEAT" start="3" end="2"/>', SCHEDULE, ["x:start = 3", "x:end = 2"]),
]
COSTS_A_CONSTRAINT = [
    ('<wait id="x" duration="1" start="nod:strok"/>', SCHEDULE, ["'strok'", "did you mean 'stroke'", "relax"]),
    ('<wait id="x" duration="1" start="nods:end"/>', SCHEDULE, ["behavior 'nods'", "did you mean 'nod'"]),
    ('<wait id="x" duration="1" start="gone:nod:end"/>', SCHEDULE, ["block 'gone'"]),
    ('<wait id="x" duration="1" start="soon"/>', PARSING, ["'soon'", "behavior:point"]),
    (relation("before", "0.5", "nod:start"), SCHEDULE, ["nod:start before 0.5", "nod:start = 1", "line 2"]),
    (relation("after", "nod:end+1", "nod:start"), SCHEDULE, ["nod:start after nod:end+1", "'nod'"]),
    (relation("during", "1", "nod:end"), PARSING, ["'during'", "synchronize, before, after"]),
]
COSTS_NOTHING = [
    ('<head id="x" lexeme="TILT" amout="1"/>', ATTRIBUTE, ["'amout'", "did you mean 'amount'", "repetition"]),
    ('<gaze id="x" target="camera" stroke="1"/>', ATTRIBUTE, ["'stroke'", "start, ready, relax, end"]),
    ('<gesture id="x" lexeme="BEAT"><bmlt:parameter name="sise" value="1"/></gesture>', ATTRIBUTE, ["'size'"]),
    ('<speech id="x"><text lang="nl">Hi</text></speech>', ATTRIBUTE, ["<text>", "'lang'"]),
    ('<speech id="x"><text>Hi<sync id="m" time="1"/></text></speech>', ATTRIBUTE, ["'time'", "ref"]),
    ('<constraint><after ref="0"><sync ref="nod:end" offset="1"/></after></constraint>', ATTRIBUTE, ["'offset'"]),
    ('<speech id="x"><text>Hi</text> there</speech>', PARSING, ["'there'", "ignored"]),
    ('<head id="x" lexeme="TILT" amount="3"/>', PARSING, ["from 0 to 1", "1 is used"]),
    ("<constraint/>", PARSING, ["empty", "synchronize"]),
]


def check(reported, warning, words):
    assert (reported.warning, reported.line) == (warning, 3)
    assert [word for word in words if word not in reported.message] == [], reported.message


def performed(fault, warning, words, dropped):
    """The behaviors that reach their end when `fault` stands beside a nod."""
    realizer = Realizer(fps=2)
    receipt = realizer.perform(block(NOD, fault))
    (reported,) = receipt.warnings
    check(reported, warning, words)
    assert reported.dropped == dropped
    assert receipt.prediction.behaviors["nod"]["start"] == 1
    feedback = [message for tick in realizer.run() for message in tick.feedback]
    assert reported in feedback
    return {m.id.split(":")[1] for m in feedback if m.type == "syncPointProgress" and m.id.endswith(":end")}


@cases(COSTS_A_BEHAVIOR)
def test_a_faulty_behavior_is_dropped_alone(fault, warning, words):
    assert performed(fault, warning, words, "behavior") == {"nod"}


@cases(COSTS_A_CONSTRAINT)
def test_a_faulty_constraint_is_dropped_alone(fault, warning, words):
    assert performed(fault, warning, words, "constraint") == ({"nod", "x"} if 'id="x"' in fault else {"nod"})


@cases(COSTS_NOTHING)
def test_a_harmless_fault_is_reported_and_drops_nothing_even_if_required(fault, warning, words):
    ended = performed(f"<required>{fault}</required>", warning, words, None)
    assert ended == ({"nod", "x"} if 'id="x"' in fault else {"nod"})


def refusal(source):
    realizer = Realizer(fps=2)
    with pytest.raises(BmlError) as caught:
        realizer.perform(source)
    (reported,) = [message for tick in realizer.run() for message in tick.feedback]
    error = caught.value
    assert (reported.warning, reported.line, reported.message) == (error.warning, error.line, error.message)
    assert reported.dropped == "block"
    return reported


@cases(COSTS_A_BEHAVIOR + COSTS_A_CONSTRAINT[:4] + COSTS_A_CONSTRAINT[5:])
def test_a_required_fault_refuses_the_block(fault, warning, words):
    check(refusal(block(NOD, f"<required>{fault}</required>")), warning, [*words, "required"])


@cases([case for case in COSTS_A_BEHAVIOR if 'id="x"' in case[0]])
def test_a_block_with_nothing_left_is_refused(fault, warning, words):
    check(refusal(block("", fault)), warning, words)


@cases(
    [
        (block(NOD, '<gaze id="z" target=camera/>'), PARSING, ["not well-formed"]),
        (block(NOD, "<speech><text>Tom & Jerry</text></speech>"), PARSING, ["'&amp;'"]),
        (block(NOD, inline('<Rotation target="vt6" rotation="t<1;0;0"/>')), PARSING, ["'&lt;'"]),
        (block(NOD, "<speech><text></speech>"), PARSING, ["text", "speech"]),
        (block(NOD, '<my:faceFacs id="f" au="1"/>'), PARSING, ["prefix 'my'"]),
        ("\n\n<html/>", PARSING, ["<html>", "<bml"]),
        ("\n\n<bml/>", PARSING, ["'id'"]),
        ("\n\n" + block(NOD, composition="MIX"), PARSING, ["'MIX'", "MERGE, APPEND, REPLACE"]),
    ]
)
def test_an_unreadable_block_is_refused(fault, warning, words):
    check(refusal(fault), warning, words)


def test_what_referred_to_a_dropped_behavior_is_kept_and_told():
    receipt = Realizer().perform(block('<gaze id="z" target="moon"/>', '<head id="h" lexeme="NOD" start="z:end"/>'))
    assert [(w.id, w.line, w.dropped) for w in receipt.warnings] == [("b:z", 2, "behavior"), ("b:h", 3, "constraint")]
    assert "'z' was dropped" in receipt.warnings[1].message
    assert list(receipt.prediction.behaviors) == ["h"]


def test_a_required_constraint_wins_over_one_that_is_not():
    optional, required = relation("after", "5", "h:start"), relation("before", "2", "h:start")
    receipt = Realizer().perform(block('<head id="h" lexeme="NOD"/>', optional, f"<required>{required}</required>"))
    assert [(w.line, w.dropped) for w in receipt.warnings] == [(3, "constraint")]
    assert receipt.prediction.behaviors["h"]["start"] <= 2


def test_a_conflict_names_the_part_and_both_behaviors():
    gesture = '<gesture id="{}" lexeme="WAVE" mode="RIGHT_HAND" stroke="1"/>'
    (reported,) = Realizer().perform(block(gesture.format("one"), gesture.format("two"))).warnings
    check(reported, SCHEDULE, ["'one'", "'two'", "right arm"])


@pytest.mark.parametrize(
    "refused",
    [
        "<bml",
        block(NOD, id="playing"),
        block('<gesture id="x" lexeme="NONE"/>', composition="REPLACE"),
        block('<gesture id="x" lexeme="NONE"/>', id="playing", composition="REPLACE"),
        block(NOD, '<required><wait id="x" start="2" end="1"/></required>', composition="REPLACE"),
    ],
    ids=["broken", "id in use", "empty REPLACE", "REPLACE of the same id", "required REPLACE"],
)
def test_what_was_playing_goes_on(refused):
    disturbed, quiet = Realizer(fps=10), Realizer(fps=10)
    for realizer in (disturbed, quiet):
        realizer.perform(block('<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND"/>', id="playing"))
        realizer.perform(block(NOD, id="queued", composition="APPEND"))
        list(realizer.run(0.5))
    with pytest.raises(BmlError):
        disturbed.perform(refused)

    def rest_of(realizer):
        ticks = list(realizer.run())
        progress = [(m.id, m.global_time) for tick in ticks for m in tick.feedback if m.type.endswith("Progress")]
        return progress, [tick.frames["default"].position("r_wrist") for tick in ticks]

    (progress, wrist), (expected_progress, expected_wrist) = rest_of(disturbed), rest_of(quiet)
    assert progress == expected_progress
    assert progress[-1][0] == "queued:end"
    np.testing.assert_array_equal(wrist, expected_wrist)


def test_behaviors_that_wait_for_each_other_are_told_that_they_have_no_time():
    nod, smile = '<head id="a" lexeme="NOD" start="f:end"/>', '<faceLexeme id="f" lexeme="OPEN_MOUTH" start="a:end"/>'
    receipt = Realizer().perform(block(nod, smile, '<gazeShift id="c" target="camera" start="0" end="0"/>'))
    told = [(w.id, w.line, w.dropped, "no time at all" in w.message) for w in receipt.warnings]
    assert told == [("b:a", 2, None, True), ("b:f", 3, None, True)]


def test_a_declaration_may_follow_blank_lines_and_the_lines_keep_their_numbers():
    (warning,) = (
        Realizer().perform('\n\n  <?xml version="1.0"?>\n' + block('<head id="h" lexeme="NOD" x="1"/>')).warnings
    )
    assert warning.line == 5
