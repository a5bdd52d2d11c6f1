"""The contact forces between a hanging arm and its body's trunk and thighs, which are taken for four capsules."""

from math import isnan, sqrt

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2, Array3, Struct
from realizer.body import vector as vec
from realizer.body.collision import collision_model
from realizer.body.easing import clamp
from realizer.body.joints import INDEX, ROOT, SIDES
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import Skeleton
from realizer.body.vector import Vector
from realizer.physics import linear
from realizer.physics.chain import STEP, TICK, Chain, State
from realizer.physics.jacobians import Points
from realizer.physics.masses import mass_model

_BRAKING = np.array([16.0, 28.0, 36.0, 36.0])
"""Each point slows down at this rate as it nears the body [m/s^2], so that it lands and does not strike."""
_RECOVERY = 25.0
"""One that is inside leaves at this speed for each metre of depth [1/s]."""
_MOST_CHANGE = 0.5
"""Of the wrist's velocity in one step [m/s]."""
_GRIP = 0.7
"""How much of the needed change one step makes."""

# The points that collide: the elbow, the middle of the forearm, the wrist and the fingers; with their thickness [m].
_THICKNESS = np.array([0.04, 0.038, 0.032, 0.05])
_PROBES, _LINKS = len(_THICKNESS), (1, 1, 1, 2, 0, 1, 2)
"""The link of each, and then of the centres of mass."""
_WRIST, _FINGERS = 2, 0.13
_PUSHED = np.array([0, 1, _WRIST, _WRIST])
"""A hand is too light to take the force, so the forearm does."""
CARRIERS = np.array([[INDEX[ROOT], INDEX["vt10"]]] * 2 + [[INDEX[f"{s}_hip"]] * 2 for s in SIDES])
"""(capsules, 2): the joint that carries each end."""


class ArmCollider(Struct):
    """One arm's contacts. What is not otherwise marked is (probes, capsules), and holds for the present tick."""

    points: Points
    """The probes, and then the centres of mass."""
    carried_ends: Array3
    ends: Array3
    """(capsules, 2, 3): from their `CARRIERS`, and in the space of the chain [m]."""
    clearance: Array2
    gaps: Array2
    """The distance to keep from the capsule's axis, and what there is beyond that [m]."""
    rows: Array3
    """(probes, capsules, axes): from spins to how fast the gap widens."""
    expected: Array2
    drift: Array2
    """The gap if only the arm moved, NaN before the first tick [m]; and how fast the body widens it [m/s]."""
    masses: Array2
    """(links, 6): for each row of the Jacobian of its centre."""
    needed: Array1
    """The torques that the last step called for."""
    direction: Array1
    response: Array1
    mass_matrix: Array2
    """Scratch: the torques of a unit of force at the contact, the spins that a unit of impulse gives, and why."""

    def __init__(self, chain: Chain, skeleton: Skeleton) -> None:
        size, solids, forearm = mass_model(skeleton).size, collision_model(skeleton).solids, chain.offsets[2]
        probes = [0 * forearm, forearm / 2, forearm, -_FINGERS * size * Y]
        self.points = Points(chain, _LINKS, np.array([*probes, *chain.centres]))
        pelvis, chest = solids["pelvis"], solids["chest"]
        depth = min(chest.radii[2], chest.radii[0])
        hips, knees = (np.array([skeleton.centre(f"{s}_{joint}") for s in SIDES]) for joint in ("hip", "knee"))
        thigh = max(pelvis.radii[0] - hips[0, 0], 0.08 * size)
        ends = [[solid.centre + sign * (solid.radii[0] - depth) * X for solid in (pelvis, chest)] for sign in (1, -1)]
        ends += [[hip + 0.02 * Z, knee] for hip, knee in zip(hips, knees, strict=True)]
        centres = np.array([[skeleton.centre(skeleton.names[joint]) for joint in pair] for pair in CARRIERS])
        self.carried_ends, self.ends = np.array(ends) - centres, np.zeros(centres.shape)
        self.clearance = np.array([depth, depth, thigh, thigh]) + size * _THICKNESS[:, None]
        pairs, axes = self.clearance.shape, chain.free.size
        self.gaps, self.drift, self.expected = np.zeros(pairs), np.zeros(pairs), np.full(pairs, np.nan)
        self.rows, self.masses = np.zeros((*pairs, axes)), np.zeros((len(chain.names), 6))
        self.needed, self.direction, self.response = np.zeros((3, axes))
        self.mass_matrix = np.zeros((axes, axes))

    def set_inertias(self, inertias: Array) -> None:
        """Those with which the links are simulated (links, 3)."""
        self.masses[:, :3], self.masses[:, 3:] = self.points.chain.masses[:, None], inertias.mean(axis=1)[:, None]


