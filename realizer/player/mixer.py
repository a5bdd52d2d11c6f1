"""Evaluating plans: any number of characters, each at any time, in one batch and with no side effects.

Python reads each layer's warp and weight; all that has to do with joints is done for the batch at once.
"""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.body.skeleton import ankle_lift, carrying_lift
from realizer.live.driver import Driver
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.pose import Strides, Walking
from realizer.motion.pointing import aim_arms, stretch
from realizer.physics.column import SWAYED
from realizer.player import carry
from realizer.player.faces import mix_faces
from realizer.player.floor import kept_above_floor, lift_of_feet, low_bodies
from realizer.player.layers import ClipLayer
from realizer.player.laying import Aiming, passes
from realizer.player.life.showing import Showing
from realizer.player.looking import Looks
from realizer.player.moment import Moment
from realizer.player.standing import body_reading, gait_weight, is_changing
from realizer.scene.floor import Place

_ALL = slice(None)
_AT_ORIGIN = Place()
_NO_SWAY = np.zeros(3 * len(SWAYED))
_GIRDLES = np.arange(-4, 0).reshape(2, 2).T
"""The places in `SWAYED` of each side's collarbone and shoulder."""
_FIELDS = attrgetter("rest", "stack", "time", "place", "carries", "life", "courses", "sway", "gait")


