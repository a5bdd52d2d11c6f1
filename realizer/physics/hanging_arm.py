"""An arm that a controller has made physical: a chain that hangs from the shoulder, and collides with the body."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled, keeps_gil
from realizer.base.jit.structs import Array1, Array2, Indices, Struct
from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp
from realizer.body.joint_limits import left_range
from realizer.body.joints import INDEX, PARENT_INDEX
from realizer.body.quaternion import Array
from realizer.body.rotation import Rotation
from realizer.body.skeleton import Skeleton
from realizer.body.vector import Vector
from realizer.physics import linear
from realizer.physics.arm_contacts import CARRIERS, ArmCollider, add_contacts, measure_gaps, wrist_speed
from realizer.physics.chain import STEP, STEPS_IN_TICK, Chain, State, of_joint, read_angles, slow_down
from realizer.physics.effects import PARTS, Drag, Drive, Effect
from realizer.physics.history import History, acceleration, advance
from realizer.physics.jacobians import Points, centres_of, follow
from realizer.physics.masses import GRAVITY, mass_model
from realizer.physics.pose_sample import SWAYING, PoseSample
from realizer.physics.springs import JointSprings, add_drags, add_limits
from realizer.physics.trajectory import Trajectory, vector_at

_MOST_JOLT = 30.0
"""Of the shoulder [m/s^2]."""
_CALM = 0.03
"""A joint that turns more slowly than this has nearly stopped [rad/s]."""

# For the shoulder, the elbow and the wrist of de Leva's subject.
_TISSUE = np.array([0.5, 0.15, 0.07])[:, None]
"""The damping that a limp arm has [N m s/rad]."""
_STOPS = np.array([25.0, 25.0, 9.0])[:, None]
_STRENGTH = np.array([20.0, 10.0, 2.0])
"""The most that a controller's springs exert [N m]."""

_SHOULDER = np.array([[-3.0, -1.2, -0.35], [0.8, 1.2, 3.0]])
"""The left one's range, as a box around its rotation vector."""
_TOP_SPEED = 3.8
"""Of the wrist against the shoulder [m/s]. An arm that falls from above the head is held back a little."""


class HangingArm(Struct):
    """A simulated shoulder, elbow and wrist. Its `trajectory` has their local rotations.

    It begins where two `poses` have the arm, the first at `now` and the second a `step` later [s]. A tick is
    `begin_tick` and `place_arms`, then `exert` before each step and after the last, and `end_tick`.
    """

    joints: Indices
    offsets: Array2
    """Those of the whole skeleton."""
    state: State
    centres: Points
    collider: ArmCollider
    shoulder: History
    gravity: Array1
    """What it feels in the axes of its base, less the `GRAVITY` that pybullet gives it there [m/s^2]."""
    pull: Array1
    """The torques of the controllers' springs with every angle at zero [N m]."""
    strength: Array1

    def __init__(self, skeleton: Skeleton, part: str, poses: Array, step: float, now: float) -> None:
        self.joints, self.offsets = np.array([INDEX[joint] for joint in PARTS[part]]), skeleton.offsets
        chain, self._size = _chain(skeleton, part), mass_model(skeleton).size
        self.state, self.centres, self.collider = State(chain), centres_of(chain), ArmCollider(chain, skeleton)
        angles, later = quat.to_rotation_vector(poses[:, self.joints])
        self.state.spin_rows[:] = blending.spins(poses[:, self.joints], step) * chain.free
        later = np.where(np.abs(later - angles).max(axis=1, keepdims=True) < 1, later, angles)  # Not past a half turn.
        self.trajectory = Trajectory.empty(self.joints, STEPS_IN_TICK + 1)
        self.trajectory.set(now, step, np.array([angles, later]) * chain.free)
        self.shoulder, self.gravity, self.pull = History(), np.zeros(3), np.zeros(chain.free.size)
        self.strength = _STRENGTH * self._size**3
        self._set_effects(())

    @property
    def is_calm(self) -> bool:
        """Whether it has nearly stopped."""
        return bool(np.abs(self.state.spins).max() < _CALM)

    def begin_tick(self, time: float, effects: Sequence[Effect], gap: bool) -> None:
        """After a `gap`, earlier poses tell nothing."""
        if effects != self._effects:
            self._set_effects(effects)
        if self.shoulder.is_empty:
            self.state.set_angles(np.array([vector_at(self.trajectory, time, j) for j in range(len(self.joints))]))
        if gap:
            self.shoulder.forget()

    @staticmethod
    def exert(arms: Sequence["HangingArm"], step: int) -> None:
        """Read the angles after so many steps of the tick, and set the torques for the next, if there is one."""
        _exert(arms, [arm.springs for arm in arms], step)

    def end_tick(self, time: float) -> bool:
        """For the tick from `time` on. False if it diverged."""
        if not np.isfinite(self.state.coordinates).all():
            return False
        self.trajectory.set(time, STEP, self.state.path.reshape(self.trajectory.rows.shape))
        return True

    def _set_effects(self, effects: Sequence[Effect]) -> None:
        chain, (stiffness, damping, pull) = self.state.chain, np.zeros((3, 3, 3))
        drags = []
        for effect in effects:
            if isinstance(effect, Drive) and effect.joint in chain.names:
                place = chain.names.index(effect.joint), effect.axis
                stiffness[place] += effect.stiffness
                damping[place] += effect.damping
                pull[place] += effect.stiffness * effect.angle
            elif isinstance(effect, Drag) and effect.joint in chain.names:
                drags.append((chain.names.index(effect.joint), effect.turning, effect.moving))
        damping = np.maximum(damping, _TISSUE * self._size**3.5)
        self._effects, self.pull[:] = effects, pull.ravel()
        self.springs = JointSprings(chain, stiffness, damping, _STOPS * self._size**3, drags)
        self.state.inertias = self.springs.inertias.tobytes()
        self.collider.set_inertias(self.springs.inertias)