@compiled
def measure_gaps(collider: ArmCollider) -> None:
    """As a tick begins, once `points` and `ends` are in their places."""
    for probe in range(_PROBES):
        jacobian = collider.points.jacobians[_PUSHED[probe]]
        for capsule in range(len(collider.ends)):
            away = _from_axis(collider.ends[capsule], vec.get(collider.points.places, probe))
            distance, row = vec.length(away) + 1e-9, collider.rows[probe, capsule]
            linear.clear(row)
            for axis in range(3):
                linear.add_scaled(row, jacobian[axis], away[axis] / distance)
            gap = distance - collider.clearance[probe, capsule]
            # What the arm's own motion does not explain is the body's. A surface that moved by ticks would shake it.
            drift = (gap - collider.expected[probe, capsule]) / TICK
            collider.drift[probe, capsule] = 0.0 if isnan(drift) else clamp(drift, -1.0, 1.0)
            collider.gaps[probe, capsule] = collider.expected[probe, capsule] = gap


@compiled
def _from_axis(ends: Array2, place: Vector) -> Vector:
    """To `place` from the nearest point between a capsule's ends."""
    along, away = vec.subtract(vec.get(ends, 1), vec.get(ends, 0)), vec.subtract(place, vec.get(ends, 0))
    return vec.subtract(away, vec.scale(along, clamp(vec.dot(away, along) / vec.dot(along, along), 0.0, 1.0)))


@compiled
def wrist_speed(collider: ArmCollider, spins: Array1) -> float:
    """Against the shoulder [m/s]."""
    wrist = collider.points.jacobians[_WRIST]
    return vec.length((linear.dot(wrist[0], spins), linear.dot(wrist[1], spins), linear.dot(wrist[2], spins)))


@compiled
def add_contacts(collider: ArmCollider, state: State) -> None:
    """Add their torques for the next step to the state's."""
    # The body is looked at every second step. The mean of two steps has no ripple from that.
    linear.add_scaled(state.torques, collider.needed, 0.5)
    linear.clear(collider.needed)
    excess = _join_contacts(collider, state.spins)
    if excess > 0:
        _find_response(collider)
        enough = _GRIP * excess / (linear.dot(collider.direction, collider.response) + 1e-9)
        impulse = min(enough, _MOST_CHANGE / (wrist_speed(collider, collider.response) + 1e-9))
        linear.add_scaled(collider.needed, collider.direction, impulse / STEP)
        linear.add_scaled(state.torques, collider.needed, 0.5)


@compiled
def _join_contacts(collider: ArmCollider, spins: Array1) -> float:
    """Set `direction`, and advance the gaps by a step. Returns by how much the worst gap closes too fast [m/s].

    However many points touch, they make one contact: each by itself would add up to a bounce.
    """
    most, total = 0.0, 1e-300
    linear.clear(collider.direction)
    for probe in range(_PROBES):
        for capsule in range(len(collider.ends)):
            gap, own = collider.gaps[probe, capsule], linear.dot(collider.rows[probe, capsule], spins)
            leaving = own + collider.drift[probe, capsule]
            excess = max(-leaving - min(_RECOVERY * gap, sqrt(2 * _BRAKING[probe] * abs(gap))), 0.0)
            linear.add_scaled(collider.direction, collider.rows[probe, capsule], excess)
            most, total = max(most, excess), total + excess
            collider.gaps[probe, capsule] += STEP * leaving
            collider.expected[probe, capsule] += STEP * own
    for axis in range(len(spins)):
        collider.direction[axis] /= total
    return most


@compiled
def _find_response(collider: ArmCollider) -> None:
    matrix = collider.mass_matrix
    for axis in range(len(matrix)):
        linear.clear(matrix[axis])
        matrix[axis, axis] = 1 - collider.points.chain.free[axis // 3, axis % 3]
        for link in range(len(collider.masses)):
            for row in range(6):
                jacobian = collider.points.jacobians[_PROBES + link, row]
                linear.add_scaled(matrix[axis], jacobian, collider.masses[link, row] * jacobian[axis])
    linear.copy(collider.response, collider.direction)
    linear.solve(matrix, collider.response)
