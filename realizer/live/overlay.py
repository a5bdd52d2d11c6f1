"""Blending live input over a character's finished pose, on the parts for which the input is fresh."""

import cmath
from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPES, VISEMES
from realizer.body.joint_limits import within_limits
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, LEGS, NECK, ROOT, SIDES, SPINE
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest, ankle_lift, carrying_lift, planted_root
from realizer.live.effectors import HEAD, MOVED, EffectorSolver
from realizer.live.input import RootInput
from realizer.live.prediction import POSITIONS, ROTATIONS, STEP, lengths
from realizer.live.smoothing import BODY_EASE, BlendWeights, Jacobian, MotionFilter, ShiftFilter
from realizer.scene.floor import Place, under
from realizer.speech.live_audio import LiveAudio

_FACE_EASE = 0.15
"""How long the face takes to blend in or out [s]."""
_FACE_RESPONSE, _LIP_RESPONSE = 0.6, 0.4
"""The share of the way that one step makes."""
_SLACK = np.radians(10)
"""Real joints, and the rigs of trackers, go a little past the clinical ranges: an elbow is no true hinge."""
_IMPOSSIBLE = np.radians(35)
"""Captures of sport and dance go further still, but not by this much."""
_HIP_JOINTS, _HIP_REACH = [INDEX[f"{side}_hip"] for side in SIDES], np.radians(150)
"""The ranges of a hip, which are about fixed axes, say nothing of a leg that is raised to the side."""
_EYES = [INDEX[eye] for eye in EYES]
_TOLERANCES = np.full(len(JOINTS), np.radians(20))
"""How far a sample may lie from its prediction [rad]. A heavy part changes its speed slowly."""
_TOLERANCES[[INDEX[joint] for joint in (ROOT, "sacroiliac", *SPINE)]] = np.radians(6)
_TOLERANCES[[INDEX[joint] for s in SIDES for joint in (*NECK, *ARM[s][:4], f"{s}_hip", f"{s}_knee")]] = np.radians(12)
_QUICK = 3.0
"""An ease does not wait for a joint that turns faster than this [rad/s]."""
_NEARLY_ROUND = 1.6 * np.pi

_TURN_TOLERANCE, _SHIFT_TOLERANCE = np.radians(6), 0.06
"""How far a sample of the root may lie from its prediction [rad, m]."""
_REACH = 0.6
"""About how far a radian of the body's turn moves a hand [m]."""
_SLOWER = 1.6
"""The whole body catches up this many times more slowly than a limb, which may be doing so too."""
_HEIGHT_TOLERANCE = 0.05
"""Hips that are no more than this too high [m] belong to a model of other proportions, and are not in a jump."""
_ORIGIN, _HIPS = 0, 1
"""The rows of the filter of positions."""


