"""The 22 core scenarios of SAIBA's realizer test suite, to a millisecond.

Each runs on blocks written here, and on the suite's own files where those are at hand. Those that the suite has for
draft 1.0 and the Vienna draft run in these too.
"""

import re
from functools import reduce
from itertools import product

import pytest
from samples import corpus_folder
from stage import FACE, GESTURE, HOLD, SPAN, SmoothStage, Stage, block, ms, speech

from realizer import BmlError

LATE = speech("Well now, {syncstart1}what brings you here?", "speech1", 'start="6"')
NOD_TO_NINE = '<head id="nod1" lexeme="NOD" start="speech1:syncstart1" end="9"/>'
GAZE = '<gaze id="gaze1" target="bluebox" influence="NECK" start="1" end="10"/>'
REPLACE = block(id="bml3", attributes='composition="REPLACE"')
OURS = {
    "empty": block(),
    "bmlnoid": '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0"/>',
    "testface": block('<faceLexeme id="face1" lexeme="RAISE_LEFT_BROW"/>'),
    "testbeatgesture": block('<gesture id="g1" lexeme="BEAT"/>'),
    "testspeech": block(speech("Good evening, everyone.", "speech1")),
    "testspeech2": block(LATE),
    "testspeech_nodtimedtosync": block(LATE + NOD_TO_NINE),
    "testspeech_nodtimedtosyncinverseorder": block(NOD_TO_NINE + LATE),
    "testspeechgesturesync2x": block(
        '<gesture id="beat5" lexeme="BEAT"/>'
        + speech("Good.", "speech1", 'start="beat5:stroke"')
        + '<gesture id="beatstop" lexeme="BEAT" start="beat5:end+3"/>'
        + speech("Let us try it once more.", "speech2", 'start="beatstop:end"')
    ),
    "testnodlong": block('<head id="nod1" lexeme="NOD" start="0" end="5"/>'),
    "testgaze": block(GAZE),
    "testgazeoverlap": block(GAZE + GAZE.replace("gaze1", "gaze2")),
    "testpoint": block('<pointing id="point1" target="bluebox" start="1" end="10"/>'),
    "testspeechgestures": block(
        speech("{deicticheart1} Come in, and let me show you around the house.", "welkom")
        + '<gesture id="g1" lexeme="BEAT" mode="RIGHT_HAND" start="welkom:deicticheart1" end="welkom:deicticheart1+2"/>'
        '<gesture id="relaxleft" lexeme="BEAT" start="g1:end+0.5" end="g1:end+2.8"/>'
        '<gesture id="transleft" lexeme="BEAT" start="g1:start-2" end="g1:start"/>'
    ),
    "testshortbeh": block('<head id="nod1" lexeme="NOD" start="0" end="0.00001"/>'),
    "testspeechandnod_synctimed": block(
        speech("Good {s1}evening, everyone.", "speech1") + '<head id="nod1" lexeme="NOD" start="speech1:start"/>'
        '<constraint><synchronize><sync ref="speech1:s1"/><sync ref="10"/></synchronize></constraint>'
    ),
    "testspeechappend": block(speech("And one more thing.", "speech1"), "bml2", 'composition="APPEND"'),
    "appendandreplace/testspeech1": block(speech("First", "speech1")),
    "appendandreplace/testspeech2": block(speech("Second", "speech1"), "bml2", 'composition="APPEND"'),
    "appendandreplace/replace": REPLACE,
    "replace/testlongspeechandnod": block(
        speech("This goes on for a while. " * 4, "speech1", 'start="1"') + '<head id="nod1" lexeme="NOD" end="10"/>'
    ),
    "replace/replace": REPLACE,
    "testgazewaist": block('<gaze id="gaze1" target="bluebox" influence="WAIST" start="1"/>'),
    "testpose": block('<postureShift id="pose1" start="5" end="8"><stance type="SITTING"/></postureShift>'),
    "testgazeshift": block('<gazeShift id="gaze1" target="bluebox" influence="NECK"/>'),
}


