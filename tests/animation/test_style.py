"""Moods, liveliness, and a face that goes with speech."""

import numpy as np
import pytest
from stage import Stage, block, eye_error, finger_error, speech

from realizer import Config, Realizer, RealizerError
from realizer.engine.config import read_config

pytestmark = pytest.mark.together

TEXT = "When the rain had stopped, we walked down to the harbour and looked at the boats. Most were tied up."
BUSY = block(
    speech("Look at {a}that one, and then at {b}this one here.")
    + '<gesture id="a" lexeme="BEAT" stroke="s:a"/><gesture id="b" lexeme="WAVE" stroke="s:b"/>'
    + '<faceLexeme id="f" lexeme="SMILE" start="1"/><gaze id="z" target="bluebox" start="0.5"/>'
)
MOODS = '<moodbinding version="1">\n<Mood name="Sly" {}/></moodbinding>'


def styled(seed=0, idle=True, fps=60, config=None, **style):
    stage = Stage(config, idle=idle, seed=seed, fps=fps)
    stage.set_style(**style)
    return stage


def states(frames):
    return np.array([np.concatenate([frame.root, frame.rotations.ravel(), frame.weights]) for frame in frames])


def weights(frames, shape):
    return np.array([frame.face[shape] for frame in frames])


def talking(**style):
    stage = styled(fps=20, **style)
    stage.say(TEXT)
    return stage.play()


def travelled(stage, joint):
    return np.linalg.norm(np.diff(stage.path(joint), axis=0), axis=1).sum()


@pytest.mark.parametrize("seed", range(2))
def test_a_liveliness_of_0_is_the_same_as_no_idle_life_whatever_the_seed(seed):
    assert (states(styled(seed, liveliness=0).play(BUSY).frames) == states(Stage().play(BUSY).frames)).all()


def test_liveliness_can_be_taken_away_and_given_back_with_no_jump():
    stage, plain = styled(), Stage().play(seconds=4).play(BUSY, seconds=4)
    stage.say(TEXT)
    stage.play(seconds=2).set_style(liveliness=0)
    stage.interrupt()
    stage.play(seconds=2).play(BUSY, seconds=4)
    assert states(stage.frames[-240:]) == pytest.approx(states(plain.frames[-240:]), abs=1e-9)
    stage.set_style(liveliness=2)
    stage.play(seconds=6).assert_smooth()
    assert weights(stage.frames[-360:], "eyeBlinkLeft").max() > 0.9


def test_more_liveliness_moves_the_head_and_the_trunk_more():
    ways = [travelled(talking(liveliness=liveliness), "l_eyeball_joint") for liveliness in (0, 0.5, 1, 2)]
    assert (np.diff(ways) > 0.1).all()


@pytest.mark.parametrize(
    ("mood", "shape"),
    [
        *(("happy", "mouthSmileLeft"), ("sad", "mouthFrownLeft"), ("angry", "browDownLeft")),
        *(("afraid", "eyeWideLeft"), ("tired", "eyeBlinkLeft")),
    ],
)
def test_a_mood_lasts_through_speech_and_a_new_block_until_the_next(mood, shape):
    stage = styled(fps=10).play(seconds=0.5)
    stage.set_style(mood=mood)
    stage.play(seconds=1).play(block(speech("So it is."), attributes='composition="REPLACE"'), seconds=3)
    stage.set_style(liveliness=1.5)
    assert np.median(weights(stage.play(seconds=1).frames[15:], shape)) > 0.15
    stage.set_style(mood="neutral")
    assert np.median(weights(stage.play(seconds=3).frames[-18:], shape)) < 0.02


def test_a_sad_speaker_is_lower_and_moves_less_than_a_happy_one_with_the_same_feedback():
    sad, happy = talking(mood="sad"), talking(mood="happy")
    assert sad.messages() == happy.messages()
    assert sad.path("skullbase")[:, 2].mean() > happy.path("skullbase")[:, 2].mean() + 0.04
    assert travelled(sad, "r_wrist") < 0.8 * travelled(happy, "r_wrist")


