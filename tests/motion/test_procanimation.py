import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer import RealizerError
from realizer.base.xml import read_xml
from realizer.body.joints import INDEX, JOINTS
from realizer.body.skeleton import Skeleton, forward_kinematics
from realizer.body.standard import STANDARD
from realizer.lexicon.lexicon import shipped_lexicon
from realizer.motion.clip import bake
from realizer.motion.manner import RepeatedUnit

_offsets = STANDARD.offsets.copy()
_offsets[[INDEX["r_elbow"], INDEX["r_wrist"]]] = (0, -0.30, 0), (0, -0.25, 0)
SKELETON = Skeleton(_offsets)
TWIST = '<Rotation target="vt6" rotation="0.2; 0.4; 0"/>'


def unit(body):
    return shipped_lexicon().library.read(read_xml(f"<ProcAnimation>\n{body}</ProcAnimation>"))


def turns(body, time=0.0, **values):
    poses = unit(body).sample(np.array([time]), SKELETON, values)
    return {joint: rotation[0] for joint, rotation in poses.rotations.items()}


def placed(rotations, root=_offsets[0]):
    pose = np.array([rotations.get(joint, (0, 0, 0, 1)) for joint in JOINTS], dtype=float)
    return [dict(zip(JOINTS, array, strict=True)) for array in forward_kinematics(_offsets, root, pose)]


def vector(quaternion):
    return Rotation.from_quat(quaternion).as_rotvec()


def wxyz(quaternion):
    return np.roll(quaternion, 1) * np.sign(quaternion[3])


def test_the_euler_triple_that_asap_realizer_computes():
    turn = turns('<Rotation target="vt6" rotation="0.3;0.5;0.7"/>')["vt6"]
    assert wxyz(turn) == pytest.approx([0.9126, 0.2199, 0.1801, 0.2938], abs=5e-5)


@pytest.mark.parametrize(
    ("swivel", "elbow", "shoulder"),
    [
        (0.0, (-0.0440, -0.2877, 0.0727), (0.9813, -0.1310, -0.1285, -0.0575)),
        (0.45, (-0.1290, -0.2641, 0.0601), (0.9694, -0.0990, 0.0186, -0.2237)),
    ],
)
def test_the_arm_that_asap_realizer_computes(swivel, elbow, shoulder):
    arm = turns(f'<EndEffector target="r_wrist" local="true" translation="-0.1;-0.2;0.3" swivel="{swivel}"/>')
    positions, _ = placed(arm)
    assert positions["r_elbow"] - positions["r_shoulder"] == pytest.approx(elbow, abs=5e-5)
    assert wxyz(arm["r_shoulder"]) == pytest.approx(shoulder, abs=5e-5)
    assert wxyz(arm["r_elbow"]) == pytest.approx([0.6770, -0.7360, 0, 0], abs=5e-5)


@pytest.mark.parametrize(
    ("encoding", "first", "last"),
    [
        ("euler", "0.2;0;0", "1;0;0"),
        ("axisangles", "2;0;0;0.2", "1;0;0;1"),
        ("quaternion", "cos(.1);sin(.1);0;0", "-cos(.5);-sin(.5);0;0"),
    ],
)
def test_keyframes_are_sorted_interpolated_and_held(encoding, first, last):
    keys = f'<Keyframe time="0.75" value="{last}"/><Keyframe time="0.25" value="{first}"/>'
    for time, angle in {0: 0.2, 0.375: 0.4, 1: 1}.items():
        turn = turns(f'<Keyframes target="vt6" encoding="{encoding}">{keys}</Keyframes>', time)["vt6"]
        assert vector(turn) == pytest.approx([angle, 0, 0])


@pytest.mark.parametrize(
    "wrist",
    [
        '<Rotation target="r_wrist" local="false" rotation="0;0;0.5"/>',
        '<Keyframes target="r_wrist"><Keyframe time="0" local="false" value="0;0;0.5"/></Keyframes>',
    ],
)
def test_what_is_not_local_holds_against_the_body(wrist):
    positions, orientations = placed(turns(f'{wrist}<EndEffector target="r_wrist" translation="-0.1;1.3;0.3"/>{TWIST}'))
    assert positions["r_wrist"] == pytest.approx([-0.1, 1.3, 0.3])
    assert vector(orientations["r_wrist"]) == pytest.approx([0, 0, 0.5])


def test_a_crouch_keeps_the_foot_level_on_its_goal():
    crouch = '<EndEffector target="root" translation="0;0.8;0"/><EndEffector target="l_ankle" translation=".1;.08;0"/>'
    root = unit(crouch).sample(np.zeros(1), SKELETON, {}).root[0]
    positions, orientations = placed(turns(crouch), root)
    assert root == pytest.approx([0, 0.8, 0])
    assert positions["l_ankle"] == pytest.approx([0.1, 0.08, 0])
    assert positions["l_knee"][2] > 0.1
    assert vector(orientations["l_ankle"]) == pytest.approx([0, 0, 0])


