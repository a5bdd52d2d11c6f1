"""Quaternions, with scipy as the oracle."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from realizer.body import quaternion as quat

vectors = st.tuples(*[st.floats(-4, 4)] * 3).map(np.array)
directions = vectors.filter(lambda v: np.linalg.norm(v) > 1e-3).map(lambda v: v / np.linalg.norm(v))
half_turns = directions.map(lambda axis: np.append(axis, 0.0))
turns = vectors.map(lambda v: Rotation.from_rotvec(v).as_quat()) | half_turns


def assert_same(actual, expected):
    assert np.linalg.norm(actual, axis=-1) == pytest.approx(1)
    assert np.max((Rotation.from_quat(actual) * expected.inv()).magnitude()) < 1e-7


@given(turns, turns, vectors)
def test_products_inverses_and_matrices(a, b, vector):
    first, second = Rotation.from_quat(a), Rotation.from_quat(b)
    assert_same(quat.multiply(a, b), first * second)
    assert_same(quat.inverse(a), first.inv())
    assert_same(quat.from_axes(*first.as_matrix().T), first)
    np.testing.assert_allclose(quat.to_matrix(a), first.as_matrix(), atol=1e-12)
    np.testing.assert_allclose(quat.rotate(a, vector), first.apply(vector), atol=1e-12)
    np.testing.assert_allclose(
        quat.rotate(quat.mirror(a), vector * [-1, 1, 1]), first.apply(vector) * [-1, 1, 1], atol=1e-12
    )


@given(vectors)
@example(np.zeros(3))
@example(np.array([np.pi, 0, 0]))
def test_euler_angles_and_rotation_vectors(vector):
    assert_same(quat.from_euler(vector), Rotation.from_euler("zxy", vector[[2, 0, 1]]))
    turn = quat.from_rotation_vector(vector)
    assert_same(turn, Rotation.from_rotvec(vector))
    for same in (turn, -turn):
        back = quat.to_rotation_vector(same)
        assert np.linalg.norm(back) <= np.pi + 1e-12
        assert_same(turn, Rotation.from_rotvec(back))


@given(directions, directions, st.sampled_from([1, 1e-3, 1e-5, 1e-7, 0]), st.sampled_from([1, -1]))
def test_between_is_the_shortest_turn_also_for_like_and_opposite_directions(a, aside, distance, sign):
    b = quat.normalize(sign * a + 0.9 * distance * aside)
    turn = Rotation.from_quat(quat.between(a, b))
    np.testing.assert_allclose(turn.apply(a), b, atol=1e-5)
    assert turn.magnitude() == pytest.approx(np.arctan2(np.linalg.norm(np.cross(a, b)), a @ b), abs=1e-5)


@given(turns, directions, st.floats(0, 3.1), st.floats(0, 1), st.sampled_from([1, -1]))
def test_interpolation_goes_the_short_way(a, axis, angle, weight, sign):
    b = sign * (Rotation.from_quat(a) * Rotation.from_rotvec(axis * angle)).as_quat()
    oracle = Slerp([0, 1], Rotation.from_quat([a, b]))
    assert_same(quat.slerp(a, b, np.array([weight])), oracle(weight))
    assert_same(quat.blend(a, b, np.array([0.5])), oracle(0.5))


def test_leading_axes_broadcast():
    a, b = Rotation.random(3, 1), Rotation.random(5, 2)
    products = quat.multiply(a.as_quat()[:, None], b.as_quat())
    for row in range(3):
        assert_same(products[row], a[row] * b)
