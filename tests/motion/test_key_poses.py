"""The key-pose format and the parameters of every gesture, measured on frames."""

import re

import numpy as np
import pytest
from lxml import etree
from scipy.spatial.transform import Rotation
from stage import Stage, block, degrees_between, forward, ms

from realizer import BmlError
from realizer.base.files import data_folder
from realizer.motion.keyposes import places
from realizer.motion.keyposes.poses import DIRECTIONS, HAND_PARTS, HANDS, PARTS, TOUCHES

SWEEP = '<Pose><RightHand at="centre chest"/></Pose><Pose after="0.6"><RightHand at="wide chest"/></Pose>'


def gesture(poses, attributes="", **parameters):
    given = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in parameters.items())
    unit = f'<KeyPoses xmlns="" version="1">{poses}</KeyPoses>'
    return block(f'<bmlt:procanimationgesture id="g" {attributes}>{given}{unit}</bmlt:procanimationgesture>')


def played(poses, attributes="", **parameters):
    stage = Stage().play(gesture(poses, attributes, **parameters))
    stage.assert_clean()
    stage.assert_smooth()
    return stage


def held(pose):
    stage = played(f"<Pose>{pose}</Pose>")
    return stage.frame_at(stage.at("bml1:g:stroke"))


def stroke(stage, joint="r_wrist"):
    frames = stage.frames_between(stage.at("bml1:g:strokeStart"), stage.at("bml1:g:strokeEnd"))
    return np.array([frame.position(joint) for frame in frames])


def lasts(stage):
    return stage.at("bml1:g:strokeEnd") - stage.at("bml1:g:strokeStart")


def test_a_place_in_space_is_told_by_the_body():
    frame = held('<RightHand at="centre eyes" out="0.1"/><LeftHand at="side shoulder far"/>')
    assert frame.position("r_wrist")[:2] == pytest.approx([-0.1, frame.position("r_eyeball_joint")[1]], abs=0.005)
    assert frame.position("l_wrist")[:2] == pytest.approx(frame.skeleton.centre("l_shoulder")[:2], abs=0.005)


def test_a_finger_stays_on_the_nose_of_a_head_that_turns():
    def from_nose(turn):
        frame = held(f'<RightHand on="nose" with="index" shape="one" fingers="up"/><Head turn="{turn}"/>')
        head = Rotation.from_quat(frame.orientation("skullbase"))
        return head.inv().apply(frame.position("r_index3") - frame.position("skullbase")), forward(frame, "skullbase")

    (ahead, _), (turned, facing) = from_nose(0), from_nose(40)
    assert degrees_between(facing, [-np.sin(0.7), 0, np.cos(0.7)]) < 1
    assert turned == pytest.approx(ahead, abs=0.015)


@pytest.mark.parametrize(
    ("palm", "fingers", "facing", "along"),
    [
        ("up", "forward", [0, 1, 0], [0, 0, 1]),
        ("forward", "up", [0, 0, 1], [0, 1, 0]),
        ("0 0 -1", "in", [0, 0, -1], [1, 0, 0]),
    ],
)
def test_palm_and_fingers_face_as_they_are_told(palm, fingers, facing, along):
    frame = held(f'<RightHand at="side chest" palm="{palm}" fingers="{fingers}"/>')
    hand = Rotation.from_quat(frame.orientation("r_wrist"))
    assert degrees_between(hand.apply([1, 0, 0]), facing) < 15
    assert degrees_between(hand.apply([0, -1, 0]), along) < 15


def test_the_mirror_image_is_exact():
    poses = SWEEP.replace("</Pose>", '<Head turn="20"/></Pose>', 1)
    right, left = played(poses, 'strokeStart="1.01"'), played(poses, 'strokeStart="1.01"', mirror="true")
    assert stroke(left, "l_wrist") * [-1, 1, 1] == pytest.approx(stroke(right), abs=1e-3)
    assert stroke(left, "l_eyeball_joint") * [-1, 1, 1] == pytest.approx(stroke(right, "r_eyeball_joint"), abs=1e-3)


def test_the_wrist_goes_on_an_arc_and_the_collarbone_goes_along():
    stage = played('<Pose><RightHand at="hip"/></Pose><Pose after="0.7"><RightHand at="overhead"/></Pose>')
    path = stroke(stage)
    chord = path[-1] - path[0]
    assert np.linalg.norm(np.cross(path - path[0], chord), axis=1).max() / np.linalg.norm(chord) > 0.1
    assert np.ptp(stroke(stage, "r_shoulder")[:, 1]) > 0.02


def test_hand_and_fingers_trail_an_arm_that_moves_fast():
    def bend(seconds):
        hand = '<RightHand at="outer {}" shape="open" palm="down" fingers="forward"/>'
        stage = played(f'<Pose>{hand.format("chin")}</Pose><Pose after="{seconds}">{hand.format("waist")}</Pose>')
        frame = stage.frame_at(stage.at("bml1:g:strokeStart") + seconds / 2)
        wrist, knuckle, tip = (frame.position(f"r_{joint}") for joint in ("wrist", "middle1", "middle3"))
        return np.array([degrees_between(knuckle - wrist, [0, -1, 0]), degrees_between(tip - knuckle, [0, -1, 0])])

    hand, fingers = bend(0.4) - bend(4)
    assert fingers - 5 > hand > 5


def test_the_hips_move_over_feet_that_stay():
    stage = played('<Pose><Hips up="0"/></Pose><Pose after="1"><Hips up="-0.2" right="0.05" bend="20"/></Pose>')
    assert stage.path("l_hip")[:, 1].min() == pytest.approx(stage.path("l_hip")[0, 1] - 0.2, abs=0.01)
    for ankle in ("l_ankle", "r_ankle"):
        assert np.ptp(stage.path(ankle), axis=0).max() < 0.005


