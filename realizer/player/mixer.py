"""Evaluating plans: any number of characters, each at any time, in one batch and with no side effects.

Python reads each layer's warp and weight; all that has to do with joints is done for the batch at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.base.right_of_way import give_way
from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.stance import ankle_lift, planted_root
from realizer.motion.gait.gait import Gait
from realizer.motion.gait.pose import Strides, Walking
from realizer.motion.pointing import AIMED, aim_arms, stretch
from realizer.motion.track import Track
from realizer.physics.column import SWAYED
from realizer.player import carry
from realizer.player.carry import Carry
from realizer.player.faces import mix_faces
from realizer.player.layers import Stack, TrackLayer
from realizer.player.life.showing import Showing
from realizer.player.life.signals import Signals
from realizer.player.looking import Gazing, Looks
from realizer.player.standing import is_left_to_walk
from realizer.scene.floor import Place

if TYPE_CHECKING:
    from realizer.player.driving.driver import Driver

_ORIGIN = Place()


@dataclass(frozen=True, eq=False)
class Rest:
    """A body with nothing to do."""

    skeleton: Skeleton
    root: Array
    rotations: Array


class Course(Protocol):
    """Some joints that something other than the layers moves."""

    @property
    def joints(self) -> NDArray[np.intp]: ...

    def __call__(self, time: float) -> Array:
        """Their local rotations."""
        ...


class Moment(NamedTuple):
    """One character's plan at one time [s]."""

    rest: Rest
    stack: Stack
    carries: Sequence[Carry]
    time: float
    life: Signals | None = None
    courses: Sequence[Course] = ()
    sway: Array | None = None
    """Rotation vectors for the joints `SWAYED`, in a row."""
    place: Place = _ORIGIN
    walked: float = -inf
    """Until when it has been on the move."""
    gait: Gait | None = None
    """While it has the legs."""


_Sample = tuple[int, TrackLayer, float, float, float]
"""A body's row, and its layer with the phase, the weight and the time."""