class LiveOverlay:
    """The joints, face and lips that live input moves, and how far each is blended in.

    Times are the world's [s]. Positions and rotations are in the body's own space.
    """

    def __init__(self, rest: Rest, visemes: Array, now: float, frame: float) -> None:
        """Input is shown one `frame` later [s], and one step at least."""
        self.audio = LiveAudio()
        self._offsets, self._visemes, self._time = rest.skeleton.offsets, visemes, now
        self._delay = max(frame, STEP)
        self._filter, self._solver = MotionFilter(ROTATIONS, _TOLERANCES, self._delay), EffectorSolver(rest)
        self._root_motion: RootMotion | None = None
        self._foot_shift = ShiftFilter()
        """What keeps the carrying foot in its place. It would leap when the weight goes to another foot far away."""
        self._body, self._face = BlendWeights(len(JOINTS), BODY_EASE), BlendWeights(len(SHAPES), _FACE_EASE)
        self._given, self._given_until = self._filter.goals.copy(), self._body.until.copy()
        self._effectors: dict[str, tuple[Array, float]] = {}
        self._counts, self._arrivals = np.zeros(len(JOINTS), dtype=np.intp), np.zeros(len(JOINTS))
        """For each joint, how many samples have come since the last step, and when the last did."""
        self._wanted_face, self._shapes = np.zeros((2, len(SHAPES)))
        self._lips = np.zeros(len(VISEMES))
        self._shown = rest.root, rest.rotations
        self._differences = self._given.copy()
        self._eyes = self._given[_EYES], np.zeros((len(EYES), 1))
        self._easing = np.zeros((len(JOINTS), 3))
        """The turns that the eases under way have to make in all."""
        self._unplaced = np.zeros(len(JOINTS)), rest.rotations
        """The weights in the last pose, and its rotations before the body was placed."""
        self._until = now

    @property
    def is_finished(self) -> bool:
        """Whether all input is stale, and nothing of it shows any more."""
        shows = self._body.shown.any() or self._face.shown.any() or self._lips.max() > 1e-3
        shows = shows or np.abs(self._foot_shift.before(0)).max() > 1e-5
        shows = shows or (self._root_motion is not None and self._root_motion.shows)
        return self._time >= self._until and not shows and self.audio.is_done

    @property
    def offset(self) -> Place:
        """Where on the floor a tracker has put the body."""
        return self._root_motion.offset if self._root_motion else Place()

    def take(
        self,
        joints: Mapping[int, Array],
        face: Mapping[int, float],
        effectors: Mapping[str, Array],
        root: RootInput | None,
        now: float,
        until: float,
    ) -> None:
        """Take new input, which holds `until` then. Joints and face shapes are given by their indices."""
        if joints:
            self._given[list(joints)], self._given_until[list(joints)] = list(joints.values()), until
        self._wanted_face[list(face)], self._face.until[list(face)] = list(face.values()), until
        for name, place in effectors.items():
            self._effectors[name] = place, until
        sampled = [*joints, *(joint for name in effectors for joint in MOVED[name] if now >= self._given_until[joint])]
        self._counts[sampled] += 1
        self._arrivals[sampled] = now
        if root:
            self._root_motion = self._root_motion or RootMotion(self._delay)
            self._root_motion.take(root, now, until)
        self._until = max(self._until, until)

    def move_body(self, time: float, root: Array, rotations: Array, walking: float) -> None:
        """Change a pose in place. The lower foot stays on the floor, and legs that walk are left to the gait."""
        while self._time < time - 1e-5:
            self._step()
        early = max(self._time - time, 0.0)
        if self._body.shown.any():
            weights = self._body.before(early)
            weights[: len(LEGS)] *= 1 - walking
            driven, planned = self._filter.before(early), ankle_lift(self._offsets, rotations)
            self._eyes = driven[_EYES], weights[_EYES, None]
            rotations[:] = self._blended(rotations, driven, weights)
            self._unplaced = weights, rotations.copy()
            self._plant(root, planned, ankle_lift(self._offsets, rotations))
        else:
            self._foot_shift.goal = np.zeros(3)
        root += self._foot_shift.before(early)
        if self._root_motion:
            self._root_motion.move(early, root, rotations, walking)
        self._shown = root.copy(), rotations.copy()

    def _plant(self, root: Array, planned: Array, driven: Array) -> None:
        """Undo, by the root, the change from one lift of the ankles to another. Only the choice of foot is smoothed."""
        whole = carrying_lift(planned) - carrying_lift(driven)
        at_once = (planned - driven).mean(axis=0)
        at_once[1] = whole[1]
        root += at_once
        self._foot_shift.goal = whole - at_once

    def move_face(self, time: float, face: Array, rotations: Array) -> None:
        """Change a face and the eyes in place, after the eyes have been aimed."""
        if self._body.shown[_EYES].any():
            rotations[_EYES] = quat.blend(rotations[_EYES], *self._eyes)
        face += self._face.before(max(self._time - time, 0.0)) * (self._shapes - face) + self._lips @ self._visemes
        face.clip(0, 1, out=face)

    def _blended(self, planned: Array, driven: Array, weights: Array) -> Array:
        """An ease keeps to the way round that it began with, also when the two poses pass a half turn apart."""
        differences = quat.multiply(quat.inverse(planned), driven)
        self._differences[(weights < 1e-6) | (weights > 1 - 1e-6)] = quat.IDENTITY
        self._differences = differences * np.where(quat.dot(differences, self._differences) < 0, -1, 1)
        axes = self._differences[:, :3]
        angles = 2 * np.arctan2(np.linalg.norm(axes, axis=1), self._differences[:, 3])
        turns = quat.normalize(axes) * angles[:, None]
        predictor = self._filter.predictor
        is_quick = predictor.tracked & (lengths(predictor.velocities) > _QUICK)
        self._easing = quat.rotate(planned, turns) * ((weights > 0) & (weights < 1) & ~is_quick)[:, None]
        return quat.multiply(planned, quat.from_rotation_vector(weights[:, None] * turns))

    def _step(self) -> None:
        if self._effectors or self._counts.any():
            self._update_goals()
        if (shown := self._body.shown).any() or self._time < self._body.until.max():
            jacobian = Jacobian(self._offsets, self._shown[1])
            self._finish_spun_blends()
            self._body.step(self._time, jacobian(self._easing))
            self._filter.step(self._time, shown, jacobian)
        if self._root_motion:
            self._root_motion.step(self._time)
        self._foot_shift.step()
        self._shapes += np.where(self._face.shown, _FACE_RESPONSE, 1) * (self._wanted_face - self._shapes)
        self._face.step(self._time)
        self._time += STEP
        self._lips += _LIP_RESPONSE * (self.audio.listen(self._time) - self._lips)

    def _finish_spun_blends(self) -> None:
        """A body that spins while it eases in gets a whole turn from the plan. Before that, it is left to catch up."""
        spun = self._filter.predictor.tracked & (self._differences[:, 3] < np.cos(_NEARLY_ROUND / 2))
        if spun.any():
            weights, rotations = self._unplaced
            self._filter.restart(spun, rotations[spun], (weights[:, None] * self._filter.velocities)[spun])
            self._body.finish(spun)
            self._differences[spun] = quat.IDENTITY

    def _update_goals(self) -> None:
        """Pass new input to the filter. A joint that is given wins over what an effector would do with it."""
        goals, until = self._filter.goals.copy(), np.full(len(JOINTS), -np.inf)
        self._effectors = {name: each for name, each in self._effectors.items() if self._time < each[1]}
        given = self._time < self._given_until
        goals[given] = self._given[given]
        for name, (place, held) in sorted(self._effectors.items(), key=lambda each: each[0] != HEAD):  # The head first.
            goals[MOVED[name]], until[MOVED[name]] = self._solver.turns(name, place, *self._next_pose(goals)), held
            goals[given] = self._given[given]
        until[given] = self._given_until[given]
        fresh = self._time < until
        goals[~fresh] = quat.IDENTITY  # They are to take no share of a range that they have with others.
        limited = within_limits(goals, _SLACK)
        # Motion may go past the limits where a person could. A lone pose, or one that we solve, is kept within them.
        is_possible = lengths(ROTATIONS.minus(goals, limited)) < _IMPOSSIBLE
        is_possible[_HIP_JOINTS] = lengths(quat.to_rotation_vector(goals[_HIP_JOINTS])) < _HIP_REACH
        samples = np.where((given & is_possible)[:, None], goals, limited)
        sampled = fresh & (self._counts > 0)
        self._filter.take(sampled, samples[sampled], self._arrivals[sampled], self._counts[sampled])
        self._filter.goals[fresh], self._body.until = limited[fresh], until
        self._counts[:] = 0

    def _next_pose(self, goals: Array) -> tuple[Array, Array]:
        """The last root and rotations, with the joints that move with their input at their new `goals`."""
        (root, shown), (weights, unplaced) = self._shown, self._unplaced
        changes = quat.multiply(quat.inverse(unplaced), goals)
        follows = self._filter.predictor.tracked & (weights == 1)
        rotations = np.where(follows[:, None], quat.multiply(shown, changes), shown)
        return root + planted_root(self._offsets, rotations) - planted_root(self._offsets, shown), rotations


