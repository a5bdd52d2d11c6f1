"""SAIBA's parser can read all our XML feedback, and so can our schema."""

from contextlib import suppress
from functools import cache

import numpy as np
import pytest
import saiba
from lxml import etree
from murml import gesture, keyframes, static
from sounds import audio_file, spoken
from stage import Stage, block, speech

from realizer import BmlError
from realizer.base.files import data_folder
from realizer.bml.feedback import MESSAGES, PredictionFeedback, Status
from realizer.bml.vocabulary import BEHAVIORS
from realizer.client.answers import feedback_from

pytestmark = pytest.mark.together

OURS = 'xmlns:realizer="urn:bml-realizer:1"'
EVERY_KIND = [
    speech("One {m}two three four five six seven.")
    + """<gesture id="g" lexeme="BEAT"><bmlt:parameter name="repetition" value="3"/></gesture>
    <head id="h" lexeme="NOD" repetition="2"/><gaze id="z" target="bluebox"/><faceLexeme id="f" lexeme="SMILE"/>
    <ext:faceFacs id="a" au="12"/><face id="c"><lexeme lexeme="SAD"/></face><wait id="w" duration="1"/>
    <posture id="p"><pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/></posture><realizer:event id="e" message="now"/>
    <bmlt:setparameter id="v" target="f" parameter="intensity" endvalue="1"/><realizer:mood id="md" name="sad"/>
    <bmla:parametervaluechange id="u" target="s" paramId="volume"><bmla:trajectory targetValue="0.5"/>
    </bmla:parametervaluechange>""",
    """<pointing id="p" target="1,&#10;1,1"/><headDirectionShift id="d" target="bluebox"/>
    <faceShift id="f"><lexeme lexeme="SAD"/></faceShift><bmlt:text id="t">One <sync id="m"/>two</bmlt:text>
    <bmlt:audiofile id="a" fileName="a.wav"/><bmlt:facemorph id="m" targetname="jawOpen"/>
    <bmlt:noise id="n" joint="vl5"/><bmlt:blinkemitter id="b"/><bmlt:breathingemitter id="r"/>
    <bmlt:facekeyframe id="k"><FaceInterpolator parts="jawOpen">0 0
    1 1</FaceInterpolator></bmlt:facekeyframe>""",
    gesture(static(at="LocChest")) + gesture(keyframes({1: "(jawOpen 1 50)"}), 'id="f"', "murmlface"),
    """<locomotion id="l" target="0,1"/><gazeShift id="z" target="bluebox"/>
    <bmlt:procanimationgesture id="g" name="beat"/><bmla:activate id="a" target="later"/>
    <bmla:interrupt id="i" target="later" start="0.5"/>""",
    """<postureShift id="p"><stance type="SITTING"/></postureShift><bmlt:controller id="c" name="leftarmhang"/>
    <gaze id="z" target="bluebox" realizer:persistent="true"/><bmlt:procanimation id="a" name="beat"/>
    <bmlt:transition id="t" start="1" end="2"><bmlt:parameter name="joints" value="l_elbow"/></bmlt:transition>
    <bmlt:keyframe id="k"><SkeletonInterpolator encoding="R" parts="vt6">0 1 0 0 0
    1 1 0 0 0</SkeletonInterpolator></bmlt:keyframe>""",
]


@cache
def schema():
    return etree.XMLSchema(file=str(data_folder("bml_schemas") / "feedback.xsd"))


def checked(stage):
    """Its feedback so far."""
    messages = [message for tick in stage.ticks for message in tick.feedback]
    for message in messages:
        schema().assertValid(saiba.check(message.to_xml()))
        assert feedback_from(message.to_dict()).to_xml() == message.to_xml()
    return messages


def predictions(stage):
    return [etree.fromstring(m.to_xml()) for m in checked(stage) if isinstance(m, PredictionFeedback)]


@pytest.mark.parametrize("example", sorted(data_folder("examples").glob("*.xml")), ids=lambda path: path.stem)
def test_the_examples(example):
    stage = Stage(fps=2)
    stage.add_anticipator("user", "turn-end")
    stage.add_anticipator("taps", "tempo-tracker")
    assert predictions(stage.play(example.read_bytes(), seconds=20))


def test_every_kind_of_behavior_and_message():
    messages = []
    for body in EVERY_KIND:
        stage = Stage(fps=5)
        stage.add_asset("a.wav", audio_file(np.zeros(2_400)))
        stage.perform(block('<wait id="w" duration="1"/>', "later", 'bmla:preplan="true"'))
        for faulty in ("<bml", block('<head id="h" lexeme="a&#13;b&lt;"/>', "odd")):
            with suppress(BmlError):
                stage.perform(faulty)
        stage.play(block(body, attributes=OURS), seconds=1.2).interrupt()
        messages += checked(stage.play(seconds=3))
    (stage := Stage(fps=5)).play(seconds=1).hear(spoken("Hello there.").samples, 24_000)
    messages += checked(stage.play())
    kinds = {kind for m in messages if isinstance(m, PredictionFeedback) for kind in m.kinds.values()}
    assert kinds == set(BEHAVIORS)
    assert set(map(type, messages)) == set(MESSAGES)


def test_an_utterance():
    stage = Stage(fps=5)
    stage.say("Hello [wave] there. [AU12] Look [point bluebox] at this, [nod] please!")
    stage.say("And then [smile] this.")
    behaviors = [behavior for root in predictions(stage.play()) for behavior in root]
    assert {"WAVE", "NOD", "SMILE"} <= {behavior.get("lexeme") for behavior in behaviors}


def test_a_prediction_names_what_is_performed_and_keeps_the_later_strokes():
    stage = Stage(fps=5).play(block('<head id="h" lexeme="NOD" repetition="2"/><ext:faceFacs id="a" au="12"/>'))
    _, head, face = predictions(stage)[0]
    assert (head.get("lexeme"), face.get("au")) == ("NOD", "12")
    (sync,) = head.iter("{*}sync")
    assert (sync.get("id"), float(sync.get("ref"))) == ("stroke:2", stage.at("bml1:h:stroke:2"))


def test_a_block_with_no_time_yet_gives_the_earliest_that_it_could_start():
    stage = Stage(fps=5).play(seconds=2)
    stage.play(block('<head id="h" lexeme="NOD"/>', attributes='bmla:preplan="true"'), seconds=1)
    plan = predictions(stage)[-1][0]
    assert (plan.get("globalStart"), plan.get("{urn:bml-realizer:1}provisional")) == ("2", "true")
    assert stage.messages("predictionFeedback")[-1]["globalStart"] is None


def test_a_revoked_block_gives_its_end():
    message = PredictionFeedback(character_id="c", id="b", status=Status.REVOKED, predicted_at=3.0)
    (plan,) = saiba.check(message.to_xml())
    assert (plan.get("globalStart"), plan.get("globalEnd")) == (None, "3")


@pytest.mark.parametrize("character", ["\x00", "\x1b", "\ud83d", "\uffff"], ids=ascii)
def test_text_that_xml_cannot_hold_is_reported_with_spaces(character):
    stage = Stage()
    stage.realizer.say(f"Well [point wob{character}ble] and so on {character} and so forth")
    stage.play(seconds=0.3).realizer.interrupt()
    written = {message.type: message.to_xml() for message in checked(stage.play())}
    assert "wob ble" in written["warningFeedback"]
    assert "on   and" in written["speechCut"]