def test_an_effector_wins_over_a_rotation_and_that_over_keyframes():
    effector = '<EndEffector target="r_wrist" local="true" translation="0;-0.2;0.3"/>'
    rotation = '<Rotation target="r_elbow" rotation="0;1;0"/>'
    keyframes = '<Keyframes target="r_elbow"><Keyframe time="0" value="0;0;1"/></Keyframes>'
    assert vector(turns(rotation + keyframes)["r_elbow"]) == pytest.approx([0, 1, 0])
    assert turns(effector + rotation)["r_elbow"] == pytest.approx(turns(effector)["r_elbow"])


def test_vertebrae_that_we_lack_add_to_a_neighbour():
    body = '<Rotation target="vc6" rotation="0.1;0;0"/><Rotation target="vc4" rotation="0.2;0;0"/>'
    assert vector(turns(body)["vc4"]) == pytest.approx([0.3, 0, 0])


def test_parameters_have_defaults_and_undeclared_ones_are_zero():
    body = '<Parameter sid="a" value="0.25"/><Rotation target="vt6" rotation="a + b; 0; 0"/>'
    assert unit(body).parameters == {"a": 0.25, "b": 0}
    assert vector(turns(body)["vt6"])[0] == pytest.approx(0.25)
    assert vector(turns(body, a=0.5, b=0.1)["vt6"])[0] == pytest.approx(0.6)


def test_a_mirrored_track_is_the_mirror_image():
    clip = bake(unit(f'<Include file="gestures/wave"/>{TWIST}'), SKELETON)
    right, left = (placed(dict(zip(t.names, t.table[40], strict=True)))[0] for t in (clip, clip.mirror))
    scale = [-1, 1, 1]
    assert left["l_elbow"] - left["l_shoulder"] == pytest.approx(
        (right["r_elbow"] - right["r_shoulder"]) * scale * STANDARD.length("l_elbow") / 0.30
    )
    assert left["l_index3"] - left["l_wrist"] == pytest.approx((right["r_index3"] - right["r_wrist"]) * scale)


def test_includes_can_be_mirrored_and_overridden():
    both = '<Include file="hands/soft"/><Include file="hands/soft" mirror="true"/>'
    hands = turns(both + '<Rotation target="r_index1" rotation="0.5;0;0"/>')
    assert np.linalg.norm(vector(hands["r_ring2"])) > 0.05
    assert vector(hands["l_ring2"]) == pytest.approx(vector(hands["r_ring2"]) * [1, -1, -1])
    assert vector(hands["r_index1"]) == pytest.approx([0.5, 0, 0])


def test_missing_key_positions_are_filled_in():
    keys = unit('<KeyPosition id="top" time="0.7"/><KeyPosition id="strokeStart" time="0.2"/>').keys
    assert list(keys) == ["start", "ready", "strokeStart", "stroke", "top", "strokeEnd", "relax", "end"]
    assert list(keys.values()) == [0, 0, 0.2, 0.2, 0.7, 1, 1, 1]


def test_a_repeated_unit_plays_its_stroke_again():
    keys = "".join(
        f'<KeyPosition id="{k}" time="{t}"/>' for k, t in {"ready": 0.25, "stroke": 0.5, "relax": 0.75}.items()
    )
    thrice = RepeatedUnit(unit(keys + '<Rotation target="vt6" rotation="t; repeat; 0"/>'), 3)
    strokes = np.array([thrice.keys[name] for name in ("stroke", "stroke:2", "stroke:3")])
    assert strokes * thrice.durations.preferred == pytest.approx([0.5, 1, 1.5])
    expected = Rotation.from_euler("YX", [[n, 0.5] for n in range(3)]).as_rotvec()
    assert vector(thrice.sample(strokes, SKELETON, {}).rotations["vt6"]) == pytest.approx(expected)


def test_a_quick_motion_is_baked_finely():
    clip = bake(unit('<Rotation target="vt6" rotation="0.5 * sin(100 * t); 0; 0"/>'), SKELETON)
    times = np.linspace(0, 1, 9999)
    played = np.interp(times, np.linspace(0, 1, len(clip.table)), vector(clip.table[:, 0])[:, 0])
    assert np.abs(played - 0.5 * np.sin(100 * times)).max() < np.radians(0.25)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<Spin/>", "unknown element 'Spin'"),
        ("<SkeletonInterpolator/>", "needs the attribute 'parts'"),
        ('<Rotation target="vt6" rotation="0;0"/>', "3 formulas"),
        ('<Rotation target="vt6" rotation="0;0;0" locl="true"/>', "did you mean 'local'"),
        ('<EndEffector target="r_elbow" translation="0;0;0"/>', "r_wrist"),
        ('<Keyframes target="vt6"/>', "from 1 to 500"),
        ('<KeyPosition id="k" time="1.5"/>', "from 0 to 1"),
        ('<Parameter sid="e" value="1"/>', "cannot be named 'e'"),
        ('<Include file="nothing"/>', "unknown motion unit 'nothing'"),
        ('<Include file="beat" mirror="true"/>', "only rotations"),
        ('<Include file="soft"/>' * 2, "twice"),
    ],
)
def test_a_fault_has_its_line_and_cause(body, cause):
    with pytest.raises(RealizerError, match=cause) as caught:
        unit(body)
    assert caught.value.line == 2