def test_poses_carry_sync_points_and_holds():
    stage = played(
        '<Pose hold="0.2"><RightHand at="chest"/></Pose>'
        '<Pose after="0.4" sync="stroke low"><RightHand at="waist"/></Pose>'
        '<Pose hold="0.5"><RightHand at="ribs"/></Pose>'
    )
    times = [stage.at(f"bml1:g:{point}") for point in ("strokeStart", "stroke", "low", "strokeEnd", "relax")]
    assert np.diff(times) == ms([0.6, 0, 0.3, 0.5])
    assert stage.frame_at(times[1]).position("r_wrist")[1] == ms(stroke(stage)[:, 1].min())


def test_a_pose_that_it_goes_through_is_passed_at_speed():
    def slowest(through):
        middle = f'</Pose><Pose through="{through}" after="0.6"><RightHand at="side chin"/></Pose>'
        path = stroke(played(SWEEP.replace("</Pose>", middle, 1)))
        return np.linalg.norm(np.diff(path[20:-20], axis=0), axis=1).min() * 60

    assert slowest("false") < 0.1 < 0.3 < slowest("true")


FORMULAS = '<EndEffector target="r_wrist" translation="-0.1 - 0.2 * t; 1.2; 0.3"/>'


@pytest.fixture(params=["KeyPoses", "ProcAnimation"])
def manner(request):
    """Plays a sweep in either format, with these parameters."""

    def play(**parameters):
        bml = gesture(SWEEP, **parameters)
        if request.param == "ProcAnimation":
            bml = bml.replace(SWEEP, FORMULAS).replace("KeyPoses", "ProcAnimation")
        stage = Stage().play(bml)
        stage.assert_clean()
        stage.assert_smooth()
        return stage

    return play


def test_size_scales_the_stroke(manner):
    small, plain, large = (np.ptp(stroke(manner(size=size))[:, 0]) for size in (0.5, 1, 1.2))
    assert small == pytest.approx(plain / 2, rel=0.15)
    assert large > 1.1 * plain


def test_speed_divides_the_durations(manner):
    plain, slow = manner(), manner(speed=0.5)
    assert lasts(slow) == ms(2 * lasts(plain))
    assert slow.at("bml1:g:ready") == ms(2 * plain.at("bml1:g:ready"))


def test_power_sharpens_the_peak_of_speed_on_the_same_way(manner):
    weak, plain, strong = (stroke(manner(power=power)) for power in (0.3, 1, 1.8))
    peaks = [np.linalg.norm(np.diff(path, axis=0), axis=1).max() for path in (weak, plain, strong)]
    assert 1.05 * peaks[0] < peaks[1] < peaks[2] / 1.2
    assert strong[[0, -1]] == pytest.approx(plain[[0, -1]], abs=0.005)


def test_repetition_goes_back_and_makes_the_stroke_again(manner):
    stage = manner(repetition=3)
    wrists = [stage.frame_at(stage.at(f"bml1:g:{point}")).position("r_wrist") for point in ("stroke:2", "stroke:3")]
    assert wrists[0] == pytest.approx(wrists[1], abs=0.01)
    sideways = stroke(stage)[:, 0]
    assert np.count_nonzero(np.diff(np.sign(sideways - sideways.mean()))) == 5


@pytest.mark.parametrize(
    ("poses", "parameters", "cause"),
    [
        ("", {}, "needs from 1"),
        ("<Pose/>", {}, "no <Pose> says anything"),
        ('<Pose><RightHand shape="fist"/></Pose>', {}, "needs a place"),
        ('<Pose><RightHand at="chets"/></Pose>', {}, "did you mean 'chest'"),
        ('<Pose><RightHand at="nose"/></Pose>', {}, 'on="nose"'),
        ('<Pose><RightHand at="chin eyes"/></Pose>', {}, "both say how high"),
        ('<Pose><RightHand at="chin" shape="fsit"/></Pose>', {}, "did you mean 'fist'"),
        ('<Pose><RightHand at="chin" palm="up" fingers="down"/></Pose>', {}, "along one line"),
        ('<Pose><RightHand at="chin" palm="up down"/></Pose>', {}, "points nowhere"),
        ('<Pose><RightHand at="chin" up="nan"/></Pose>', {}, "up"),
        ('<Pose><Head bend="200"/></Pose>', {}, "from -60 to 50"),
        ('<Pose sync="relax"><Head/></Pose>', {}, "cannot be put on a pose"),
        ('<Pose through="true"><Head/></Pose>', {}, "cannot be on the first"),
        (SWEEP, {"speed": 0}, "from 0.25 to 4"),
        (SWEEP, {"size": 9}, "from 0 to 2"),
        (SWEEP, {"repetition": 1.5}, "whole number"),
    ],
)
def test_a_fault_is_refused_with_its_cause(poses, parameters, cause):
    with pytest.raises(BmlError, match=re.escape(cause)):
        Stage().perform(gesture(poses, **parameters))


def test_the_schema_and_the_manual_have_the_words_that_are_read():
    path = data_folder("bml_schemas") / "key_poses.xsd"
    schema = etree.parse(path)
    read = {*places.SIDEWAYS, *places.HEIGHTS, *places.DEPTHS, *places.ON_BODY, *DIRECTIONS, "free"}
    read |= {*HAND_PARTS, *TOUCHES}
    assert {node.get("value") for node in schema.iter("{*}enumeration")} == read
    elements = {*HANDS, *PARTS, "Pose"}
    assert {node.get("name") for node in schema.iter("{*}element")} == elements | {"KeyPoses"}
    manual = (path.parents[1] / "docs/reference/motion-units.md").read_text("utf-8")
    assert read | elements <= set(re.findall(r"`(\w+)`", manual))
