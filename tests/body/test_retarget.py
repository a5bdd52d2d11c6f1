import json
from dataclasses import asdict

import numpy as np
import pytest
from formats.avatar_files import AvatarFile, frame_of, pose_of, stick_figure
from scipy.spatial.transform import Rotation

from realizer.body import quaternion as quat
from realizer.body.frame import Frame
from realizer.body.joints import FINGERS, INDEX, JOINTS, PARENT, SIDES
from realizer.body.node_tree import rotation_of
from realizer.body.rig import unflatten
from realizer.body.standard import STANDARD
from realizer.export.model import Model
from realizer.formats.avatar import default_avatar, load_avatar


def with_twist_bones():
    figure = stick_figure()
    figure.add_node("LeftForeArm", name="LeftForeArmTwist", translation=[0.2, 0, 0])
    hand = figure.index("RightHand")
    figure.node("RightForeArm")["children"].remove(hand)
    figure.add_node("RightForeArm", name="between", rotation=[0.6, 0, 0, 0.8], children=[hand])
    return figure


def with_jaw():
    figure = stick_figure()
    figure.add_node("Head", name="Jaw", translation=[0, 0.02, 0.02])
    return figure


def all_of_hanim():
    nodes = [{"name": f"hanim_{j}", "translation": STANDARD.offsets[INDEX[j]].tolist()} for j in JOINTS]
    for joint in JOINTS[1:]:
        nodes[INDEX[PARENT[joint]]].setdefault("children", []).append(INDEX[joint])
    return AvatarFile({"nodes": nodes, "scenes": [{"nodes": [0]}]})


def flat_eyed_vrm():
    return stick_figure().as_vrm(1, lookAt={"type": "bone", "rangeMapHorizontalOuter": {"outputScale": 10}})


RIGS = {
    "default": AvatarFile.default,
    "T-pose": stick_figure,
    "H-Anim": all_of_hanim,
    "twist bones": with_twist_bones,
    "jaw": with_jaw,
    "VRM 0": lambda: stick_figure().as_vrm(0),
    "VRM 1": flat_eyed_vrm,
    "uneven scale": lambda: stick_figure().wrap(scale=[120, 100, 90]),
    "few bones": lambda: stick_figure().hide("Spine1", "Spine2", "Neck", "Shoulder", "Eye", "Toe", "Ring"),
    "no hands or feet": lambda: stick_figure().hide("Hand", "Foot"),
}


@pytest.fixture(scope="module", params=[*RIGS, "brunette-t.glb", "mh-female.glb", "minimal.vrm"])
def avatar(request):
    if request.param in RIGS:
        return RIGS[request.param]().load()
    path = request.getfixturevalue("corpus") / "avatars" / request.param
    return load_avatar(path.read_bytes(), path.name)


def random_frames(avatar, count=8):
    random = np.random.default_rng(1)
    rotations = quat.normalize(random.normal(size=(count, len(JOINTS), 4)))
    return random.normal(size=(count, 3)), rotations, random.uniform(size=(count, 52))


def test_every_mapped_bone_lands_on_its_joint_in_any_pose(avatar):
    roots, rotations, weights = random_frames(avatar)
    worlds = avatar.rig.pose(roots, rotations, weights).world
    for world, *parts in zip(worlds, roots, rotations, weights, strict=True):
        frame = Frame(avatar.skeleton, *parts, np.zeros(0, np.int16))
        for joint, node in avatar.rig.nodes.items():
            assert np.linalg.norm(world[node, :3, 3] - frame.position(joint)) < 1e-6, joint


def test_bones_keep_their_lengths_and_only_the_hips_travel(avatar):
    roots, rotations, weights = random_frames(avatar)
    rotations[:, INDEX["sacroiliac"]] = quat.IDENTITY
    translations = avatar.rig.pose(roots, rotations, weights).local[..., :3, 3]
    others = [node for joint, node in avatar.rig.nodes.items() if joint != "HumanoidRoot"]
    assert np.abs(translations[:, others] - avatar.rig.tree.local[others, :3, 3]).max() < 1e-5