TO_DRAFT = {
    r' xmlns\S*"': "",
    r'(?<=composition=")\w+': lambda found: found[0].lower(),
    'lexeme="BEAT"': 'type="BEAT"',
    'mode="RIGHT_HAND"': 'hand="RIGHT"',
    'lexeme="NOD"': 'action="ROTATION" rotation="X"',
    '<faceLexeme (id="face1") [^/]*': r'<face \1 type="FACS" au="1" side="LEFT"',
    "influence=": 'type="AT" modality=',
    "<pointing": '<gesture type="POINT"',
    '<constraint><synchronize><sync (ref="[^"]*")/>': r'<constraint id="c"><synchronize \1>',
}
TO_VIENNA = TO_DRAFT | {
    'rotation="X"': 'type="nod"',
    "><text>": ' type="text/plain">',
    "</text>": "",
    "<sync id": "<tm id",
}
ONLY_IN_1_0 = ("testgazewaist", "testpose", "testgazeshift")
NOT_IN_VIENNA = (*ONLY_IN_1_0, "testspeechandnod_synctimed", "testspeechappend", "appendandreplace/", "replace/")
DIALECTS = {"bml-1": ({}, ()), "draft1": (TO_DRAFT, ONLY_IN_1_0), "viennadraft": (TO_VIENNA, NOT_IN_VIENNA)}
VIENNAS_TIMES = {
    "testnodlong": {"nod1:start": 0, "nod1:end": 10},
    "testspeechgestures": {"transleft:start": 0, "welkom:deicticheart1": 1, "g1:end": 2, "relaxleft:end": 2.8},
}


class Blocks:
    """The scenarios' blocks in one dialect: ours, or the suite's."""

    def __init__(self, dialect, whose):
        self._changes, self._lacking = DIALECTS[dialect]
        self._dialect, self._whose = dialect, whose
        self.is_viennas_own = whose != "ours" and dialect == "viennadraft"
        """Some of those files ask for other times."""

    def __str__(self):
        return f"{self._dialect} {self._whose}"

    def __call__(self, name):
        if name.startswith(self._lacking) or (self.is_viennas_own and name == "testspeechgesturesync2x"):
            pytest.skip("this generation of the suite has no such file")
        if self._whose != "ours":
            return (corpus_folder() / f"conformance/{self._dialect}/core/{name}.xml").read_bytes()
        return reduce(lambda text, change: re.sub(*change, text), self._changes.items(), OURS[name])

    def stage(self):
        """The drafts have the frames of 1.0, so only that needs them all."""
        return SmoothStage() if self._dialect == "bml-1" else Stage(fps=10)


EVERY = [Blocks(*each) for each in product(DIALECTS, ["ours", "the suite's"])]
pytestmark = [pytest.mark.together, pytest.mark.parametrize("bml", EVERY, ids=str)]


@pytest.mark.parametrize(
    ("name", "orders", "times"),
    [
        ("empty", {}, {}),
        ("testface", {"face1": FACE}, {}),
        ("testbeatgesture", {"g1": GESTURE}, {}),
        ("testspeech", {"speech1": SPAN}, {"speech1:start": 0}),
        ("testspeech2", {"speech1": ["start", "syncstart1", "end"]}, {"speech1:start": 6}),
        ("testnodlong", {"nod1": GESTURE}, {"nod1:start": 0, "nod1:end": 5}),
        ("testgaze", {"gaze1": HOLD}, {"gaze1:start": 1, "gaze1:end": 10}),
        ("testpoint", {"point1": GESTURE}, {"point1:start": 1, "point1:end": 10}),
        ("testgazewaist", {"gaze1": HOLD}, {"gaze1:start": 1}),
        ("testpose", {"pose1": SPAN}, {"pose1:start": 5, "pose1:end": 8}),
        ("testgazeshift", {"gaze1": SPAN}, {}),
        ("testshortbeh", {"nod1": GESTURE}, {"nod1:end": 0}),
        (
            "testspeechgestures",
            {"welkom": SPAN, "g1": GESTURE, "relaxleft": GESTURE, "transleft": GESTURE},
            {"transleft:start": 0, "transleft:end": 2, "welkom:deicticheart1": 2, "g1:start": 2, "g1:end": 4}
            | {"relaxleft:start": 4.5, "relaxleft:end": 6.8},
        ),
    ],
)
def test_one_block_has_its_order_and_its_times(bml, name, orders, times):
    stage = bml.stage()
    times = VIENNAS_TIMES.get(name, times) if bml.is_viennas_own else times
    stage.play(bml(name))
    stage.assert_clean()
    stage.assert_blocks("bml1")
    for behavior, points in orders.items():
        stage.assert_order(f"bml1:{behavior}", points)
    assert {point: stage.progress(f"bml1:{point}")["time"] for point in times} == ms(times)