@lru_cache(maxsize=64)
def _chain(skeleton: Skeleton, part: str) -> Chain:
    shoulder, elbow, wrist = joints = PARTS[part]
    ranges = np.array([_SHOULDER, left_range("elbow") + np.outer([0.1, -0.08], quat.X), 0.85 * left_range("wrist")])
    if part == "r_arm":
        ranges = np.sort(ranges * [1, -1, -1], axis=1)
    offsets = np.diff([skeleton.centre(joint) for joint in (shoulder, shoulder, elbow, wrist)], axis=0)
    segments = mass_model(skeleton).segments
    return Chain(joints, offsets, [segments[joint] for joint in joints], ranges, elbow)


@Kernel
def place_arms(arms: Sequence[HangingArm], samples: Sequence[PoseSample]) -> None:
    """Begin a tick of each beside this pose of its body."""
    for row in range(len(arms)):
        arm, rotations = arms[row], samples[row].rotations
        shoulder, base = _carried(arm, rotations, PARENT_INDEX[arm.joints[0]], vec.get(arm.offsets, arm.joints[0]))
        advance(arm.shoulder, vec.add(vec.get(samples[row].roots, SWAYING), shoulder))
        _find_gravity(arm, base)
        for capsule in range(len(CARRIERS)):
            for end in range(2):
                offset = vec.get(arm.collider.carried_ends[capsule], end)
                place, _ = _carried(arm, rotations, CARRIERS[capsule, end], offset)
                vec.put(arm.collider.ends[capsule], end, rot.rotate(rot.inverse(base), vec.subtract(place, shoulder)))
        follow(arm.collider.points, arm.state.angles)
        measure_gaps(arm.collider)


@compiled
def _carried(arm: HangingArm, rotations: Array2, joint: int, offset: Vector) -> tuple[Vector, Rotation]:
    """A point at an offset from one of the skeleton's joints: its place from the root, and the joint's orientation."""
    place, orientation = offset, rot.IDENTITY
    while joint >= 0:
        place = rot.rotate(rot.get(rotations, joint), place)
        orientation = rot.multiply(rot.get(rotations, joint), orientation)
        if joint:
            place = vec.add(place, vec.get(arm.offsets, joint))
        joint = PARENT_INDEX[joint]
    return place, orientation


@compiled
def _find_gravity(arm: HangingArm, base: Rotation) -> None:
    """The shoulder's acceleration is felt as a part of it."""
    jolt = acceleration(arm.shoulder)
    jolt = vec.scale(jolt, 1 / max(1.0, vec.length(jolt) / _MOST_JOLT))
    felt = rot.rotate(rot.inverse(base), vec.subtract((GRAVITY[0], GRAVITY[1], GRAVITY[2]), jolt))
    for axis in range(3):
        arm.gravity[axis] = felt[axis] - GRAVITY[axis]


@Kernel
@keeps_gil
def _exert(arms: Sequence[HangingArm], springs: Sequence[JointSprings], step: int) -> None:
    for index in range(len(arms)):
        arm = arms[index]
        read_angles(arm.state, step)
        if step < STEPS_IN_TICK:
            slow_down(arm.state, wrist_speed(arm.collider, arm.state.spins) / _TOP_SPEED)
            for joint in range(len(arm.joints)):
                _drive(arm, springs[index], joint)
            _add_gravity(arm)
            add_limits(springs[index], arm.state)
            add_drags(springs[index], arm.state)
            add_contacts(arm.collider, arm.state)


@compiled
def _drive(arm: HangingArm, springs: JointSprings, joint: int) -> None:
    """Set a joint's torques to those of its springs and dampers."""
    state, most, axes = arm.state, arm.strength[joint], range(3 * joint, 3 * joint + 3)
    for axis in axes:
        state.torques[axis] = clamp(arm.pull[axis] - springs.stiffness[axis] * state.angles[axis], -most, most)
    # A rotation vector's components do not quite lie along the link's axes.
    skew = vec.cross(of_joint(state.angles, joint), of_joint(state.torques, joint))
    for axis in axes:
        state.torques[axis] -= skew[axis % 3] / 2 + springs.damping[axis] * state.spins[axis]


@compiled
def _add_gravity(arm: HangingArm) -> None:
    follow(arm.centres, arm.state.angles)
    for link in range(len(arm.joints)):
        for axis in range(3):
            weight = arm.state.chain.masses[link] * arm.gravity[axis]
            linear.add_scaled(arm.state.torques, arm.centres.jacobians[link, axis], weight)
