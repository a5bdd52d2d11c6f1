import numpy as np
import pytest
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation
from stage import Stage, block, degrees_between, eye_error, finger_error, forward, speech

from realizer import Config, Realizer, step_all

pytestmark = pytest.mark.together

TEXT = "When the rain had stopped, we walked down to the harbour and looked at the boats. Most were tied up. "
BUSY = block(
    speech("Look at {a}that one, and then at {b}this one here.", attributes='start="0.7"')
    + '<gaze id="look" target="bluebox" ready="s:a"/><gesture id="beat" lexeme="BEAT" stroke="s:b"/>'
    + '<head id="nod" lexeme="NOD" start="s:end"/><posture id="p" start="4"><stance type="SITTING"/></posture>'
)


def alive(**options):
    return Stage(**{"idle": True, **options})


def weights(stage, shape):
    return np.array([frame.face[shape] for frame in stage.frames])


def blinks(stage):
    return stage.times[find_peaks(weights(stage, "eyeBlinkLeft"), prominence=0.6)[0]]


def shoulders(stage):
    """How far they are up, along the chest's own axis."""
    up = Rotation.from_quat([frame.orientation("vt1") for frame in stage.frames]).apply([0, 1, 0])
    return np.vecdot(stage.path("l_shoulder") + stage.path("r_shoulder") - 2 * stage.path("vt1"), up) / 2


def looks_away(stage):
    return np.array([degrees_between(forward(frame, "l_eyeball_joint"), [0, 0, 1]) > 4 for frame in stage.frames])


def state(frame):
    return np.concatenate([frame.root, frame.rotations.ravel(), frame.weights])


@pytest.fixture(scope="module")
def listener():
    return alive(fps=15).play(seconds=120)


@pytest.fixture(scope="module")
def speaker():
    return alive(fps=15).play(block(speech(TEXT * 22)), seconds=120)


def test_with_idle_off_nothing_moves():
    for stage in (Stage(), alive(config=Config(idle=False))):
        frames = stage.play(seconds=3).frames
        assert (state(frames[0]) == state(frames[-1])).all()


def test_it_does_not_keep_a_run_from_ending():
    assert alive().play().ticks == []
    assert alive().play(BUSY).time == Stage().play(BUSY).time


def test_the_seed_alone_decides_it_at_any_frame_rate():
    def poses(**options):
        stage = alive(**options).play(BUSY, seconds=3.5)
        stage.interrupt()
        return np.array([state(stage.play(seconds=0.5).frames[-1]) for _ in range(10)])

    assert poses(seed=3, fps=2) == pytest.approx(poses(seed=3, fps=50), abs=1e-9)
    assert np.abs(poses(seed=3, fps=2) - poses(seed=4, fps=2)).max() > 0.01


@pytest.mark.alone
def test_a_batch_gives_what_each_gives_alone():
    def made():
        realizers = [Realizer(seed=seed, idle=seed != 1, physics=False, fps=5) for seed in range(3)]
        realizers[2].perform(BUSY)
        return realizers

    together, apart = made(), made()
    for _ in range(30):
        for tick, realizer in zip(step_all(together), apart, strict=True):
            assert state(tick.frames["default"]) == pytest.approx(state(realizer.step().frames["default"]))


def test_a_speaker_blinks_more_and_looks_away_more_than_a_listener(listener, speaker):
    assert 12 <= len(blinks(listener)) / 2 <= 22 < len(blinks(speaker)) / 2 <= 34
    assert 0.01 < looks_away(listener).mean() < 0.1 < 0.15 < looks_away(speaker).mean() < 0.4


def test_it_breathes_and_out_takes_longer_than_in(listener):
    height = shoulders(listener)
    assert 12 <= len(find_peaks(height, prominence=0.001)[0]) / 2 <= 18
    assert 0.3 < (np.diff(height) > 0).mean() < 0.45


@pytest.mark.parametrize("seed", range(3))
def test_it_draws_breath_before_it_speaks(seed):
    stage = alive(seed=seed).play(block(speech(TEXT, attributes='start="4.5"')), seconds=6)
    assert stage.times[shoulders(stage).argmax()] == pytest.approx(4.5, abs=0.05)