def test_a_block_with_no_id_gives_exactly_one_warning(bml):
    stage = bml.stage()
    with pytest.raises(BmlError):
        stage.perform(bml("bmlnoid"))
    assert [message["type"] for message in stage.play(seconds=0.5).messages()] == ["warningFeedback"]


@pytest.mark.parametrize("name", ["testspeech_nodtimedtosync", "testspeech_nodtimedtosyncinverseorder"])
def test_a_nod_runs_from_a_mark_to_a_time(bml, name):
    stage = bml.stage()
    stage.play(bml(name))
    stage.assert_clean()
    stage.assert_blocks("bml1")
    stage.assert_order("bml1:speech1", ["start", "syncstart1", "end"])
    stage.assert_order("bml1:nod1", GESTURE)
    assert stage.at("bml1:speech1:start") == ms(6)
    assert stage.at("bml1:nod1:start") == ms(stage.at("bml1:speech1:syncstart1"))
    assert bml.is_viennas_own or stage.at("bml1:nod1:end") == ms(9)


def test_speech_and_beats_in_a_chain(bml):
    stage = bml.stage()
    stage.play(bml("testspeechgesturesync2x"))
    stage.assert_clean()
    for behavior, points in {"beat5": GESTURE, "beatstop": GESTURE, "speech1": SPAN, "speech2": SPAN}.items():
        stage.assert_order(f"bml1:{behavior}", points)
    assert stage.at("bml1:speech1:start") == ms(stage.at("bml1:beat5:stroke"))
    assert stage.at("bml1:beatstop:start") == ms(stage.at("bml1:beat5:end") + 3)
    assert stage.at("bml1:speech2:start") == ms(stage.at("bml1:beatstop:end"))
    assert stage.at("bml1:beatstop:end") - stage.at("bml1:beatstop:start") == ms(stage.at("bml1:beat5:end"))


def test_of_two_identical_gazes_one_is_dropped(bml):
    stage = bml.stage()
    stage.play(bml("testgazeoverlap"))
    assert [warning["id"] for warning in stage.warnings] == ["bml1:gaze2"]
    stage.assert_no_duplicates()
    stage.assert_blocks("bml1")
    stage.assert_order("bml1:gaze1", HOLD)
    assert (stage.at("bml1:gaze1:start"), stage.at("bml1:gaze1:end")) == ms((1, 10))
    assert stage.points("bml1:gaze2") == []


def test_synchronize_puts_a_mark_at_a_time(bml):
    stage = bml.stage()
    stage.play(bml("testspeechandnod_synctimed"))
    stage.assert_clean()
    stage.assert_blocks("bml1")
    stage.assert_order("bml1:speech1", ["start", "s1", "end"])
    stage.assert_order("bml1:nod1", GESTURE)
    assert stage.at("bml1:speech1:s1") == ms(10)
    assert stage.at("bml1:speech1:start") < 10 < stage.at("bml1:speech1:end")
    assert stage.at("bml1:nod1:start") == ms(stage.at("bml1:speech1:start"))


def test_append(bml):
    stage = bml.stage()
    stage.play(bml("testspeech"), bml("testspeechappend"))
    stage.assert_clean()
    stage.assert_blocks("bml1", "bml2")
    for name in ("bml1", "bml2"):
        stage.assert_order(f"{name}:speech1", SPAN)
        assert stage.at(f"{name}:end") > stage.at(f"{name}:start")
    assert stage.at("bml2:start") == ms(stage.at("bml1:end"))


def test_ids_can_be_used_again_after_a_replace(bml):
    stage = bml.stage()
    first, second, replace = (bml(f"appendandreplace/{name}") for name in ("testspeech1", "testspeech2", "replace"))
    stage.play(first, second, seconds=3).play(replace).assert_blocks("bml1", "bml2", "bml3")
    stage.play(first, second).assert_blocks("bml1", "bml2", "bml3", "bml1", "bml2")
    assert stage.warnings == []


def test_replace(bml):
    stage = bml.stage()
    stage.play(bml("replace/testlongspeechandnod"), seconds=0.7).play(bml("replace/replace"))
    stage.assert_blocks("bml1", "bml3")
    assert stage.at("bml1:end") == ms(0.7)
    assert stage.progress("bml1:end")["status"] == "INTERRUPTED"
    assert not stage.audio.any()
