"""Stepping chains in pybullet.

pybullet can only step all that a client holds, and a client costs 29 MB. So the state of a chain stays with its
character, and a client has one scratch body for each kind of chain, into which the state is put for a tick.
A crowd gets a second client, whose bodies have several copies of their chain, and so need fewer calls. The copies
hang from a fixed base, so each moves exactly as it would alone.
"""

import os
import struct
import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache, partial
from itertools import islice
from threading import Lock
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np

from realizer.physics.chain import STEP, STEPS_IN_TICK, Chain, State
from realizer.physics.masses import GRAVITY

_COPIES = 5
"""Of a chain in a body for a crowd. pybullet has room for no more of the longest."""
_APART = 3.0
"""From one copy to the next [m]. Though they cannot collide, pybullet spends time on those that overlap."""
_CROWD = 20
"""So many parts with one chain are worth the second client."""
_MOST_BODIES = 12
_MOST_UNUSED_ROUNDS = 5000
"""Each body slows every step, so one that nobody has used for this many rounds is cleared away."""
_LOCK = Lock()


class Part(Protocol):
    """What has a chain, and acts on it."""

    state: State

    @staticmethod
    def exert(parts: Sequence[Any], step: int, /) -> None:
        """Set the torques of some that are of its class, for a step of the tick."""


def simulate(parts: Iterable[Part]) -> None:
    """Take the steps of one tick. The torques for the first are set. Each chain has `GRAVITY` in its base's axes."""
    kinds: dict[Chain, list[Part]] = {}
    for part in parts:
        kinds.setdefault(part.state.chain, []).append(part)
    with _LOCK:
        if crowds := {chain: own for chain, own in kinds.items() if len(own) >= _CROWD}:
            _client(_COPIES).take(crowds)
        _client(1).take(kinds)


class _Body:
    """pybullet's multibody for one kind of chain. Its calls are most of what physics costs, so they are direct."""

    def __init__(self, client: "_Client", chain: Chain) -> None:
        self._pybullet, self._client = client.pybullet, client.id
        self._id, self._links = _create_body(client.bound, chain, client.copies), len(chain.names)
        self._joints, self._inertias = list(range(client.copies * self._links)), [b""] * client.copies
        self._hinges = [joint for joint in self._joints if joint % self._links == chain.hinge]
        # A hinge has one number where a ball joint has four, or three. The rest are padded with zeros.
        fields = [f"d{8 * (n - 1)}x" if j == chain.hinge else f"{n}d" for n in (4, 3) for j in range(self._links)]
        self._coordinates = struct.Struct("".join(fields))
        self.last_used = 0

    def prepare(self, parts: Sequence[Part], step: int) -> None:
        """For a step of the tick, with a part for each copy. After the first step it still has their states."""
        if step:
            parts[0].exert(parts, step)
        else:
            self._load(parts, 0)
        torques: list[list[float]] = []
        for copy, part in enumerate(parts):
            if step and part.state.is_slowed[0]:
                self._load([part], copy)  # No other: pybullet normalizes what it is given, which changes last digits.
            torques += part.state.torque_rows.tolist()
        for hinge in self._hinges:
            del torques[hinge][1:]
        self._pybullet.setJointMotorControlMultiDofArray(
            self._id, self._joints, self._pybullet.TORQUE_CONTROL, forces=torques, physicsClientId=self._client
        )

    def store(self, parts: Sequence[Part]) -> None:
        joints = iter(self._pybullet.getJointStatesMultiDof(self._id, self._joints, self._client))
        for part in parts:
            positions: list[float] = []
            spins: list[float] = []
            for position, spin, _, _ in islice(joints, self._links):
                positions += position
                spins += spin
            self._coordinates.pack_into(part.state.coordinates, 0, *positions, *spins)

    def _load(self, parts: Sequence[Part], first: int) -> None:
        """Into the copies from the `first` on."""
        positions: list[list[float]] = []
        spins: list[list[float]] = []
        for copy, part in enumerate(parts, first):
            state = part.state
            if state.inertias != self._inertias[copy]:  # Most characters have the same.
                self._set_inertias(copy, state.inertias)
            positions += state.positions.tolist()
            spins += state.spin_rows.tolist()
        for hinge in self._hinges[: len(parts)]:
            del positions[hinge][1:], spins[hinge][1:]
        joints = self._joints[first * self._links : (first + len(parts)) * self._links]
        self._pybullet.resetJointStatesMultiDof(self._id, joints, positions, spins, self._client)

    def _set_inertias(self, copy: int, inertias: bytes) -> None:
        self._inertias[copy] = inertias
        for link, inertia in enumerate(np.frombuffer(inertias).reshape(-1, 3).tolist(), copy * self._links):
            self._pybullet.changeDynamics(self._id, link, localInertiaDiagonal=inertia, physicsClientId=self._client)


