"""Live input comes through as it was given, in the next frame. Glitches do not."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer.body.joints import INDEX, JOINTS
from realizer.formats.motion_files import ReadOptions, read_motion

pytestmark = pytest.mark.together

EASED = 60
"""Frames."""
TIMES = np.arange(130) / 60


def about(axis, degrees):
    """For one joint: (frames, 1, 4)."""
    return Rotation.from_euler(axis, np.reshape(degrees, (-1, 1)), degrees=True).as_quat()[:, None]


def swing(hertz):
    return 60 * np.sin(2 * np.pi * hertz * TIMES)


def apart(a, b):
    return np.degrees(2 * np.arccos(np.minimum(np.abs(np.sum(a * b, axis=-1)), 1)))


def shown(joints, poses, every=1, lost=(), **options):
    """The frame after each of `poses`, of which one in `every` is given."""
    stage = Stage(**options)
    for number, pose in enumerate(poses):
        if number % every == 0 and number not in lost:
            stage.drive(joints=dict(zip(joints, pose, strict=True)))
        stage.play(seconds=1 / options.get("fps", 60))
    return np.array([frame.rotations for frame in stage.frames])[:, [INDEX[joint] for joint in joints]]


@pytest.mark.parametrize("every", [1, 2], ids=["60 Hz", "30 Hz"])
@pytest.mark.parametrize(("hertz", "turns"), [(1, 1), (1.5, -1), (2, 2)])
def test_swings_and_turns_come_through_within_three_degrees(every, hertz, turns):
    poses = np.hstack([about("x", swing(hertz)), about("z", swing(hertz)), about("y", 360 * turns * TIMES)])
    frames = shown(["l_shoulder", "r_shoulder", "HumanoidRoot"], poses, every, idle=True, physics=True)
    assert apart(frames, poses)[EASED:].max() < 3
    assert apart(frames[1:], frames[:-1]).max() < 25


@pytest.mark.parametrize(("rate", "jitter", "hertz"), [(59.5, 0.004, 1), (60, 0.012, 2), (30, 0.012, 1), (50, 0, 2)])
def test_a_tracker_with_a_clock_of_its_own_comes_through_evenly(rate, jitter, hertz):
    taken, stage = np.arange(0, 3, 1 / rate), Stage()
    arrivals = taken + np.random.default_rng(1).uniform(0.01, 0.01 + jitter, len(taken))
    for number in range(170):
        for time in taken[np.ceil(60 * arrivals) == number]:
            stage.drive(joints={"l_shoulder": about("x", 60 * np.sin(2 * np.pi * hertz * time))[0, 0]})
        stage.play(seconds=1 / 60)
    angles = Rotation.from_quat([frame.rotation("l_shoulder") for frame in stage.frames]).as_rotvec(degrees=True)[:, 0]
    # The network, the mean wait for a tick, and one frame.
    lag = 0.01 + jitter / 2 + 1 / 120 + 1 / 60
    assert np.abs(angles - 60 * np.sin(2 * np.pi * hertz * (stage.times - lag)))[EASED:].max() < 3.5 * hertz
    assert np.abs(np.diff(angles, 2))[EASED:].max() < 5 * hertz


@pytest.mark.parametrize("lost", [range(1, 60, 2), range(61, 180, 2)], ids=["30 to 60 Hz", "60 to 30 Hz"])
def test_a_tracker_may_change_its_rate(lost):
    poses = about("x", 60 * np.sin(2 * np.pi * 1.5 * np.arange(180) / 60))
    assert apart(shown(["l_shoulder"], poses, lost=lost), poses)[140:].max() < 3


@pytest.mark.parametrize("fps", [30, 120])
def test_the_frame_rate_does_not_matter(fps):
    def poses(delay):
        return about("x", 60 * np.sin(4 * np.pi * (np.arange(round(1.5 * fps)) / fps - delay)))

    late = max(1 / 60 - 1 / fps, 0)
    assert apart(shown(["l_shoulder"], poses(0), fps=fps), poses(late))[fps:].max() < 1


@pytest.mark.parametrize("every", [1, 2], ids=["60 Hz", "30 Hz"])
@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("cmu_10_03_daz", 4, 180),
        ("cmu_02_09_swordplay_cc", 260, 440),
        ("greta_fast_gesture", 290, 400),
        ("rokoko_mixamo_names_dance", 420, 570),
    ],
)
def test_each_sample_of_a_fast_capture_is_shown_in_the_next_frame(corpus, name, first, last, every):
    clip = read_motion((corpus / "bvh" / f"{name}.bvh").read_bytes(), name, ReadOptions(), {}).motion
    poses = clip.evenly(60).whole(Stage().skeleton())[1][first:last]
    # The dance has four fingertips folded right over, which is no human pose.
    is_human = np.array(
        [not joint.endswith("3") or apart(poses[0, n], [0, 0, 0, 1]) < 150 for n, joint in enumerate(JOINTS)]
    )
    assert apart(poses[1:], poses[:-1])[EASED:].max() > 10
    assert apart(shown(JOINTS, poses, every), poses)[EASED::every, is_human].max() < 3


@pytest.mark.parametrize(("every", "lasts"), [(1, 1), (1, 3), (2, 1)])
@pytest.mark.parametrize(("hertz", "most"), [(0, 0.1), (1, 10)], ids=["at rest", "in a swing"])
@pytest.mark.parametrize("size", [45, -170])
def test_a_short_glitch_is_passed_over(every, lasts, hertz, most, size):
    poses, spoilt = about("x", swing(hertz)), swing(hertz)
    spoilt[80 : 80 + lasts] += size
    errors = apart(shown(["l_shoulder"], about("x", spoilt)[:100], every), poses[:100])
    assert errors[EASED:].max() < most
    assert errors[90:].max() < 1


@pytest.mark.parametrize("every", [1, 2], ids=["60 Hz", "30 Hz"])
def test_input_that_leaps_and_stays_is_reached_with_no_jump(every):
    poses = about("z", np.where(TIMES < 1, 10, 130))
    frames = shown(["l_shoulder"], poses, every)
    assert apart(frames[1:], frames[:-1]).max() < 8
    assert apart(frames, poses)[100:].max() < 1


def test_noise_and_an_impossible_pose_are_held_back():
    noise = about("x", np.random.default_rng(0).uniform(-150, 30, len(TIMES)))
    frames = shown(["l_shoulder", "l_elbow"], np.hstack([noise, about("x", 90 + 0 * TIMES)]))
    assert apart(frames[1:], frames[:-1]).max() < 25
    assert apart(frames[-1, 1], about("x", 10)) < 0.1


def test_lost_samples_are_bridged_and_a_motion_that_ends_rests_on_its_last_sample():
    poses = about("x", swing(1))
    frames = shown(["l_shoulder"], poses, lost=[65, 70, 71, 72, 73, 74, 75, *range(106, 130)])
    errors = apart(frames, poses)
    assert errors[EASED:70].max() < 3
    assert errors[92:106].max() < 3
    assert apart(frames[-1], poses[105]) < 0.1


@pytest.mark.parametrize("every", [1, 2], ids=["60 Hz", "30 Hz"])
def test_a_hand_and_a_head_that_are_placed_keep_up(every):
    stage, phases = Stage(), 2 * np.pi * TIMES
    hands = np.stack([0.3 + 0.15 * np.cos(2 * phases), 1.25 + 0.15 * np.sin(2 * phases), 0.35 + 0 * phases], axis=1)
    heads = np.stack([0.1 * np.sin(phases), 1.42 + 0.08 * np.cos(phases), 0.1 + 0 * phases], axis=1)
    for number, (hand, head) in enumerate(zip(hands, heads, strict=True)):
        if number % every == 0:
            stage.drive(effectors={"l_wrist": hand, "head": head})
        stage.play(seconds=1 / 60)
    for joint, places in (("l_wrist", hands), ("skullbase", heads)):
        assert np.linalg.norm(stage.path(joint) - places, axis=1)[EASED:].max() < 0.02


@pytest.mark.parametrize("height", [1.0, 1.2])
def test_a_driven_head_keeps_both_feet_where_they_stand(height):
    stage = Stage(idle=True, physics=True).play(seconds=0.05)
    stage.drive(effectors={"head": (0, height, 0.2)}, hold=1)
    stage.play(seconds=2.2).assert_smooth()
    assert stage.path("skullbase")[:, 1].min() == approx(height, abs=0.02)
    for ankle in ("l_ankle", "r_ankle"):
        assert np.ptp(stage.path(ankle), axis=0).max() < 0.003


@pytest.mark.parametrize("after", [0.4, 1.0])
def test_a_driven_head_keeps_the_lower_foot_on_the_floor_in_a_walk(after):
    lowest, slides = [], []
    for effectors in ({"head": (0, 1.0, 0.2)}, {}):
        stage = Stage(idle=True, physics=True)
        stage.drive(effectors=effectors, hold=9)
        stage.play(seconds=after).play(block('<locomotion id="w" target="0,-1.5"/>'), seconds=5).assert_smooth()
        ankles = np.array([stage.path("l_ankle"), stage.path("r_ankle")])
        heights = ankles[..., 1] - ankles[0, 0, 1]
        lowest.append(heights.min(axis=0))
        slides.append(np.sum(np.linalg.norm(np.diff(ankles[..., ::2], axis=1), axis=-1) * (heights[:, 1:] < 0.003)))
    assert lowest[0].min() > -0.003
    assert lowest[0].max() < lowest[1].max() + 0.005  # A heel comes up before the other foot lands.
    assert slides[0] < slides[1] + 0.02