class RootMotion:
    """Filters a tracker's `RootInput`, and moves a pose by it. Times are the world's [s]."""

    def __init__(self, delay: float) -> None:
        self._turn = MotionFilter(ROTATIONS, np.array([_TURN_TOLERANCE]), delay)
        self._shifts = MotionFilter(POSITIONS, np.full(2, _SHIFT_TOLERANCE), delay)
        self._hips = BlendWeights(1, BODY_EASE)
        self._hips_way = 0.0
        self._until = -np.inf
        self.offset = Place()
        """Where on the floor it last put the body."""

    @property
    def shows(self) -> bool:
        moved = np.abs([*self._shifts.before(0)[_ORIGIN], *self._turn.before(0)[0, :3]]).max() > 1e-5
        return bool(moved or self._hips.shown.any())

    def take(self, given: RootInput, now: float, until: float) -> None:
        if given.position is not None and given.rotation is not None:
            self._shifts.take([_ORIGIN], given.position, now)
            self._turn.take([0], given.rotation, now)
            self._until = until
        if given.hips is not None:
            self._shifts.take([_HIPS], given.hips, now)
            self._hips.until[0] = until

    def step(self, time: float) -> None:
        if time >= self._until:
            self._shifts.goals[_ORIGIN], self._turn.goals[0] = 0, quat.IDENTITY
        self._turn.step(time, np.array([True]), lambda turns: _SLOWER * _REACH * lengths(turns))
        self._shifts.step(time, np.array([True, *self._hips.shown]), lambda shifts: _SLOWER * lengths(shifts))
        self._hips.step(time, self._hips_way)

    def move(self, early: float, root: Array, rotations: Array, walking: float) -> None:
        """Change a pose that stands on the floor, as it is `early` before the last step's end. No foot goes below."""
        shifts, (turn,) = self._shifts.before(early), self._turn.before(early)
        way = shifts[_HIPS] - root
        way[1] = max(min(way[1], 2 * (way[1] - _HEIGHT_TOLERANCE)), 0)
        self._hips_way = float(np.linalg.norm(way))
        way *= self._hips.before(early) * (1 - walking)
        turned, moved, ahead = quat.rotate(turn, np.array([root, way, quat.Z]))
        moved += shifts[_ORIGIN]
        root[:], self.offset = turned + moved, Place(under(moved.tolist()), cmath.phase(under(ahead)))
        rotations[0] = quat.multiply(turn, rotations[0])