class _Client:
    """A connection to pybullet, and a body in it with so many `copies` of each chain that is in use."""

    def __init__(self, copies: int) -> None:
        self.pybullet, self.copies = _import_pybullet(), copies
        self.id, names = self.pybullet.connect(self.pybullet.DIRECT), vars(self.pybullet)
        functions = {name: partial(value, physicsClientId=self.id) for name, value in names.items() if callable(value)}
        self.bound = SimpleNamespace(**names | functions)
        """pybullet, bound to this client. An application may have others."""
        self._bodies: dict[Chain, _Body] = {}
        self._rounds = 0
        self._clear()

    def take(self, kinds: dict[Chain, list[Part]]) -> None:
        """Remove as many parts as fill its bodies, and simulate those. Each body takes some in a round."""
        counts = {chain: count for chain, parts in kinds.items() if (count := len(parts) // self.copies)}
        if self._bodies.keys() != counts.keys():
            self._make_bodies(counts)
        rounds: list[list[tuple[_Body, list[Part]]]] = [[] for _ in range(max(counts.values(), default=0))]
        self._rounds += len(rounds)
        for chain, count in counts.items():
            body, parts = self._bodies[chain], kinds[chain]
            body.last_used = self._rounds
            for loads in rounds[:count]:
                loads.append((body, parts[-self.copies :]))
                del parts[-self.copies :]
        for loads in rounds:
            for step in range(STEPS_IN_TICK):
                for body, parts in loads:
                    body.prepare(parts, step)
                self.pybullet.stepSimulation(self.id)
                for body, parts in loads:
                    body.store(parts)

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


def _create_body(bullet: Any, chain: Chain, copies: int) -> int:
    places = list(range(len(chain.names))) * copies
    none, upright = [-1] * len(places), [(0, 0, 0, 1)] * len(places)
    offsets = chain.offsets[places]
    offsets[:: len(chain.names), 0] += _APART * np.arange(copies)
    body: int = bullet.createMultiBody(
        baseMass=0,
        linkMasses=chain.masses[places].tolist(),
        linkCollisionShapeIndices=none,
        linkVisualShapeIndices=none,
        linkPositions=offsets.tolist(),
        linkOrientations=upright,
        linkInertialFramePositions=chain.centres[places].tolist(),
        linkInertialFrameOrientations=upright,
        linkParentIndices=[joint if place else 0 for joint, place in enumerate(places)],
        linkJointTypes=[bullet.JOINT_REVOLUTE if place == chain.hinge else bullet.JOINT_SPHERICAL for place in places],
        linkJointAxis=[(1, 0, 0)] * len(places),
    )
    # A new body is damped, and has a motor that locks each joint.
    bullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0)
    for joint, place in enumerate(places):
        if place == chain.hinge:
            bullet.setJointMotorControl2(body, joint, bullet.VELOCITY_CONTROL, force=0)
        else:
            bullet.setJointMotorControlMultiDof(body, joint, bullet.POSITION_CONTROL, upright[0], force=[0] * 3)
    for link in range(-1, len(places)):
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