def test_a_mood_shows_at_a_liveliness_of_0_and_leaves_gestures_as_they_are():
    sad, plain = styled(idle=False, mood="sad").play(BUSY), Stage().play(BUSY)
    assert sad.frames[0].face["mouthFrownLeft"] > 0.15
    for joint in ("r_elbow", "r_wrist"):
        assert [f.rotation(joint) for f in sad.frames[:150]] == pytest.approx(
            np.array([f.rotation(joint) for f in plain.frames[:150]])
        )


def test_an_expression_hides_a_mood():
    stage = styled(mood="sad").play(block('<faceLexeme id="f" lexeme="HAPPY" amount="0.8"/>'))
    assert stage.frame_at(stage.at("bml1:f:relax") - 0.1).face["mouthFrownLeft"] == 0
    assert stage.frames[-1].face["mouthFrownLeft"] > 0.15


@pytest.mark.parametrize(("mood", "liveliness"), [("neutral", 2), ("sad", 1), ("afraid", 2)])
def test_eyes_and_finger_are_as_exact_in_any_style(mood, liveliness):
    door = np.array([1.5, 1.2, 2.0])
    aims = '<gaze id="g" target="1.5,1.2,2" start="0" relax="4"/>'
    aims += '<pointing id="p" target="1.5,1.2,2" stroke="1" relax="4"/>'
    stage, plain = styled(mood=mood, liveliness=liveliness).play(block(speech(TEXT) + aims)), Stage().play(block(aims))
    held = stage.frames_between(1, 4)
    assert max(eye_error(frame, door) for frame in held) < 0.1
    assert (
        max(finger_error(f, door, "l") for f in held)
        < max(finger_error(f, door, "l") for f in plain.frames_between(1, 4)) + 0.1
    )


def test_each_character_has_its_own_style_and_keeps_it_in_a_new_body(tmp_path):
    (tmp_path / "realizer.toml").write_text('[characters.ann]\nmood = "Happy"\nliveliness = 0\n[characters.bob]\n')
    stage = Stage(read_config(tmp_path / "realizer.toml"), idle=True, fps=5).play(seconds=2)
    stage.add_character("ann")
    ann, bob = ([tick.frames[name] for tick in stage.play(seconds=2).ticks] for name in ("ann", "bob"))
    assert np.ptp(states(ann), axis=0).max() == 0 < np.ptp(states(bob), axis=0).max()
    assert weights(ann, "mouthSmileLeft").min() > 0.15 > weights(bob, "mouthSmileLeft").max()


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"mood": "hapy", "liveliness": 0}, "unknown mood 'hapy' .did you mean 'happy'"),
        ({"mood": "sad", "liveliness": 2.5}, "from 0 to 2"),
        ({"liveliness": float("nan")}, "liveliness"),
        ({"liveliness": "much"}, "liveliness"),
    ],
)
def test_a_bad_style_is_named_and_changes_nothing(style, message):
    stage = styled()
    with pytest.raises(RealizerError, match=message):
        stage.set_style(**style)
    assert (states(stage.play(seconds=0.2).frames) == states(styled().play(seconds=0.2).frames)).all()


def test_a_mood_of_the_user_s_own(tmp_path):
    (tmp_path / "moods.xml").write_text(MOODS.format('face="RAISE_LEFT_BROW" amount="0.5" posture="proud"'))
    frame = styled(idle=False, config=Config(bindings=tmp_path), mood="sly").step().frames["default"]
    assert frame.face["browOuterUpLeft"] > 0.3 > frame.face["browOuterUpRight"]
    assert frame.position("skullbase")[2] < Stage().step().frames["default"].position("skullbase")[2] - 0.03


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ('face="SMILING_ON"', "face lexeme"),
        ('posture="none"', "motion unit"),
        ('tempo="3"', "tempo"),
        ('sise="1"', "size"),
    ],
)
def test_a_bad_mood_is_refused_with_its_line(tmp_path, attributes, cause):
    (tmp_path / "moods.xml").write_text(MOODS.format(attributes))
    with pytest.raises(RealizerError, match=f"moods.xml:2: .*{cause}"):
        Realizer(Config(bindings=tmp_path))


