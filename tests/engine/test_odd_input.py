"""Whatever is sent, the answer is a plan with warnings or a `BmlError`, and the body stays whole."""

import random
from copy import deepcopy

import numpy as np
import pytest
from lxml import etree

from realizer import BmlError, Realizer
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

ODD = [
    *(
        "",
        " ",
        "0",
        "-1",
        "1",
        "50",
        "1e-9",
        "86400",
        "-86400",
        "1e308",
        "nan",
        "inf",
        "é😀",
        "x" * 600,
        ":",
        "a:b:c:d",
    ),
    *("g", "bml", "start", "stroke", "strokeEnd", "end", "joints", "blending", "postStrokeHoldDuration", "root"),
    *("g:end", "g:start-5", "h:stroke:0", "h:stroke:9", "s:end+1e4", "b:end", "old:n:end", "old:end", "bml:start-1"),
    *("0;0;0", "1/t;0;0", "1e8;1e8;1e8", "quaternion", "l_ankle", "HumanoidRoot", "REPLACE", "APPEND", "BOTH_HANDS"),
]
NAMES = ["start", "ready", "strokeStart", "stroke", "relax", "end", "id", "ref", "name", "mode", "minDuration"]
TAGS = ["gazeShift", "faceShift", "postureShift", "headDirectionShift", "locomotion", "required", "after", "sync"]
TAGS += ["description", "speech", "{http://hmi.ewi.utwente.nl/bmlt}procanimationgesture"]


def mutated(rng):
    root = etree.fromstring(VALID)
    for _ in range(rng.randint(1, 5)):
        element, other = rng.choices(list(root.iter()), k=2)
        match rng.randrange(9):
            case 0 if element is not root:
                element.getparent().remove(element)
            case 1:
                other.append(deepcopy(element))
            case 2:
                element.tag = rng.choice([other.tag, *TAGS])
            case 3 if element.attrib:
                del element.attrib[rng.choice(element.keys())]
            case 4:
                element.set(rng.choice(NAMES), rng.choice(ODD))
            case _:
                element.set(rng.choice(element.keys() or NAMES), rng.choice(ODD))
    data = bytearray(etree.tostring(root))
    if rng.random() < 0.1:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def test_the_block_that_is_mutated_is_valid():
    assert Realizer().perform(VALID).warnings == []


@pytest.mark.parametrize("seeds", [range(n, n + 25) for n in range(0, 100, 25)], ids=str)
def test_mutated_blocks_give_warnings_and_nothing_worse(seeds):
    for seed in seeds:
        survive(mutated(random.Random(seed)))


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


def survive(source):
    realizer = Realizer(fps=2)
    realizer.perform('<bml id="old"><head id="n" lexeme="SHAKE"/></bml>')
    try:
        warnings = realizer.perform(source).warnings
    except BmlError as error:
        warnings = [error]
    for warning in warnings:
        assert 1 <= warning.line <= source.count(b"\n") + 1, source
    for tick in realizer.run(3):
        assert all(np.isfinite(tick.frames["default"].position(joint)).all() for joint in ("l_wrist", "r_wrist")), (
            source
        )
        for message in tick.feedback:
            etree.fromstring(message.to_xml())
