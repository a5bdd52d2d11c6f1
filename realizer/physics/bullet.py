"""Stepping chains in pybullet. One client serves the process.

pybullet can only step all that a client holds, and a client costs 29 MB. So the state of a chain stays with its
character, and the client has one scratch body for each kind of chain, into which the state is put for a step.
"""

import os
import struct
import sys
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from threading import Lock
from types import SimpleNamespace
from typing import Any

import numpy as np

from realizer.physics.chain import STEP, STEPS_IN_TICK, Chain, State
from realizer.physics.masses import GRAVITY

_MOST_BODIES = 12
_MOST_UNUSED_ROUNDS = 5000
"""Each body slows every step, so one that nobody has used for this many rounds is cleared away."""
_LOCK = Lock()


def simulate(states: Iterable[State], exert: Callable[[int], None]) -> None:
    """Take the steps of one tick. Before each, `exert` is called with its number, and sets the torques of the states.

    Every chain has `GRAVITY` in the axes of its base.
    """
    kinds: dict[Chain, list[State]] = {}
    for state in states:
        kinds.setdefault(state.chain, []).append(state)
    with _LOCK:
        client = _client()
        rounds = client.rounds(kinds)
        for step in range(STEPS_IN_TICK):
            exert(step)
            for pairs in rounds:
                for body, state in pairs:
                    body.load(state)
                client.step()
                for body, state in pairs:
                    body.store(state)


class _Body:
    """pybullet's multibody for one kind of chain. Its calls are most of what physics costs, so they are direct."""

    def __init__(self, client: "_Client", chain: Chain) -> None:
        self._pybullet, self._client, self._id = client.pybullet, client.id, _create_body(client.bound, chain)
        self._joints, self._hinge, self._inertias = list(range(len(chain.names))), chain.hinge, b""
        # A hinge has one number where a ball joint has four, or three. The rest are padded with zeros.
        fields = [f"d{8 * (size - 1)}x" if j == chain.hinge else f"{size}d" for size in (4, 3) for j in self._joints]
        self._coordinates = struct.Struct("".join(fields))
        self.last_used = 0

    def load(self, state: State) -> None:
        pybullet, body, joints, hinge = self._pybullet, self._id, self._joints, self._hinge
        if state.inertias != self._inertias:  # Most characters have the same.
            self._inertias = state.inertias
            for link, inertia in enumerate(np.frombuffer(state.inertias).reshape(-1, 3).tolist()):
                pybullet.changeDynamics(body, link, localInertiaDiagonal=inertia, physicsClientId=self._client)
        positions, spins, torques = state.positions.tolist(), state.spin_rows.tolist(), state.torque_rows.tolist()
        if hinge >= 0:
            del positions[hinge][1:], spins[hinge][1:], torques[hinge][1:]
        pybullet.resetJointStatesMultiDof(body, joints, positions, spins, self._client)
        pybullet.setJointMotorControlMultiDofArray(
            body, joints, pybullet.TORQUE_CONTROL, forces=torques, physicsClientId=self._client
        )

    def store(self, state: State) -> None:
        positions: list[float] = []
        spins: list[float] = []
        for position, spin, _, _ in self._pybullet.getJointStatesMultiDof(self._id, self._joints, self._client):
            positions += position
            spins += spin
        self._coordinates.pack_into(state.coordinates, 0, *positions, *spins)


class _Client:
    """A connection to pybullet, and a body in it for each chain that is in use."""

    def __init__(self) -> None:
        self.pybullet = _import_pybullet()
        self.id, names = self.pybullet.connect(self.pybullet.DIRECT), vars(self.pybullet)
        functions = {name: partial(value, physicsClientId=self.id) for name, value in names.items() if callable(value)}
        self.bound = SimpleNamespace(**names | functions)
        """pybullet, bound to this client. An application may have others."""
        self._bodies: dict[Chain, _Body] = {}
        self.step, self._rounds = partial(self.pybullet.stepSimulation, self.id), 0
        self._clear()

    def rounds(self, kinds: dict[Chain, list[State]]) -> list[list[tuple[_Body, State]]]:
        """Which states are stepped together, and in which bodies. All bodies are stepped anyway, so each takes one."""
        if self._bodies.keys() != kinds.keys():
            self._make_bodies(kinds)
        rounds: list[list[tuple[_Body, State]]] = [[] for _ in range(max(map(len, kinds.values())))]
        self._rounds += len(rounds)
        for chain, states in kinds.items():
            body = self._bodies[chain]
            body.last_used = self._rounds
            for index, state in enumerate(states):
                rounds[index].append((body, state))
        return rounds

    def _make_bodies(self, chains: Collection[Chain]) -> None:
        unused = [body.last_used for chain, body in self._bodies.items() if chain not in chains]
        if unused and (len(unused) + len(chains) > _MOST_BODIES or min(unused) < self._rounds - _MOST_UNUSED_ROUNDS):
            self._clear()
        self._bodies |= {chain: _Body(self, chain) for chain in chains if chain not in self._bodies}

    def _clear(self) -> None:
        """Removing bodies one by one would leak."""
        self._bodies.clear()
        self.bound.resetSimulation()
        self.bound.setPhysicsEngineParameter(fixedTimeStep=STEP, numSolverIterations=1)
        self.bound.setGravity(*GRAVITY)


_client = cache(_Client)


def _create_body(bullet: Any, chain: Chain) -> int:
    joints, none = list(range(len(chain.names))), [-1] * len(chain.names)
    upright = [(0, 0, 0, 1)] * len(none)
    body: int = bullet.createMultiBody(
        baseMass=0,
        linkMasses=chain.masses.tolist(),
        linkCollisionShapeIndices=none,
        linkVisualShapeIndices=none,
        linkPositions=chain.offsets.tolist(),
        linkOrientations=upright,
        linkInertialFramePositions=chain.centres.tolist(),
        linkInertialFrameOrientations=upright,
        linkParentIndices=joints,
        linkJointTypes=[bullet.JOINT_REVOLUTE if j == chain.hinge else bullet.JOINT_SPHERICAL for j in joints],
        linkJointAxis=[(1, 0, 0)] * len(none),
    )
    # A new body is damped, and has a motor that locks each joint.
    bullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0)
    for joint in joints:
        if joint == chain.hinge:
            bullet.setJointMotorControl2(body, joint, bullet.VELOCITY_CONTROL, force=0)
        else:
            bullet.setJointMotorControlMultiDof(body, joint, bullet.POSITION_CONTROL, upright[0], force=[0] * 3)
    for link in (-1, *joints):
        bullet.setCollisionFilterGroupMask(body, link, 0, 0)
    return body


def _import_pybullet() -> Any:
    """The import prints from C."""
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            import pybullet
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    return pybullet
