"""What has no end: the draft's postures and gazes, and Elckerlyc's noise and emitters."""

import numpy as np
import pytest
from stage import GESTURE, Stage, block, eye_error, forward, ms

pytestmark = pytest.mark.together

BOX, SPHERE = np.array([1.0, 1.2, 1.5]), np.array([-1.0, 1.7, 1.5])
POSTURE = '<bml id="bml1"><posture id="pose1" stance="standing" shape="open" part="lower"/></bml>'
TORSO = '<bml id="bml1"><torso name="CrossedArms_Motex"/></bml>'


def gaze(target, id="bml1", more=""):
    return f'<bml id="{id}"><gaze id="z" type="AT" modality="NECK" target="{target}" {more}/></bml>'


@pytest.mark.parametrize("source", [POSTURE, TORSO, gaze("bluebox"), "draft1", "viennadraft"], ids=lambda s: s[:25])
def test_saibas_persistence_scenario(source, request):
    if not source.startswith("<"):
        source = (request.getfixturevalue("corpus") / f"conformance/{source}/core/testpersistence.xml").read_bytes()
    stage = Stage(fps=10)
    (name,) = stage.perform(source).prediction.behaviors
    stage.play().play(seconds=6).assert_clean()
    assert stage.points(f"bml1:{name}") == GESTURE[:5]
    assert (stage.blocks("start"), stage.blocks("end")) == (["bml1"], [])
    stage.play('<bml id="bml2" composition="replace"/>').assert_clean()
    stage.assert_order(f"bml1:{name}", GESTURE)
    stage.assert_blocks("bml1", "bml2")
    assert min(message["time"] for message in stage.messages("syncPointProgress")) >= 0


@pytest.mark.parametrize(
    "heir",
    [gaze("greensphere", "bml2"), block('<gazeShift id="z" target="greensphere"/>', "bml2")],
    ids=["draft", "shift"],
)
def test_a_gaze_lasts_until_a_newer_one_replaces_it(heir):
    stage = Stage(fps=30).play(gaze("bluebox"), POSTURE.replace("bml1", "legs"), seconds=5)
    assert eye_error(stage.frames[-1], BOX) < 1
    stage.play(heir, seconds=4).assert_clean()
    assert stage.at("bml1:end") == stage.at("bml2:z:start") == ms(5)
    assert "legs" not in stage.blocks("end")
    assert eye_error(stage.frames[-1], SPHERE) < 1
    # The head goes straight from one to the other.
    assert np.diff([forward(frame, "skullbase")[0] for frame in stage.frames_between(5, 9)]).max() < 1e-3


def test_nothing_is_left_of_a_gaze_that_its_own_block_replaced():
    stage = Stage(fps=10).play(
        '<bml id="bml1"><gaze id="a" type="AT" target="bluebox"/><gaze id="b" target="camera" start="a:stroke+2"/>'
        '<gaze id="c" target="greensphere" start="5" end="7"/></bml>'
    )
    stage.assert_clean()
    assert stage.at("bml1:a:end") == ms(stage.at("bml1:a:ready") + 2)
    assert (stage.at("bml1:b:end"), stage.at("bml1:end")) == ms((5, 7))
    assert stage.frames[-1].rotations == pytest.approx(Stage().step().frames["default"].rotations, abs=1e-6)


def test_what_is_appended_waits_only_until_the_posture_is_reached():
    stage = Stage().play(TORSO, block('<gesture id="g" lexeme="BEAT"/>', "bml2", 'composition="APPEND"'))
    assert stage.at("bml2:start") == ms(stage.at("bml1:torso1:ready"))
    stage.play(POSTURE.replace("bml1", "bml3")).assert_smooth()
    assert stage.blocks("end") == ["bml2", "bml1"]


def test_a_reference_to_its_end_gives_it_one():
    stage = Stage(fps=5).play(gaze("bluebox").replace("</bml>", '<wait id="w" duration="1" start="z:end"/></bml>'))
    stage.assert_blocks("bml1")


def test_noise_turns_a_joint_within_its_amplitude_for_as_long_as_asked():
    values = {"offsetx": 0, "baseamplitudex": 0, "baseamplitudey": 0.4, "basefreqy": 2}
    parameters = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())
    stage = Stage(fps=10).play(
        block(f'<bmlt:noise id="n" joint="skullbase" start="0" end="40">{parameters}</bmlt:noise>')
    )
    stage.assert_clean()
    yaw = np.array([np.arcsin(forward(frame, "skullbase")[0]) for frame in stage.frames])
    assert 0.1 < np.abs(yaw[330:390]).max() < 0.25
    assert np.abs(np.diff(yaw)).max() < 0.12
    assert yaw[-1] == pytest.approx(0, abs=1e-6)


def test_an_emitter_sets_the_pace_of_blinks():
    change = '<bmlt:setparameter id="c" target="e" parameter="avgwaitingtime" endvalue="3" start="4.5"/>'
    stage = Stage(fps=20, idle=True).play(block(f'<bmlt:blinkemitter id="e" avgwaitingtime="1"/>{change}'), seconds=12)
    stage.assert_clean()
    shut = np.array([frame.face["eyeBlinkLeft"] > 0.5 for frame in stage.frames])
    assert stage.times[1:][shut[1:] & ~shut[:-1]] == pytest.approx([1, 2, 3, 4, 5, 8, 11], abs=0.11)


def test_an_emitter_sets_the_pace_of_breath():
    def breaths(body):
        frames = Stage(fps=10, idle=True).play(block(body), seconds=12).frames
        rising = np.diff([frame.rotation("l_sternoclavicular")[2] for frame in frames]) > 0
        return (rising[1:] & ~rising[:-1]).sum()

    assert breaths("") <= 4 < 7 <= breaths('<bmlt:breathingemitter id="e" avgwaitingtime="1.5"/>')
