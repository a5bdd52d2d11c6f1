from itertools import combinations

import numpy as np
import pytest
from stage import Stage, block, speech

from realizer import BmlError, Realizer
from realizer.export.model import Model
from realizer.formats.avatar import default_avatar

pytestmark = pytest.mark.together

FEELINGS = {"HAPPY", "SAD", "ANGRY", "AFRAID", "SURPRISED", "DISGUSTED", "ASLEEP", "BORED"}


def face(lexeme, id="f", more='amount="1"'):
    return f'<faceLexeme id="{id}" lexeme="{lexeme}" {more}/>'


def test_every_expression_has_a_meaning_and_a_look_of_its_own():
    entries = Realizer().lexicon()["faces"]
    assert {entry["name"] for entry in entries} >= FEELINGS
    assert len(entries) >= 17 + 25
    assert all(entry["description"] for entry in entries)
    looks = [Stage(fps=1).play(block(face(entry["name"])), seconds=1).frames[0].weights for entry in entries]
    assert min(np.abs(a - b).max() for a, b in combinations(looks, 2)) >= 0.2


def test_at_the_default_amount_no_expression_is_nearly_neutral_or_nearly_another_on_the_default_avatar():
    model = Model(default_avatar())

    def vertices(body):
        frame = Stage(fps=1).play(block(body), seconds=1).frames[0]
        return np.concatenate([surface.positions for surface in model.pose(frame)])

    def millimetres(a, b):
        return 1000 * np.sqrt(np.square(a - b).sum(axis=1).max())

    neutral = vertices(face("SMILE", more='amount="0"'))
    looks = {entry["name"]: vertices(face(entry["name"], more="")) for entry in Realizer().lexicon()["faces"]}
    least = {"WIDEN_EYES": 2, "OPEN_LIPS": 2}  # The whites and the teeth show with little motion.
    assert [name for name, look in looks.items() if millimetres(look, neutral) < least.get(name, 5)] == []
    moving = np.any([look != neutral for look in looks.values()], axis=(0, 2))
    looks = {name: look[moving] for name, look in looks.items()}
    assert [(a, b) for a, b in combinations(looks, 2) if millimetres(looks[a], looks[b]) < 3] == []


@pytest.mark.parametrize("lexeme", ["WINK", "ASLEEP", "CONTENT", "PAIN", "CRYING", "KISS"])
def test_an_eye_that_has_to_be_shut_is_so_at_the_default_amount(lexeme):
    assert Stage(fps=1).play(block(face(lexeme, more="")), seconds=1).frames[0].face["eyeBlinkLeft"] == 1


def test_faces_that_overlap_or_are_cut_or_have_no_time_do_not_jump():
    sudden = 'amount="1" start="1" attackPeak="1" relax="1.5" end="1.5"'
    stage = Stage(fps=200).play(block(face("HAPPY") + face("ANGRY", "g", sudden)), seconds=1.7)
    stage.play(block(face("SURPRISED"), "next", 'composition="REPLACE"'))
    steps = np.diff([frame.weights for frame in stage.frames], axis=0)
    assert np.abs(steps[0]).max() < 0.001
    assert np.abs(steps).max() < 0.12


@pytest.mark.parametrize("lexeme", ["HAPPY", "LAUGHING", "SURPRISED"])
def test_lips_close_under_an_expression(lexeme):
    def opening(*body):
        stage = Stage(idle=True).play(block(speech("Obama", attributes='start="0.5"') + "".join(body)))
        shapes = ("jawOpen", "mouthLowerDownLeft", "mouthUpperUpLeft")
        return np.array([sum(frame.face[shape] for shape in shapes) for frame in stage.frames_between(0.55, 0.95)])

    plain, under = opening(), opening(face(lexeme))
    assert under.min() == pytest.approx(plain.min(), abs=0.01)
    assert under.max() > plain.max() + 0.1


def test_the_jaw_opens_and_closes_in_speech_under_every_expression():
    for entry in Realizer().lexicon()["faces"]:
        stage = Stage(fps=30).play(block(speech("Obama", attributes='start="0.5"') + face(entry["name"])), seconds=1)
        jaw = [frame.face["jawOpen"] for frame in stage.frames_between(0.55, 0.95)]
        assert min(jaw) < 0.05 and max(jaw) > 0.25, entry["name"]


def yawn(parameter=""):
    given = f'<bmlt:parameter name="face" value="{parameter}"/>' if parameter else ""
    return block(f'<gesture id="g" lexeme="YAWN">{given}</gesture>')


@pytest.mark.parametrize(("parameter", "shape"), [("", "jawOpen"), ("smile", "mouthSmileLeft"), ("NONE", None)])
def test_a_gesture_may_have_a_face_of_its_own(parameter, shape):
    stage = Stage().play(yawn(parameter))
    stage.assert_clean()
    at_stroke = stage.frame_at(stage.at("bml1:g:stroke"))
    assert at_stroke.face[shape] > 0.7 if shape else not at_stroke.weights.any()
    assert not stage.frames[-1].weights.any()


@pytest.mark.parametrize("seconds", [0.2, 1.0])
def test_the_face_of_a_gesture_goes_with_it_when_that_is_broken_off(seconds):
    stage = Stage().play(yawn(), seconds=seconds)
    stage.interrupt()
    jaw = [frame.face["jawOpen"] for frame in stage.play().frames]
    assert max(jaw) > 0.15
    assert np.abs(np.diff(jaw)).max() < max(jaw) / 3
    assert jaw[-1] == pytest.approx(0, abs=1e-6)


def test_an_unknown_face_of_a_gesture_is_refused():
    with pytest.raises(BmlError, match=r"face lexeme 'MOON'; choose from"):
        Stage().perform(yawn("MOON"))