class Mix:
    """The poses of `moments`, with a row for each, and each in its body's own space."""

    def __init__(self, moments: Sequence[Moment]) -> None:
        self._moments = moments
        columns = zip(*map(_FIELDS, moments), strict=True)
        rests, stacks, times, self._places, carries, lives, courses, sways, gaits = columns
        self._offsets = np.array([rest.skeleton.offsets for rest in rests])
        self.rotations = rotations = np.array([rest.rotations for rest in rests])
        self.shifts = shifts = np.zeros((len(moments), 3))
        self.faces, self._sways = mix_faces(stacks, times), _turns_of(sways)
        self._walking = [gait.hold(time) if gait else 0.0 for gait, time in zip(gaits, times, strict=True)]
        """How far a gait has each body, from 0 to 1."""
        self._walkers = [self._walker(body, gait) for body, gait in enumerate(gaits) if gait]

        body_clips, arm_clips, added = passes(stacks, times, self._read)
        for clips in body_clips:
            clips.lay(rotations, shifts, self._aimed)
        self._life = Showing(lives, times)
        self._life.move_trunk(rotations, self._walking)
        strides = Strides(self._walkers, rotations, shifts) if self._walkers else None
        self._lifts, self.roots = self._planted(_ALL)
        self._looks = Looks(moments, self._offsets, self.roots, rotations, self._life.glances)
        self._life.move_head(rotations)
        for clips in arm_clips:
            clips.lay(rotations, shifts, self._aimed)
        for body, own in enumerate(courses) if any(courses) else ():
            for course in own:
                rotations[body, course.joints] = course(times[body])
        for clips in added:
            clips.add(rotations, shifts)
        if strides and (added or any(courses)):
            strides.keep_legs(rotations, shifts)  # Nothing else is to move a foot that stands.
        if any(carries):
            self._carry([body for body, own in enumerate(carries) if own])
        if moved := [body for body, stack in enumerate(stacks) if stack.moves_legs_late or carries[body]]:
            self._lifts[moved], self.roots[moved] = self._planted(moved)

    def finish(self, drivers: Sequence[tuple[int, Driver]]) -> "Mix":
        """Add the sway and the drivers, by row. Aim the eyes last, so that they stay on their point."""
        self.planned = self.roots, self.rotations
        self.roots, self.rotations = self._swayed(_ALL)
        if drivers:
            self.roots, self.rotations = self.roots.copy(), self.rotations.copy()
        for body, driver in drivers:
            driver.move_body(self._moments[body].time, self.roots[body], self.rotations[body], self._walking[body])
        if rows := [body for body, m in enumerate(self._moments) if m.stack.body and is_changing(m.stack, m.time)]:
            self.roots = self.roots.copy()
            self.roots[rows] += lift_of_feet(self._offsets[rows], self.roots[rows], self.rotations[rows])
        if low := low_bodies(self._offsets, self.roots):
            self.rotations = self.rotations.copy()
            self.rotations[low] = kept_above_floor(self._offsets[low], self.roots[low], self.rotations[low])
        self._looks.aim_eyes(self._offsets, self.roots, self.rotations)
        self.faces.clip(0, 1, out=self.faces)
        self._life.move_face(self.faces, self.rotations)
        for body, driver in drivers:
            driver.move_face(self._moments[body].time, self.faces[body], self.rotations[body])
        return self

    def in_world(self) -> tuple[Array, Array, Array]:
        """The roots, rotations and faces, with each body where it stands."""
        if self._places.count(_AT_ORIGIN) == len(self._places):
            return self.roots, self.rotations, self.faces
        places = np.array([(spot.imag, 0.0, spot.real, heading) for spot, heading in self._places])
        headings, rotations = quat.about(quat.Y, places[:, 3]), self.rotations.copy()
        rotations[:, 0] = quat.multiply(headings, rotations[:, 0])
        return quat.rotate(headings, self.roots) + places[:, :3], rotations, self.faces

    def _walker(self, body: int, gait: Gait) -> Walking:
        moment = self._moments[body]
        weight = gait_weight(moment.stack, moment.rest, moment.time, self._walking[body])
        return Walking(body, gait, moment.time, weight, moment.rest.rotations if moment.stack.body else None)

    def _read(self, body: int, layer: ClipLayer) -> tuple[float, float]:
        moment = self._moments[body]
        return body_reading(layer, moment.stack, moment.rest, moment.time, self._walking[body])

    def _planted(self, bodies: slice | list[int]) -> tuple[Array, Array]:
        """How far these poses lift the ankles, and the roots that put them back on the floor."""
        offsets = self._offsets[bodies]
        lifts = ankle_lift(offsets, self.rotations[bodies])
        return lifts, offsets[:, 0] - carrying_lift(lifts) + self.shifts[bodies]

    def _swayed(self, bodies: slice | list[int]) -> tuple[Array, Array]:
        """These bodies' roots and rotations, as the physical part moves them. The feet stay where the plan has them."""
        roots, rotations = self.roots[bodies], self.rotations[bodies]
        if self._sways is None:
            return roots, rotations
        rotations = rotations.copy()
        rotations[:, SWAYED] = quat.multiply(self._sways[bodies], rotations.take(SWAYED, 1))
        standing = np.array([m.gait is None for m in self._moments], float)[bodies, None] if self._walkers else 1.0
        lifts = ankle_lift(self._offsets[bodies], rotations)
        return roots - carrying_lift(lifts, standing, since=self._lifts[bodies]), rotations

    def _aimed(self, arms: list[Aiming]) -> Array:
        """Solved on the swayed body, and then rid of what the sway will do to collarbones and shoulders."""
        bodies, sides = [arm.body for arm in arms], np.array([arm.aim.side for arm in arms])
        aims = [
            (*self._places[body].sees(aim.target.at(self._moments[body].time)), stretch(phase))
            for body, aim, phase in arms
        ]
        turns = aim_arms(self._offsets[bodies], *self._swayed(bodies), sides, np.array(aims))
        if self._sways is not None:
            girdles = self._sways[np.array(bodies)[:, None], _GIRDLES[sides]]
            turns[:, :2] = quat.multiply(quat.inverse(girdles), turns[:, :2])
        return turns

    def _carry(self, bodies: list[int]) -> None:
        moments = [self._moments[body] for body in bodies]
        offsets = np.array([sum(carried(m.time) for carried in m.carries) for m in moments])
        if self._walkers:
            offsets *= carry.shown([self._walking[body] for body in bodies])
        turns = quat.from_rotation_vector(offsets[:, carry.TURNS].reshape(len(bodies), -1, 3))
        self.rotations[bodies] = quat.multiply(turns, self.rotations[bodies])
        self.shifts[bodies] += offsets[:, carry.SHIFT]
        self.faces[bodies] += offsets[:, carry.FACE]


def _turns_of(sways: Sequence[Array | None]) -> Array | None:
    """(n, swayed joints, 4), unless no body sways."""
    if all(sway is None for sway in sways):
        return None
    vectors = np.array([_NO_SWAY if sway is None else sway for sway in sways])
    return quat.from_rotation_vector(vectors.reshape(len(sways), -1, 3))
