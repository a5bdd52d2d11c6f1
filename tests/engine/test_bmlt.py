"""`bmlt:keyframe`, `facemorph`, `facekeyframe` and `text`."""

import numpy as np
import pytest
from stage import Stage, block, ms, speech

from realizer import BmlError, Config
from realizer.body.joints import INDEX

pytestmark = pytest.mark.together

KEYFRAME = """<bmlt:keyframe id="k" {}><bmlt:parameter name="mirror" value="true"/>
<SkeletonInterpolator xmlns="" rotationEncoding="axisangles" parts="skullbase" encoding="R">0 0 1 0 0  1 0 1 0 0.8
</SkeletonInterpolator></bmlt:keyframe>"""


def frames(kind, parts, rows, attributes=""):
    inside = f'<FaceInterpolator xmlns="" parts="{parts}">{rows}</FaceInterpolator>'
    return f'<bmlt:facekeyframe id="f" type="{kind}" {attributes}>{inside}</bmlt:facekeyframe>'


def words(stage, of="bml1:t"):
    return [(message["word"], message["time"]) for message in stage.messages("wordProgress") if message["id"] == of]


@pytest.mark.parametrize(
    "behavior",
    [
        KEYFRAME.format('start="0" end="4"'),
        f'<head id="k" lexeme="NOD" start="0" end="4"><description priority="1" type="keyframe">{KEYFRAME.format("")}'
        "</description></head>",
    ],
    ids=["alone", "as a description"],
)
def test_keyframes_are_stretched_and_mirrored(behavior):
    stage = Stage(fps=10).play(block(behavior))
    stage.assert_clean()
    assert 2 * np.arcsin(stage.frame_at(3).rotation("skullbase")[1]) == pytest.approx(-0.6, abs=1e-3)


def test_facemorph_drives_shapes_and_poses():
    stage = Stage(fps=10).play(
        block('<bmlt:facemorph id="f" targetname="jawLeft,AU1" intensity="0.7" attackPeak="1"/>')
    )
    stage.assert_clean()
    shown = {shape: weight for shape, weight in stage.frame_at(1.2).face.items() if weight}
    assert shown == pytest.approx({"jawLeft": 0.7, "browInnerUp": 0.7})


@pytest.mark.parametrize(
    ("kind", "parts", "values", "expected"),
    [
        ("MORPH", "jawLeft AU1", "0.8 0.4", {"jawLeft": 0.4, "browInnerUp": 0.2}),
        ("FACS", "2.LEFT 1", "0.8 0.4", {"browOuterUpLeft": 0.4, "browInnerUp": 0.2}),
        ("FAPS", "19 20", "1024 -128", {"eyeBlinkLeft": 0.5, "eyeWideRight": 0.25}),
    ],
)
def test_face_frames_are_joined_by_lines_and_stretched(kind, parts, values, expected):
    stage = Stage(fps=10).play(block(frames(kind, parts, f"0 0 0  1 {values}  2 0 0", 'start="0" end="4"')))
    stage.assert_clean()
    for time in (1, 3):
        assert {shape: weight for shape, weight in stage.frame_at(time).face.items() if weight} == pytest.approx(
            expected
        )


def test_face_frames_that_begin_and_end_away_from_rest_do_not_jump(tmp_path):
    (tmp_path / "shut.xml").write_text('<FaceInterpolator parts="eyeBlinkLeft">0 1  1 1</FaceInterpolator>')
    stage = Stage(Config(motion_units=tmp_path)).play(block('<bmlt:facekeyframe id="f" name="shut"/>'))
    lids = [0, *(frame.face["eyeBlinkLeft"] for frame in stage.frames)]
    assert (max(lids), lids[-1], stage.at("bml1:f:end")) == (1, 0, ms(1))
    assert np.abs(np.diff(lids)).max() < 0.3


def test_face_frames_follow_a_moved_peg_without_a_jump():
    stage = Stage()
    stage.anticipate("a", {"p": 2})
    stage.play(block(frames("MORPH", "jawOpen", "0 0  1 1", 'start="0" end="a:p"')), seconds=1)
    stage.anticipate("a", {"p": 4})
    jaw = [frame.face["jawOpen"] for frame in stage.play(seconds=3).frames]
    assert jaw[-1] == pytest.approx(1)
    assert np.abs(np.diff(jaw)).max() < 0.02


@pytest.mark.parametrize(
    ("behavior", "cause"),
    [
        ('<bmlt:facemorph id="f" targetname="jawopen"/>', "did you mean 'jawOpen'"),
        ('<bmlt:facekeyframe id="f"/>', "needs a name, or a <FaceInterpolator>"),
        ('<bmlt:facekeyframe id="f" name="none"/>', "unknown FaceInterpolator 'none'"),
        (frames("FACS", "1.TOP", "0 1"), "unknown side 'TOP'"),
        (frames("FAPS", "69", "0 1"), "there is no FAP 69"),
        (frames("MORPH", "jawOpen", "0 1 2"), "each frame needs a time and 1 values"),
    ],
)
def test_a_faulty_face_says_what_is_wrong(behavior, cause):
    with pytest.raises(BmlError, match=cause):
        Stage().perform(block(behavior))


def test_text_is_silent_takes_half_a_second_a_word_and_has_marks():
    text = '<bmlt:text id="t">One two <sync id="m"/>three.</bmlt:text><head id="h" lexeme="NOD" stroke="t:m"/>'
    stage = Stage(fps=10).play(block(text))
    stage.assert_clean()
    assert words(stage) == [("One", 0), ("two", 0.5), ("three.", 1)]
    assert (stage.at("bml1:h:stroke"), stage.at("bml1:t:end")) == (ms(1), ms(1.5))
    assert not stage.audio.any()


def test_text_stretches_over_the_speech_that_it_translates():
    text = '<bmlt:text id="t" start="s:start" end="s:end">Guten Morgen</bmlt:text>'
    stage = Stage(fps=10).play(block(speech("Good morning to all of you.") + text))
    stage.assert_clean()
    assert words(stage) == [("Guten", 0), ("Morgen", ms(stage.at("bml1:s:end") / 2))]


def test_text_runs_on_in_a_pause_and_the_speech_beside_it_is_resumed():
    text = '<bmlt:text id="t" start="s:start" end="s:end">eins zwei drei vier</bmlt:text>'
    stage = Stage(fps=10).play(block(speech("One two three four five six.") + text), seconds=0.5)
    stage.pause()
    assert len(words(stage.play(seconds=3))) == 4
    stage.resume()
    assert len(words(stage.play(), "bml1:s")) == 6
    stage.assert_blocks("bml1")


def test_frames_of_the_face_play_beside_idle_motion():
    stage = Stage(idle=True).play(block(frames("MORPH", "jawOpen", "0 0\n0.5 1\n1 0")))
    stage.assert_clean()
    assert stage.frame_at(0.5).face["jawOpen"] == pytest.approx(1, abs=0.01)


def test_noise_and_a_nod_on_one_joint_add_up():
    noise = '<bmlt:noise id="n" joint="skullbase" start="0" end="3"/>'
    nod = '<head id="h" lexeme="NOD" start="1" end="2"/>'
    at_rest, noisy, nodding, both = (
        Stage(fps=10).play(block(body), seconds=1.5).frames[-1].rotations[INDEX["skullbase"], :3]
        for body in ("", noise, nod, noise + nod)
    )
    assert min(abs(noisy - at_rest).max(), abs(nodding - at_rest).max()) > 0.005
    assert both - nodding == pytest.approx(noisy - at_rest, abs=0.002)
