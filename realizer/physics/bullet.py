"""Stepping a chain in pybullet. One client serves the process.

pybullet can only step all that a client holds, and a client costs 29 MB. So the state of a chain stays with its
character, and the client has one scratch body for each kind of chain, into which the state is put for its steps.
"""

import math
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from threading import Lock
from types import SimpleNamespace
from typing import Any

import numpy as np

from realizer.body.quaternion import Array
from realizer.physics.chain import STEP, Chain, State

STEPS_IN_TICK = 2
TICK = STEPS_IN_TICK * STEP
"""The plan is looked at this often [s]."""

_MOST_BODIES = 12
_MOST_UNUSED_CALLS = 5000
"""Each body slows every step a little, so one that nobody has used for this many calls is cleared away."""
_LOCK = Lock()


def simulate(
    chain: Chain, inertias: Array, gravity: Array, state: State, torques: Callable[[State], Array]
) -> list[State]:
    """The state after each step of one tick.

    `inertias` (links, 3) stand in for those of the segments, and `gravity` is in the axes of the base. `torques`
    gives each joint's, in the axes of its link.
    """
    with _LOCK:
        client = _client()
        body, states = client.body(chain), []
        body.load(inertias, state)
        client.set_gravity(gravity)
        for _ in range(STEPS_IN_TICK):
            state = body.step(torques(state))
            states.append(state)
        return states


class _Body:
    """pybullet's multibody for one kind of chain."""

    def __init__(self, bullet: Any, chain: Chain) -> None:
        self._bullet, self._inertias = bullet, b""
        self._hinges, self._joints, none = chain.hinges, list(range(len(chain.names))), [-1] * len(chain.names)
        upright = [(0, 0, 0, 1)] * len(none)
        self._id = bullet.createMultiBody(
            baseMass=0,
            linkMasses=chain.masses.tolist(),
            linkCollisionShapeIndices=none,
            linkVisualShapeIndices=none,
            linkPositions=chain.offsets.tolist(),
            linkOrientations=upright,
            linkInertialFramePositions=chain.centres.tolist(),
            linkInertialFrameOrientations=upright,
            linkParentIndices=self._joints,
            linkJointTypes=[
                bullet.JOINT_REVOLUTE if j in chain.hinges else bullet.JOINT_SPHERICAL for j in self._joints
            ],
            linkJointAxis=[(1, 0, 0)] * len(none),
        )
        # A new body is damped, and has a motor that locks each joint.
        bullet.changeDynamics(self._id, -1, linearDamping=0, angularDamping=0)
        for joint in self._joints:
            if joint in self._hinges:
                bullet.setJointMotorControl2(self._id, joint, bullet.VELOCITY_CONTROL, force=0)
            else:
                bullet.setJointMotorControlMultiDof(self._id, joint, bullet.POSITION_CONTROL, upright[0], force=[0] * 3)
        for link in (-1, *self._joints):
            bullet.setCollisionFilterGroupMask(self._id, link, 0, 0)
        self.last_used = 0

    def load(self, inertias: Array, state: State) -> None:
        if (given := inertias.tobytes()) != self._inertias:  # Most characters have the same.
            self._inertias = given
            for link, inertia in enumerate(inertias.tolist()):
                self._bullet.changeDynamics(self._id, link, localInertiaDiagonal=inertia)
        angles, spins = state.both.tolist()
        positions = [_quaternion(*angle) for angle in angles]
        for joint in self._hinges:
            positions[joint], spins[joint] = angles[joint][:1], spins[joint][:1]
        self._bullet.resetJointStatesMultiDof(self._id, self._joints, positions, spins)

    def step(self, torques: Array) -> State:
        bullet, forces = self._bullet, torques.tolist()
        for joint in self._hinges:
            del forces[joint][1:]
        bullet.setJointMotorControlMultiDofArray(self._id, self._joints, bullet.TORQUE_CONTROL, forces=forces)
        bullet.stepSimulation()
        angles: list[float] = []
        spins: list[float] = []
        for position, spin, _, _ in bullet.getJointStatesMultiDof(self._id, self._joints):
            if len(spin) == 1:
                angles += position[0], 0.0, 0.0
                spins += spin[0], 0.0, 0.0
            else:
                angles += _rotation_vector(*position)
                spins += spin
        return State(np.array(angles + spins).reshape(2, -1, 3))


class _Client:
    """A connection to pybullet, and a body in it for each chain that is in use."""

    def __init__(self) -> None:
        self.bullet = _connect()
        self._bodies: dict[Chain, _Body] = {}
        self._calls = 0
        self._gravity: Array | None = None
        self._clear()

    def body(self, chain: Chain) -> _Body:
        self._calls += 1
        crowded = chain not in self._bodies and len(self._bodies) == _MOST_BODIES
        if crowded or any(body.last_used < self._calls - _MOST_UNUSED_CALLS for body in self._bodies.values()):
            self._clear()
        if chain not in self._bodies:
            self._bodies[chain] = _Body(self.bullet, chain)
        self._bodies[chain].last_used = self._calls
        return self._bodies[chain]

    def set_gravity(self, gravity: Array) -> None:
        if gravity is not self._gravity:
            self._gravity = gravity
            self.bullet.setGravity(*gravity.tolist())

    def _clear(self) -> None:
        """Removing bodies one by one would leak."""
        self._bodies.clear()
        self._gravity = None
        self.bullet.resetSimulation()
        self.bullet.setPhysicsEngineParameter(fixedTimeStep=STEP, numSolverIterations=1)


_client = cache(_Client)


def _connect() -> Any:
    """pybullet, bound to a client of our own, so that an application may use it too. The import prints from C."""
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            import pybullet
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    client, names = pybullet.connect(pybullet.DIRECT), vars(pybullet)
    functions = {name: partial(value, physicsClientId=client) for name, value in names.items() if callable(value)}
    return SimpleNamespace(**names | functions)


def _quaternion(x: float, y: float, z: float) -> Sequence[float]:
    angle = math.hypot(x, y, z)
    scale = math.sin(angle / 2) / angle if angle else 0.0
    return x * scale, y * scale, z * scale, math.cos(angle / 2)


def _rotation_vector(x: float, y: float, z: float, w: float) -> Sequence[float]:
    """Not the short way round: an arm that is raised past a half turn must not flip."""
    sine = math.hypot(x, y, z)
    scale = 2 * math.atan2(sine, w) / sine if sine else 0.0
    return x * scale, y * scale, z * scale
