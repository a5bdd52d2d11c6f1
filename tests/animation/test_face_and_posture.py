import numpy as np
import pytest
from stage import Stage, block

from realizer import Realizer

pytestmark = pytest.mark.together

CORE_LEXEMES = {
    "OBLIQUE_BROWS": "browInnerUp",
    "OPEN_MOUTH": "jawOpen",
    "OPEN_LIPS": "mouthLowerDownLeft",
    "WIDEN_EYES": "eyeWideLeft",
    "CLOSE_EYES": "eyeBlinkRight",
    "RAISE_BROWS": "browOuterUpLeft",
    "LOWER_BROWS": "browDownRight",
    "RAISE_MOUTH_CORNERS": "mouthSmileLeft",
    "LOWER_MOUTH_CORNERS": "mouthFrownRight",
}
ONE_SIDED = {
    "RAISE_{}_BROW": "browOuterUp",
    "LOWER_{}_BROW": "browDown",
    "RAISE_{}_MOUTH_CORNER": "mouthSmile",
    "LOWER_{}_MOUTH_CORNER": "mouthFrown",
}
SITTING = '<stance type="SITTING"/>'


def face_at(body, time=1.0):
    return Stage().play(block(body), seconds=time).frames[-1].face


@pytest.mark.parametrize(("lexeme", "shape"), CORE_LEXEMES.items())
def test_a_lexeme_is_full_from_its_peak_to_its_relax_and_then_gone(lexeme, shape):
    stage = Stage().play(block(f'<faceLexeme id="f" lexeme="{lexeme}" amount="1" attackPeak="0.5" relax="1"/>'))
    held = [frame.face[shape] for frame in stage.frames_between(0.5, 1)]
    assert min(held) == max(held) >= 0.5
    assert not any(stage.frames[-1].face.values())


@pytest.mark.parametrize(("lexeme", "shape"), ONE_SIDED.items())
@pytest.mark.parametrize(("side", "other"), [("Left", "Right"), ("Right", "Left")])
def test_a_one_sided_lexeme_leaves_the_other_side(lexeme, shape, side, other):
    face = face_at(f'<faceLexeme id="f" lexeme="{lexeme.format(side.upper())}" amount="0.7"/>')
    assert (face[shape + side], face[shape + other]) == pytest.approx((0.7, 0))


def test_every_action_unit_shows_on_either_side():
    for unit in Realizer().lexicon()["actionUnits"]:
        for side in ("LEFT", "RIGHT"):
            assert any(face_at(f'<ext:faceFacs id="f" au="{unit["name"]}" side="{side}"/>', 0.2).values())


def test_a_face_has_parts_and_faces_add_up_to_at_most_one():
    parts = '<lexeme lexeme="LOWER_BROWS" amount="0.5"/><ext:facs au="12" side="LEFT" amount="1"/>'
    face = face_at(f'<face id="f" amount="0.8">{parts}</face><ext:faceFacs id="g" au="12" amount="0.6"/>')
    assert [face[shape] for shape in ("browDownLeft", "mouthSmileLeft", "mouthSmileRight")] == pytest.approx(
        [0.4, 1, 0.6]
    )


def test_an_overshoot_peaks_above_the_level_that_is_held():
    body = '<faceLexeme id="f" lexeme="WIDEN_EYES" amount="0.5" ext:overshoot="0.4" attackPeak="0.3" relax="2"/>'
    assert (face_at(body, 0.3)["eyeWideLeft"], face_at(body, 1.5)["eyeWideLeft"]) == pytest.approx((0.7, 0.5))


def test_a_face_shift_stays_until_the_next():
    stage = Stage().play(block('<faceShift id="f"><lexeme lexeme="LOWER_BROWS"/></faceShift>')).play(seconds=1)
    assert stage.frames[-1].face["browDownLeft"] == 0.5
    face = stage.play(block('<faceShift id="f"><lexeme lexeme="WIDEN_EYES"/></faceShift>')).frames[-1].face
    assert (face["browDownLeft"], face["eyeWideLeft"]) == (0, 0.5)


@pytest.mark.parametrize("timing", ["", 'start="0" end="0.2"'])
def test_sitting_down_and_getting_up_leave_the_feet_where_they_are(timing):
    stage = Stage().play(block(f'<posture id="p" {timing}>{SITTING}</posture>'))
    stage.assert_smooth()
    for joint in ("l_ankle", "r_ankle", "l_metatarsal"):
        assert np.ptp(stage.path(joint), axis=0).max() < 0.025
    assert stage.frames[-1].root == pytest.approx(stage.frames[0].root, abs=0.005)


def test_a_posture_shift_stays_and_a_pose_keeps_the_stance():
    stage = Stage().play(seconds=0.1).play(block(f'<postureShift id="p">{SITTING}</postureShift>'))
    standing, seated = stage.frames[0], stage.frames[-1]
    assert seated.position("l_hip")[1] == pytest.approx(seated.position("l_knee")[1], abs=0.08)
    pose = '<pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/>'
    leaning = stage.play(block(f'<postureShift id="p">{pose}</postureShift>')).frames[-1]
    assert leaning.root == pytest.approx(seated.root)
    assert leaning.position("skullbase")[2] > seated.position("skullbase")[2] + 0.03
    stage.play(block('<postureShift id="p"><stance type="STANDING"/></postureShift>'))
    assert stage.frames[-1].rotations == pytest.approx(standing.rotations)
