"""Two-bone limbs, put together again with scipy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from realizer.body import ik

limbs = st.sampled_from([ik.ARM, ik.LEG])
bones = st.floats(0.1, 0.5)
on_axes = st.sampled_from([sign * axis for sign in (0.3, -0.3, 0, 1e6) for axis in np.eye(3)])
goals = st.tuples(*[st.floats(-0.6, 0.6)] * 3).map(np.array) | on_axes


def solved(limb, upper, lower, goal, swivel):
    base, middle = map(Rotation.from_quat, ik.reach(limb, upper, lower, np.array(goal), swivel))
    joint = base.apply([0, -upper, 0])
    return joint, joint + (base * middle).apply([0, -lower, 0]), middle.as_rotvec()


@given(limbs, bones, bones, goals, st.floats(-4, 4))
def test_the_end_gets_as_near_as_it_can_and_the_hinge_bends_its_own_way(limb, upper, lower, goal, swivel):
    _, end, bend = solved(limb, upper, lower, goal, swivel)
    asked = np.linalg.norm(goal)
    reachable = np.clip(asked, abs(upper - lower) + 1e-3, 0.999 * (upper + lower))
    assert np.linalg.norm(end - goal) == pytest.approx(abs(asked - reachable), abs=1e-6)
    assert bend[1:] == pytest.approx([0, 0])
    assert (bend[0] < 0) == (limb is ik.ARM)


@given(limbs, goals.filter(lambda goal: np.linalg.norm(goal) > 0.01), st.floats(-3, 3))
def test_swivel_turns_the_middle_joint_about_the_line_to_the_goal(limb, goal, swivel):
    turn = Rotation.from_rotvec(-swivel * goal / np.linalg.norm(goal))
    plain, swivelled = (solved(limb, 0.3, 0.25, goal, angle)[0] for angle in (0, swivel))
    np.testing.assert_allclose(swivelled, turn.apply(plain), atol=1e-6)


@pytest.mark.parametrize(("swivel", "elbow"), [(0, (-0.0440, -0.2877, 0.0727)), (0.45, (-0.1290, -0.2641, 0.0601))])
def test_the_elbows_that_asap_realizer_computes(swivel, elbow):
    assert solved(ik.ARM, 0.30, 0.25, (-0.1, -0.2, 0.3), swivel)[0] == pytest.approx(elbow, abs=5e-5)


def test_a_knee_bends_forward():
    assert solved(ik.LEG, 0.5, 0.5, (0, -0.8, 0), 0)[0] == pytest.approx([0, -0.4, 0.3])
