"""Live input from Python, on the virtual clock."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from stage import Stage, block, eye_error, speech

from realizer import RealizerError
from realizer.body.joint_limits import past_limits
from realizer.body.joints import JOINTS

pytestmark = pytest.mark.together

RAISED = Rotation.from_euler("z", 100, degrees=True).as_quat()


def degrees(a, b):
    return np.degrees((Rotation.from_quat(a).inv() * Rotation.from_quat(b)).magnitude())


def held(stage, seconds, **given):
    stage.drive(hold=seconds, **given)
    return stage.play(seconds=seconds).frames[-1]


def test_a_driven_arm_eases_in_and_out_while_bml_plays_on_the_other():
    wave = block('<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND"/>')
    stage, undriven = Stage().play(wave, seconds=0), Stage().play(wave, seconds=1)
    frame = held(stage, 1, joints={"l_shoulder": RAISED}, face={"jawOpen": 0.7})
    assert degrees(frame.rotation("l_shoulder"), RAISED) < 0.01
    assert frame.face["jawOpen"] == approx(0.7)
    assert frame.position("r_wrist") == approx(undriven.frames[-1].position("r_wrist"))
    stage.play().assert_smooth()
    assert stage.frames[-1].rotations == approx(undriven.play().frames[-1].rotations, abs=1e-4)
    assert not stage.frames[-1].weights.any()


@pytest.mark.parametrize("physics", [False, True])
def test_wild_input_makes_no_jump_and_stays_within_ten_degrees_of_the_limits(physics):
    stage, random = Stage(physics=physics), np.random.default_rng(physics)
    held(stage, 0.8, joints=dict.fromkeys(JOINTS, (0, 0, 0, 1)))
    for _ in range(8):
        turns = Rotation.random(len(JOINTS), rng=random).as_quat()
        stage.drive(joints=dict(zip(JOINTS, turns, strict=True)), hold=random.uniform(0.05, 0.6))
        stage.play(seconds=random.uniform(0.02, 0.6))
    frame = held(stage, 2.5, joints=dict(zip(JOINTS, turns, strict=True)))
    assert max(past_limits(frame.rotations).values()) < np.radians(10.1)
    stage.play(seconds=1).assert_smooth(feet=False)  # Random legs move the feet.


def test_the_body_follows_a_head_and_hands_wherever_it_stands():
    stage = Stage()
    stage.add_character("default", position=(2, 0, 1), heading=np.pi / 2)
    rest = stage.play(seconds=0.1).frames[-1]
    head = np.add(rest.position("skullbase"), [0.15, -0.25, 0.05])
    places = {"l_wrist": np.add(head, [0.3, -0.3, -0.3]), "r_wrist": np.add(head, [0.2, 0.1, 0.35])}
    frame = held(stage, 1.5, effectors={"head": head, **places})
    for joint, place in {"skullbase": head, **places}.items():
        assert np.linalg.norm(frame.position(joint) - place) < 0.01
    for ankle in ("l_ankle", "r_ankle"):
        assert np.linalg.norm(frame.position(ankle) - rest.position(ankle)) < 0.02
    held(stage, 0.7, effectors={"head": (90, 90, 9), "l_wrist": (-50, 0, 0)})
    del stage.ticks[:2]
    stage.play().assert_smooth()


def test_others_look_at_a_driven_hand():
    stage = Stage()
    stage.add_character("anna", position=(0, 0, 1.5), heading=np.pi)
    stage.perform(block('<gazeShift id="g" target="anna:l_wrist"/>'))
    frame = held(stage, 2, joints={"l_shoulder": RAISED}, character="anna")
    assert eye_error(frame, stage.ticks[-1].frames["anna"].position("l_wrist")) < 1


def test_a_microphone_moves_the_lips_and_ends_a_turn():
    said = Stage().play(block(speech("Where is the station?"))).audio
    said = said[: np.flatnonzero(np.abs(said) > 300)[-1]]
    sound = np.concatenate([np.zeros(12_000), said, np.zeros(24_000)])
    sound = (sound + np.random.default_rng(0).normal(0, 30, len(sound))).astype(np.int16)
    stage = Stage()
    stage.add_anticipator("user", "turn-end")
    stage.perform(block('<head id="h" lexeme="NOD" start="user:end + 0.4"/>'))
    for first in range(0, len(sound), 1200):
        stage.drive(audio=sound[first : first + 1200].tobytes(), anticipator="user")
        stage.play(seconds=0.05)
    stage.play()
    late = 1920
    assert np.array_equal(stage.audio[late : late + len(sound)], sound)
    stopped = (late + 12_000 + len(said)) / 24_000
    assert stage.at("bml1:h:start") == approx(stopped + 0.4, abs=0.1)
    jaw = np.array([frame.face["jawOpen"] for frame in stage.frames])
    assert jaw.max() > 0.15
    assert jaw[(stage.times < 0.5) | (stage.times > stopped + 0.3)].max() < 0.01


def test_sound_at_another_rate_keeps_its_length_and_can_be_unheard():
    tone = 0.3 * np.sin(2 * np.pi * 700 * np.arange(24_000) / 48_000)
    heard, unheard = Stage(), Stage()
    heard.drive(audio=tone, sample_rate=48_000)
    unheard.drive(audio=tone, sample_rate=48_000, audible=False)
    assert np.ptp(np.flatnonzero(np.abs(heard.play().audio) > 1000)) / 24_000 == approx(0.5, abs=0.03)
    assert not unheard.play().audio.any()
    assert max(frame.weights.max() for frame in unheard.frames) > 0.1


def test_a_steered_walk_takes_over_from_bml_stops_at_a_wall_and_turns():
    stage = Stage()
    for name in ("bluebox", "greensphere"):
        stage.remove_target(name)
    stage.set_target("wall", (0, 1, 2.6), (6, 2, 0.2))
    stage.set_target("spot", (0, 0, 1.5))
    stage.play(block('<locomotion id="w" target="spot"/>'), seconds=0.3)
    held(stage, 4, speed=1.4)
    assert 1.8 < stage.path("HumanoidRoot")[:, 2].max() < 2.3
    assert ["a person is walking" in warning["message"] for warning in stage.warnings] == [True]
    held(stage, 1, turn=np.pi / 2)
    stage.play().assert_smooth()
    assert degrees(stage.frames[-1].orientation("HumanoidRoot"), [0, 0.5**0.5, 0, 0.5**0.5]) < 5


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"joints": {"l_sholder": RAISED}}, "did you mean 'l_shoulder'"),
        ({"joints": {"l_elbow": (0, 0, 0, 0)}}, "quaternion"),
        ({"joints": {"l_elbow": (0, np.nan, 0, 1)}}, "quaternion"),
        ({"joints": [RAISED]}, "'joints' must be an instance of Mapping"),
        ({"effectors": {"hand": (0, 1, 0)}}, "choose from head"),
        ({"effectors": {"head": (0, 1)}}, "three numbers"),
        ({"audio": b"RIFF1234"}, "not a file"),
        ({"audio": np.zeros((10, 2))}, "one channel"),
        ({"audio": np.zeros(31 * 8000), "sample_rate": 8000}, "at most 30 s"),
        ({"audio": b"00", "anticipator": "user"}, "unknown anticipator"),
        ({"speed": np.inf}, "finite"),
        ({"hold": -1}, "hold"),
    ],
)
def test_bad_input_is_refused_whole(given, cause):
    stage = Stage()
    with pytest.raises(RealizerError, match=cause):
        stage.drive(face={"jawOpen": 1}, **given)
    assert stage.play(seconds=0.1).frames[-1].face["jawOpen"] == 0