def test_weight_shifts_and_the_feet_stay(listener):
    assert 0.025 < np.ptp(listener.path("HumanoidRoot")[:, 0]) < 0.1
    for joint in ("l_ankle", "r_ankle", "l_metatarsal", "r_metatarsal"):
        assert np.ptp(listener.path(joint), axis=0).max() < 0.003


def test_one_who_sits_shifts_no_weight_until_standing_again():
    stage = alive(fps=4).play(block('<postureShift id="p"><stance type="SITTING"/></postureShift>'), seconds=30)
    assert np.ptp([frame.root for frame in stage.frames_between(2, 30)], axis=0).max() < 1e-6
    stage.play(block('<postureShift id="p"><stance type="STANDING"/></postureShift>'), seconds=40)
    assert np.ptp([frame.root[0] for frame in stage.frames_between(33, 70)]) > 0.01


def test_head_and_brows_move_with_speech(listener, speaker):
    def nods(stage):
        return len(find_peaks([-forward(frame, "skullbase")[1] for frame in stage.frames], prominence=0.015)[0])

    assert nods(speaker) > 80 > 2 * nods(listener)
    assert weights(speaker, "browInnerUp").max() > 0.2
    assert not weights(listener, "browInnerUp").any()


def test_a_large_gaze_shift_brings_a_blink_and_the_lids_follow_the_eyes():
    for seed in range(4):
        stage = alive(seed=seed)
        stage.set_target("floor", (0.8, 0.5, 1.2))
        stage.play(block('<gaze id="g" target="floor" influence="EYES" start="0.1" relax="2"/>'), seconds=2)
        assert blinks(stage)[0] == pytest.approx(0.2, abs=0.05)
        assert np.median(weights(stage, "eyeLookDownRight")) > 0.7
        assert np.median(weights(stage, "eyeLookOutLeft")) > 0.5
        assert not weights(stage, "eyeLookUpRight").any()


def test_no_blink_spoils_a_wink_and_no_brow_a_frown():
    winks = "".join(f'<faceLexeme id="w{n}" lexeme="WINK" start="{3 * n}" end="{3 * n + 3}"/>' for n in range(4))
    frown = '<faceShift id="f" amount="1"><lexeme lexeme="LOWER_BROWS"/></faceShift>'
    stage = alive(fps=15).play(block(winks + frown + speech(TEXT * 2, attributes='start="0.5"')), seconds=11)
    assert weights(stage, "eyeBlinkLeft").max() == pytest.approx(1)
    assert not weights(stage, "eyeBlinkRight")[stage.times % 3 > 0.4].any()
    assert not weights(stage, "browInnerUp").any()


@pytest.mark.parametrize("seed", range(4))
def test_what_was_asked_for_is_as_exact_as_ever(seed):
    stage, door = alive(seed=seed), np.array([1.5, 1.2, 2.0])
    stage.set_target("door", door)
    stage.play(seconds=2).play(
        block(
            speech(TEXT)
            + '<gaze id="g" target="door" start="0.5" relax="4"/><pointing id="p" target="door" stroke="1.5"/>'
            + '<gesture id="b" lexeme="BEAT" mode="RIGHT_HAND" stroke="3"/><head id="n" lexeme="NOD" stroke="4.8"/>'
        )
    )
    stage.assert_clean()
    stage.assert_smooth()
    looking = stage.frames_between(stage.at("bml1:g:ready"), stage.at("bml1:g:relax"))
    assert max(eye_error(frame, door) for frame in looking) < 0.1
    assert finger_error(stage.frame_at(3.5), door, "l") < 5
    nose = np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
    for height, stroke in ((stage.path("r_wrist")[:, 1], 5.0), (nose, 6.8)):
        near = np.abs(stage.times - stroke) < 0.15
        assert stage.times[near][height[near].argmin()] == pytest.approx(stroke, abs=1.01 / 60)