@pytest.mark.parametrize("seed", range(3))
def test_the_brows_are_up_at_the_end_of_a_question_and_not_after_a_statement(seed):
    def brows(mark):
        stage = styled(seed).play(block(speech(f"You have been down to the harbour today{mark}"))).play(seconds=2)
        assert stage.frames[-1].face["browInnerUp"] == pytest.approx(0, abs=1e-6)
        return weights(
            stage.frames_between(stage.at("bml1:s:end") - 1, stage.at("bml1:s:end") + 0.4), "browInnerUp"
        ).min()

    assert brows("?") > 0.3 > brows(".")


def test_a_lexeme_is_uneven_and_fades_a_little_but_a_morph_is_exact():
    times = 'amount="0.5" start="0" attackPeak="0.4" relax="3" end="4"'
    stage = styled().play(block(f'<faceLexeme id="f" lexeme="RAISE_MOUTH_CORNERS" {times}/>'))
    left, right = weights(stage.frames, "mouthSmileLeft"), weights(stage.frames, "mouthSmileRight")
    assert 0.8 < min(left.max(), right.max()) / max(left.max(), right.max()) < 0.95
    assert left.argmax() == pytest.approx(23, abs=1)
    assert left[11] > 0.6 * left.max() < left[170] < 0.9 * left.max()
    exact = styled().play(
        block('<bmlt:facemorph id="f" targetname="mouthSmileLeft" intensity="0.5" start="0" relax="3"/>')
    )
    assert weights(exact.frames_between(0.5, 3), "mouthSmileLeft") == pytest.approx(0.5)


@pytest.mark.parametrize("lexeme", ["WAVE", "THANKS", "CHEER", "SHRUG", "WELCOME"])
def test_a_social_gesture_brings_its_expression(lexeme):
    stage = Stage().play(block(f'<gesture id="g" lexeme="{lexeme}"/>'))
    assert stage.frame_at(stage.at("bml1:g:stroke")).weights.max() > 0.4
    assert not stage.frames[-1].weights.any()


@pytest.mark.parametrize("style", [{}, {"mood": "tired"}, {"mood": "afraid", "liveliness": 2}])
def test_a_squat_does_not_jump_or_delay_a_walk_in_any_style(style):
    def played(stage, **style):
        stage.play(seconds=0.1).set_style(**style)
        stage.play(seconds=1).play(block(speech(TEXT) + '<gesture id="g" lexeme="SQUAT"/>'), seconds=2.6)
        return stage.play(block('<locomotion id="w" target="-1,0,2"/>', "bml2"))

    stage = played(styled(), **style)
    stage.assert_smooth()
    assert stage.at("bml2:w:end") == played(Stage()).at("bml2:w:end")


@pytest.mark.parametrize("seed", [3, 6])
def test_nothing_of_old_speech_comes_back_with_liveliness(seed):
    stage = styled(seed, fps=2)
    stage.say(TEXT)
    stage.play(seconds=2).set_style(liveliness=0)
    stage.play().set_style(liveliness=1)
    assert not weights(stage.play(seconds=3).frames[-6:], "cheekSquintLeft").any()


@pytest.mark.parametrize(("setting", "cause"), [('mood = "hapy"', "unknown mood"), ("liveliness = 3", "2")])
def test_a_bad_style_in_the_settings_is_named_with_its_line(tmp_path, setting, cause):
    (tmp_path / "a.toml").write_text(f'[characters.ann]\nmood = "sad"\nliveliness = 1\n[characters.bob]\n{setting}\n')
    with pytest.raises(RealizerError, match=f"a.toml:5: characters.bob.*{cause}"):
        Realizer(tmp_path / "a.toml")