def test_the_skeleton_stands_in_the_neutral_pose(avatar):
    skeleton = avatar.skeleton
    centre = skeleton.centre
    assert (centre("l_ankle") + centre("r_ankle"))[0] == pytest.approx(0, abs=1e-9)
    for side, sign in zip(SIDES, (1, -1), strict=True):
        offset = {joint[2:]: skeleton.offsets[INDEX[joint]] for joint in JOINTS if joint[:2] == f"{side}_"}
        for joint in ("elbow", "wrist", "knee", "ankle"):
            assert (offset[joint][0], offset[joint][2]) == (0, 0)
            assert offset[joint][1] < -0.1
        for joint in (f"{finger}{n}" for finger in FINGERS for n in (2, 3)):
            assert quat.normalize(offset[joint]) == pytest.approx([0, -1, 0], abs=1e-6)
        across = centre(f"{side}_index1") - centre(f"{side}_pinky1")
        assert abs(across[0]) < 1e-6 < across[2]
        assert quat.normalize(offset["thumb2"]) == pytest.approx([0, -0.707, 0.707], abs=0.01)
        toes = centre(f"{side}_midtarsal") - centre(f"{side}_ankle")
        assert abs(toes[0]) < 0.15 * toes[2]
        assert sign * centre(f"{side}_shoulder")[0] > 0.05


def test_the_plain_description_gives_the_same_pose(avatar):
    """The docstring's formula, from JSON, with scipy in the place of three.js."""
    description = json.loads(json.dumps(asdict(avatar.rig.description)))
    root, rotations, weights = (batch[0] for batch in random_frames(avatar))
    frame = Frame(avatar.skeleton, root, rotations, weights, np.zeros(0, np.int16))
    tree, local = avatar.rig.tree, avatar.rig.tree.local.copy()

    def world_of(node):
        if node < 0:
            return np.reshape(description["model"], (4, 4)).T
        return world_of(tree.parents[node]) @ local[node]

    for bone in description["bones"]:
        joint, twisting = JOINTS[bone["joint"]], rotations[bone["twist_joint"]]
        _, y, _, w = -twisting if twisting[3] < 0 else twisting
        turn = (
            Rotation.from_quat(frame.orientation(joint))
            * Rotation.from_quat(frame.rotation(joint)).inv() ** bone["damping"]
            * Rotation.from_euler("y", bone["twist_share"] * 2 * np.arctan2(y, w))
            * Rotation.from_euler("x", bone["jaw_angle"] * frame.face["jawOpen"])
        )
        placed = np.eye(4)
        placed[:3, :3], placed[:3, 3] = turn.as_matrix(), frame.position(joint)
        world = placed @ np.reshape(bone["matrix"], (4, 4)).T
        local[bone["node"]] = np.linalg.inv(world_of(tree.parents[bone["node"]])) @ world
    pose = avatar.rig.pose(root, rotations, weights)
    assert np.array([world_of(node) for node in tree.order]) == pytest.approx(pose.world[list(tree.order)])
    assert local == pytest.approx(pose.local, abs=1e-8)


def turned(avatar, node, face=None, **degrees):
    """How a node turns in the world, as a rotation vector in degrees."""
    before, after = (pose.world[node, :3, :3] for pose in (pose_of(avatar), pose_of(avatar, face, **degrees)))
    return Rotation.from_matrix(after @ np.linalg.inv(before)).as_rotvec(degrees=True)


def test_local_rotations_are_those_of_the_joints():
    figure = stick_figure()
    rotations = rotation_of(pose_of(figure.load(), vl5=(10, 0, 0), vl3=(20, 0, 0)).local)
    assert Rotation.from_quat(rotations[figure.index("Spine")]).as_rotvec(degrees=True) == pytest.approx([30, 0, 0])


def test_the_forearm_shares_the_twist_of_the_wrist_but_not_its_bend():
    figure = stick_figure()
    avatar, forearm = figure.load(), figure.index("LeftForeArm")
    assert turned(avatar, forearm, l_wrist=(0, 80, 0)) == pytest.approx([0, 40, 0], abs=10)
    assert turned(avatar, forearm, l_wrist=(0, 0, 60)) == pytest.approx([0, 0, 0], abs=1e-6)
    assert turned(avatar, figure.index("LeftHand"), l_wrist=(0, 80, 0)) == pytest.approx([0, 80, 0])


