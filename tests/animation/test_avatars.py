"""One block on every avatar: the bounds hold on the bones that are drawn."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from stage import Stage, block, degrees_between, eye_error, finger_error

from realizer import Config
from realizer.formats.avatar import default_avatar, load_avatar

TARGET = np.array([1, 1.2, 1.5])
BLOCK = block(
    '<gesture id="w" lexeme="WAVE" mode="RIGHT_HAND" stroke="1"/><pointing id="p" target="bluebox" stroke="1"/>'
    '<gaze id="z" target="bluebox" ready="0.8" relax="2"/>'
)


@pytest.fixture(scope="module", params=["default", "brunette-t.glb", "mh-female.glb", "minimal.vrm"])
def performed(request):
    """The stage after the block, and the avatar."""
    if request.param == "default":
        return Stage().play(BLOCK), default_avatar()
    path = request.getfixturevalue("corpus") / "avatars" / request.param
    return Stage(Config(avatar=path)).play(BLOCK), load_avatar(path.read_bytes(), path.name)


def drawn(avatar, frame):
    """Where the avatar's own bones are."""
    world = avatar.rig.pose(frame.root, frame.rotations, frame.weights).world
    return {joint: world[node, :3, 3] for joint, node in avatar.rig.nodes.items()}


def test_gaze_and_pointing_are_on_target_and_nothing_jumps(performed):
    stage, avatar = performed
    stage.assert_clean()
    stage.assert_smooth()
    assert max(eye_error(frame, TARGET) for frame in stage.frames_between(0.8, 2)) < 1
    assert finger_error(stage.frame_at(1), TARGET, "l") < 5
    bones = drawn(avatar, stage.frame_at(1))
    if "l_index3" in bones:
        assert degrees_between(bones["l_index3"] - bones["l_index1"], TARGET - bones["l_index1"]) < 5


def test_palms_face_the_same_way_and_feet_are_flat(performed):
    stage, avatar = performed
    for frame, facing in ((stage.frame_at(1), [0, 0, 1]), (stage.frames[-1], [1, 0, 0])):
        bones = drawn(avatar, frame)
        palm = Rotation.from_quat(frame.orientation("r_wrist")).apply([1, 0, 0])
        if "r_pinky1" in bones:
            palm = np.cross(bones["r_index1"] - bones["r_pinky1"], bones["r_middle1"] - bones["r_wrist"])
        assert degrees_between(palm, facing) < 25
        for ankle in ("l_ankle", "r_ankle"):
            assert degrees_between(Rotation.from_quat(frame.orientation(ankle)).apply([0, 1, 0]), [0, 1, 0]) < 1
            assert bones[ankle][1] == pytest.approx(avatar.skeleton.centre(ankle)[1], abs=1e-3)


def test_resting_eyes_are_parallel(performed):
    frame = performed[0].frames[-1]
    left, right = (Rotation.from_quat(frame.orientation(f"{side}_eyeball_joint")) for side in "lr")
    assert (left * right.inv()).magnitude() < 1e-3