class Mix:
    """The poses of `moments`, with a row for each, and each in its body's own space."""

    def __init__(self, moments: Sequence[Moment]) -> None:
        self._moments = moments
        self._offsets = np.array([moment.rest.skeleton.offsets for moment in moments])
        self.roots = np.array([moment.rest.root for moment in moments])
        self.rotations = np.array([moment.rest.rotations for moment in moments])
        self.shifts = np.zeros(self.roots.shape)
        self.faces = mix_faces([(moment.stack, moment.time) for moment in moments])

        self._walking = [moment.gait.hold(moment.time) if moment.gait else 0.0 for moment in moments]

        self._lay(attrgetter("body"))
        self._life = Showing([(moment.life, moment.time) for moment in moments])
        self._life.move_trunk(self.rotations, self._walking)
        walkers = [
            Walking(body, m.gait, m.time, m.rest.rotations if m.stack.body else None)
            for body, m in enumerate(moments)
            if m.gait
        ]
        strides = Strides(walkers, self.rotations, self.shifts) if walkers else None
        self._plant([body for body, m in enumerate(moments) if m.stack.moves_legs or m.life or m.gait])
        gazes = [
            Gazing(m.stack.gazes, m.time, m.place, m.walked, w) for m, w in zip(moments, self._walking, strict=True)
        ]
        self._looks = Looks(gazes, self._offsets, self.roots, self.rotations, self._life.glances)
        self._life.move_head(self.rotations)
        self._lay(attrgetter("arms"))
        for body, moment in enumerate(moments):
            for course in moment.courses:
                self.rotations[body, course.joints] = course(moment.time)
        self._lay(attrgetter("added"), add=True)
        self._carry()
        if strides and any(m.carries or m.courses or m.stack.added for m in moments):
            strides.keep_legs(self.rotations, self.shifts)  # Nothing else is to move a foot that stands.
        self._plant(
            [
                b
                for b, m in enumerate(moments)
                if m.carries or m.stack.transitions or (m.stack.moves_legs and m.stack.added)
            ]
        )

    def finish(self, drivers: Sequence[tuple[int, "Driver"]]) -> "Mix":
        """Add the sway and the drivers, by row. Aim the eyes last, so that they stay on their point."""
        self.planned = self.roots, self.rotations
        if drivers or any(moment.sway is not None for moment in self._moments):
            self.roots, self.rotations = self._swayed(list(range(len(self._moments))))
        for body, driver in drivers:
            driver.move_body(self._moments[body].time, self.roots[body], self.rotations[body], self._walking[body])
        self._looks.aim_eyes(self._offsets, self.roots, self.rotations)
        self.faces.clip(0, 1, out=self.faces)
        self._life.move_face(self.faces, self.rotations)
        for body, driver in drivers:
            driver.move_face(self._moments[body].time, self.faces[body], self.rotations[body])
        return self

    def in_world(self) -> tuple[Array, Array, Array]:
        """The roots, rotations and faces, with each body where it stands."""
        places = [(m.place.spot.imag, 0.0, m.place.spot.real, m.place.heading) for m in self._moments]
        if not any(map(any, places)):
            return self.roots, self.rotations, self.faces
        numbers, rotations = np.array(places), self.rotations.copy()
        headings = quat.about(quat.Y, numbers[:, 3])
        rotations[:, 0] = quat.multiply(headings, rotations[:, 0])
        return quat.rotate(headings, self.roots) + numbers[:, :3], rotations, self.faces

    def _lay(self, layers_of: Callable[[Stack], Sequence[TrackLayer]], add: bool = False) -> None:
        """Lay tracks over the poses: every character's lowest in one pass, then the next, and so on."""
        passes: list[list[_Sample]] = []
        for body, moment in enumerate(self._moments):
            depths: dict[str, int] = {}
            for layer in layers_of(moment.stack):
                weight = layer.weight.size if layer.abrupt else layer.weight(moment.time)
                if moment.gait and is_left_to_walk(layer, moment.rest):
                    weight *= 1 - self._walking[body]
                if weight:
                    depth = depths[layer.part] = depths.get(layer.part, -1) + 1
                    if depth == len(passes):
                        passes.append([])
                    passes[depth].append((body, layer, layer.phase(moment.time, weight), weight, moment.time))
        for samples in passes:
            self._blend(samples, add)

    def _blend(self, samples: list[_Sample], add: bool) -> None:
        give_way()
        neighbours, numbers = [], []
        for body, layer, phase, weight, time in samples:
            track = _tuned(layer, phase, time) if layer.dials.ramps else layer.track
            table, shift = track.table, track.shift
            place = phase * (len(table) - 1)
            row = min(int(place), len(table) - 2)  # Not `floor`: a weight can be a rounding error below 0.
            neighbours.append(table[row : row + 2])
            numbers.append((place - row, weight, body * len(JOINTS)))
            if shift is not None:
                moved = shift[row] + (shift[row + 1] - shift[row]) * (place - row)
                self.shifts[body] += weight * (moved if add else moved - self.shifts[body])
        counts = [rows.shape[1] for rows in neighbours]
        before, after = np.concatenate(neighbours, axis=1)
        by_joint = np.array(numbers).repeat(counts, axis=0)
        turns = before + (after - before) * by_joint[:, :1]
        if any(layer.aim for _, layer, _, _, _ in samples):
            self._aim(samples, counts, turns)
        joints = np.concatenate([layer.track.joints for _, layer, _, _, _ in samples]) + by_joint[:, 2].astype(int)
        poses, weights = self.rotations.reshape(-1, 4), by_joint[:, 1:2]
        if add:
            poses[joints] = quat.multiply(poses.take(joints, 0), quat.blend(quat.IDENTITY, turns, weights))
        else:
            poses[joints] = quat.blend(poses.take(joints, 0), turns, weights)

    def _aim(self, samples: list[_Sample], counts: list[int], turns: Array) -> None:
        bodies, sides, aims, rows, row = [], [], [], [], 0
        for (body, layer, phase, _, time), count in zip(samples, counts, strict=True):
            if layer.aim:
                bodies.append(body)
                sides.append(layer.aim.side)
                rows.append(range(row, row + len(AIMED)))
                aims.append([*self._moments[body].place.sees(layer.aim.target.at(time)), stretch(phase)])
            row += count
        roots, rotations = self._swayed(bodies)
        arms = aim_arms(self._offsets[bodies], roots, rotations, np.array(sides), np.array(aims))
        girdle = SWAYED[-4:].reshape(2, 2).T[sides]  # The sway will turn collarbones and shoulders too.
        swayed = rotations[np.arange(len(bodies))[:, None], girdle]
        unswayed = quat.multiply(self.rotations[np.array(bodies)[:, None], girdle], quat.inverse(swayed))
        arms[:, :2] = quat.multiply(unswayed, arms[:, :2])
        turns[np.array(rows)] = arms

    def _swayed(self, bodies: list[int]) -> tuple[Array, Array]:
        """Copies of these bodies' roots and rotations, as the physical part moves them."""
        roots, rotations = self.roots.take(bodies, 0), self.rotations.take(bodies, 0)
        sways = [self._moments[body].sway for body in bodies]
        if rows := [row for row, sway in enumerate(sways) if sway is not None]:
            places, whose = (np.array(rows)[:, None], SWAYED), [bodies[row] for row in rows]
            turns = quat.from_rotation_vector(np.array([sways[row] for row in rows]).reshape(len(rows), -1, 3))
            rotations[places] = quat.multiply(turns, rotations[places])
            planted = planted_root(self._offsets.take(whose, 0), rotations.take(rows, 0))
            roots[rows] = planted + self.shifts.take(whose, 0)
            for row, body in zip(rows, whose, strict=True):
                if self._moments[body].gait:  # The carrying foot changes at each step, and the root must not follow.
                    swayed, planned = ankle_lift(self._offsets[body], np.array([rotations[row], self.rotations[body]]))
                    roots[row] = self.roots[body] - (swayed - planned).sum(axis=0) / 2
        return roots, rotations

    def _carry(self) -> None:
        bodies = [body for body, moment in enumerate(self._moments) if moment.carries]
        if bodies:
            moments = [self._moments[body] for body in bodies]
            offsets = np.array([sum(carried(m.time) for carried in m.carries) for m in moments])
            turns = quat.from_rotation_vector(offsets[:, carry.TURNS].reshape(len(bodies), -1, 3))
            self.rotations[bodies] = quat.multiply(turns, self.rotations[bodies])
            self.shifts[bodies] += offsets[:, carry.SHIFT]
            self.faces[bodies] += offsets[:, carry.FACE]

    def _plant(self, bodies: list[int]) -> None:
        if bodies:
            rows = self._rows(bodies)
            self.roots[rows] = planted_root(self._offsets[rows], self.rotations[rows]) + self.shifts[rows]

    def _rows(self, bodies: list[int]) -> slice | list[int]:
        """Mostly it is all of them, which need not be copied."""
        return slice(None) if len(bodies) == len(self._moments) else bodies


def _tuned(layer: TrackLayer, phase: float, time: float) -> Track:
    """The layer's track with its parameters as they are now. While one is changing, no table is of use."""
    ramps = layer.dials.ramps
    changing = any(time < ramp.end for ramp in ramps.values())
    try:
        return layer.track.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase if changing else None)
    except RealizerError:  # Both ends of the change were tried when it was planned, but not all that lies between.
        return layer.track