def test_twist_grows_along_a_forearm_with_twist_bones():
    figure = with_twist_bones()
    names = ("LeftForeArm", "LeftForeArmTwist", "LeftHand")
    near, far, hand = (turned(figure.load(), figure.index(name), l_wrist=(0, 80, 0))[1] for name in names)
    assert 0 < near < 20 < 50 < far < hand


def test_an_elbow_that_is_bent_at_rest_still_hinges_forward():
    figure = stick_figure()
    figure.node("LeftArm")["rotation"] = Rotation.from_euler("xz", (50, -40), degrees=True).as_quat().tolist()
    figure.node("LeftForeArm")["rotation"] = Rotation.from_euler("y", -70, degrees=True).as_quat().tolist()
    hinge = pose_of(figure.load()).world[figure.index("LeftArm"), :3, :3] @ [0, -1, 0]
    assert hinge == pytest.approx([-1, 0, 0], abs=1e-6)


def test_a_jaw_bone_opens_the_mouth_only_where_no_shape_does():
    figure = with_jaw()
    assert turned(figure.load(), figure.index("Jaw"), {"jawOpen": 1})[0] > 15
    figure.add_square(shapes=["jawOpen"])
    assert turned(figure.load(), figure.index("Jaw"), {"jawOpen": 1})[0] == pytest.approx(0)


def test_vrm_eyes_keep_to_their_range():
    avatar = flat_eyed_vrm().load()
    assert turned(avatar, avatar.rig.nodes["l_eyeball_joint"], l_eyeball_joint=(0, 30, 0))[1] == pytest.approx(10)


def skin(avatar, **degrees):
    return np.concatenate([posed.positions for posed in Model(avatar).pose(frame_of(avatar, **degrees))])


def raised_arms():
    figure = AvatarFile.default()
    for name, degrees in (("LeftArm", 45), ("RightArm", -45)):
        own = Rotation.from_quat(figure.node(name).get("rotation", [0, 0, 0, 1]))
        figure.node(name)["rotation"] = (Rotation.from_euler("z", degrees, degrees=True) * own).as_quat().tolist()
    return figure


@pytest.mark.parametrize(
    "variant",
    [
        raised_arms,
        lambda: AvatarFile.default().turn_bone_frames(seed=3),
        lambda: AvatarFile.default().wrap(scale=[100] * 3, translation=[30, -20, 500]),
        lambda: AvatarFile.default().wrap(scale=[0.01] * 3, rotation=[0.5**0.5, 0, 0, 0.5**0.5]),
        lambda: AvatarFile.default().wrap(rotation=[0, 0.6, 0, 0.8]),
        lambda: AvatarFile.default().as_vrm(0),
    ],
    ids=["T-pose", "bone axes", "centimetres", "tiny and Z up", "turned", "VRM 0"],
)
def test_the_skin_does_not_depend_on_how_the_file_was_exported(variant):
    pose = {
        "l_elbow": (-90, 0, 0),
        "l_wrist": (0, 70, 0),
        "r_shoulder": (-60, 0, -20),
        "r_index1": (0, 0, 60),
    }
    assert np.abs(skin(variant().load(), **pose) - skin(default_avatar(), **pose)).max() < 1e-3


@pytest.mark.parametrize("avatar", ["default", "brunette-t.glb", "mh-female.glb"], indirect=True)
def test_soles_are_on_the_floor(avatar):
    points = skin(avatar)
    for sign in (1, -1):
        assert points[sign * points[:, 0] > 0, 1].min() == pytest.approx(0, abs=0.003)


def test_feet_stay_as_flat_as_in_the_file_when_the_legs_are_straightened(avatar):
    rig = avatar.rig
    rest, neutral = unflatten(rig.description.model) @ rig.tree.world, pose_of(avatar).world
    for node in (rig.nodes[joint] for joint in ("l_ankle", "r_ankle", "skullbase") if joint in rig.nodes):
        assert neutral[node, 1, :3] == pytest.approx(rest[node, 1, :3], abs=1e-6)
