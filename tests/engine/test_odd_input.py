"""Whatever is sent, the answer is a plan with warnings or a `BmlError`, and the body stays whole."""

import random
from pathlib import Path

import pytest
from mutants import mutated_xml, survive

from realizer import Realizer, RealizerError
from realizer.bml.namespaces import BMLT

VALID = b"""<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt"
 xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0" id="b" composition="MERGE">
<speech id="s" start="0"><text>Hi <sync id="m"/>you</text>
 <description priority="1" type="application/ssml+xml"><speak>Hi <mark name="m"/>you</speak></description></speech>
<required><gesture id="g" lexeme="BEAT" mode="LEFT_HAND" stroke="s:m"><bmlt:parameter name="size" value="1"/></gesture>
</required>
<head id="h" lexeme="NOD" repetition="2" amount="0.5" start="0" end="h:start+1"/>
<gaze id="z" target="bluebox" influence="WAIST" offsetAngle="5" ready="0.3" end="2"/>
<pointing id="p" target="camera" start="0" stroke="1"/>
<face id="f" ext:overshoot="0.2" start="0" end="1"><lexeme lexeme="OPEN_LIPS"/><ext:facs au="1" side="LEFT"/></face>
<posture id="o" start="0" end="3"><stance type="SITTING"/><pose part="ARMS" lexeme="ARMS_NEUTRAL"/></posture>
<wait id="w" duration="1" start="g:end"/>
<bmlt:procanimation id="a" start="w:end"><bmlt:parameter name="mirror" value="true"/>
 <ProcAnimation prefDuration="1"><Parameter sid="k" value="1"/><KeyPosition id="top" time="0.5"/>
 <EndEffector target="r_wrist" local="true" translation="0;-0.3;0.3*k" swivel="t"/>
 <Keyframes target="vt6" encoding="euler"><Keyframe time="0" value="0;0;0" local="false"/></Keyframes>
 <Include file="hands/soft"/></ProcAnimation></bmlt:procanimation>
<constraint><before ref="a:top"><sync ref="h:stroke:2"/></before></constraint>
<constraint><synchronize><sync ref="f:start"/><sync ref="bml:start"/></synchronize></constraint>
</bml>"""

TAGS = ["gazeShift", "faceShift", "postureShift", "headDirectionShift", "locomotion", "required", "after", "sync"]
TAGS += ["description", "speech", "{http://hmi.ewi.utwente.nl/bmlt}procanimationgesture"]


def test_the_block_that_is_mutated_is_valid():
    assert Realizer().perform(VALID).warnings == []


@pytest.mark.together
@pytest.mark.parametrize("seed", range(100))
def test_mutated_blocks_give_warnings_and_nothing_worse(seed):
    survive(mutated_xml(VALID, random.Random(seed), TAGS), Realizer(fps=2, physics=seed % 4 == 0))


@pytest.mark.parametrize(
    "opening",
    ['<ProcAnimation prefDuration="1e-320" maxDuration="5">', '<ProcAnimation><KeyPosition id="relax" time="1e-310"/>'],
)
def test_vanishing_times_in_a_unit(opening):
    unit = f'{opening}<Rotation target="r_elbow" rotation="-t;0;0"/></ProcAnimation>'
    gesture = f'<bmlt:procanimationgesture id="a">{unit}</bmlt:procanimationgesture>'
    survive(f'<bml xmlns:bmlt="{BMLT}" id="b">{gesture}</bml>'.encode())


def test_warnings_do_not_grow_with_the_constraint_that_they_quote():
    points = '<sync ref="w:nowhere"/>' * 200
    block = f'<bml id="b"><wait id="w" duration="1"/><constraint><synchronize>{points}</synchronize></constraint></bml>'
    assert max(len(warning.message) for warning in Realizer().perform(block).warnings) < 300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.perform(Path("a.xml")), r"'bml' must be a valid string or a valid bytes, not \w*Path"),
        (lambda r: r.say("Hi", id=1), "'id' must be a valid string, not int"),
        (lambda r: r.run("2"), "'seconds' must be a valid number, not str"),
        (lambda r: r.anticipate("you", [("go", 1)]), "'points' must be an instance of Mapping, not list"),
        (lambda r: r.add_asset("a.wav", "a.wav"), "'data' must be a valid bytes, not str"),
        (lambda r: Realizer({"idle": False}), "'config' must be an instance of Config or"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, message):
    with pytest.raises(RealizerError, match=message):
        call(Realizer())


def test_a_character_with_an_unknown_voice_is_not_added():
    realizer = Realizer()
    realizer.add_character("anna", voice="en-gb")
    with pytest.raises(RealizerError, match="unknown voice 'nobody'"):
        realizer.add_character("bob", voice="nobody")
    with pytest.raises(RealizerError, match="unknown character 'bob'"):
        realizer.skeleton(character="bob")
