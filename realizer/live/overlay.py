"""Filtering live input into the table that the kernel lays over a pose, on the parts for which the input is fresh."""

import cmath
from collections.abc import Mapping

import numpy as np

from realizer.animation.kernel import tables
from realizer.animation.kernel.tables import HIPS, ORIGIN, LiveResult, LiveTable
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES, VISEMES
from realizer.body.joint_limits import within_limits
from realizer.body.joints import ARM, INDEX, JOINTS, NECK, ROOT, SIDES, SPINE
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest, neutral_poses, planted_root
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
        self.table = _blank_table(rest)
        self._last = self.table.result
        self._foot_shift = ShiftFilter(self._last.vectors[tables.FOOT_GOAL])
        """What keeps the carrying foot in its place. It would leap when the weight goes to another foot far away."""
        self._body, self._face = BlendWeights(len(JOINTS), BODY_EASE), BlendWeights(len(SHAPES), _FACE_EASE)
        self._given, self._given_until = self._filter.goals.copy(), self._body.until.copy()
        self._effectors: dict[str, tuple[Array, float]] = {}
        self._counts, self._arrivals = np.zeros(len(JOINTS), dtype=np.intp), np.zeros(len(JOINTS))
        """For each joint, how many samples have come since the last step, and when the last did."""
        self._wanted_face, self._shapes = np.zeros(len(SHAPES)), self.table.shapes
        self._lips = np.zeros(len(VISEMES))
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
        moved, ahead = self._last.vectors[[tables.MOVED, tables.AHEAD]].tolist()
        return Place(under(moved), cmath.phase(under(ahead)))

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

    def advance(self, time: float) -> None:
        """Step the filters up to this time, and fill the `table` for it."""
        while self._time < time - 1e-5:
            self._step()
        early, table, predictor = max(self._time - time, 0.0), self.table, self._filter.predictor
        table.weights[:], table.shape_weights[:] = self._body.before(early), self._face.before(early)
        if self._body.shown.any():
            table.rotations[:] = self._filter.before(early)
            table.waited_for[:] = ~(predictor.tracked & (lengths(predictor.velocities) > _QUICK))
        table.shifts[tables.FOOT_SHIFT], table.lips[:] = self._foot_shift.before(early), self._lips @ self._visemes
        if self._root_motion:
            self._root_motion.fill(table, early)

    def _step(self) -> None:
        if self._effectors or self._counts.any():
            self._update_goals()
        if (shown := self._body.shown).any() or self._time < self._body.until.max():
            jacobian = Jacobian(self._offsets, self._last.shown)
            self._finish_spun_blends()
            self._body.step(self._time, jacobian(self._last.easing))
            self._filter.step(self._time, shown, jacobian)
        if self._root_motion:
            self._root_motion.step(self._time, float(np.linalg.norm(self._last.vectors[tables.HIPS_WAY])))
        self._foot_shift.step()
        self._shapes += np.where(self._face.shown, _FACE_RESPONSE, 1) * (self._wanted_face - self._shapes)
        self._face.step(self._time)
        self._time += STEP
        self._lips += _LIP_RESPONSE * (self.audio.listen(self._time) - self._lips)

    def _finish_spun_blends(self) -> None:
        """A body that spins while it eases in gets a whole turn from the plan. Before that, it is left to catch up."""
        spun = self._filter.predictor.tracked & (self._last.differences[:, 3] < np.cos(_NEARLY_ROUND / 2))
        if spun.any():
            weights, rotations = self._last.weights, self._last.unplaced
            self._filter.restart(spun, rotations[spun], (weights[:, None] * self._filter.velocities)[spun])
            self._body.finish(spun)
            self._last.differences[spun] = quat.IDENTITY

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
        root, shown, weights = self._last.vectors[tables.SHOWN_ROOT], self._last.shown, self._last.weights
        changes = quat.multiply(quat.inverse(self._last.unplaced), goals)
        follows = self._filter.predictor.tracked & (weights == 1)
        rotations = np.where(follows[:, None], quat.multiply(shown, changes), shown)
        return root + planted_root(self._offsets, rotations) - planted_root(self._offsets, shown), rotations


def _blank_table(rest: Rest) -> LiveTable:
    joints, shapes, vectors = len(JOINTS), len(SHAPES), np.zeros((tables.AHEAD + 1, 3))
    vectors[tables.SHOWN_ROOT] = rest.root
    return LiveTable(
        rotations=neutral_poses(),
        weights=np.zeros(joints),
        waited_for=np.zeros(joints),
        turn=np.array([quat.IDENTITY]),
        shifts=np.zeros((tables.FOOT_SHIFT + 1, 3)),
        hips_weight=np.zeros(1),
        shapes=np.zeros(shapes),
        shape_weights=np.zeros(shapes),
        lips=np.zeros(shapes),
        result=LiveResult(
            np.zeros(joints),
            neutral_poses(),
            np.zeros((joints, 3)),
            rest.rotations.copy(),
            rest.rotations.copy(),
            vectors,
        ),
    )


class RootMotion:
    """Filters a tracker's `RootInput`. Times are the world's [s]."""

    def __init__(self, delay: float) -> None:
        self._turn = MotionFilter(ROTATIONS, np.array([_TURN_TOLERANCE]), delay)
        self._shifts = MotionFilter(POSITIONS, np.full(2, _SHIFT_TOLERANCE), delay)
        self._hips = BlendWeights(1, BODY_EASE)
        self._until = -np.inf

    @property
    def shows(self) -> bool:
        moved = np.abs([*self._shifts.before(0)[ORIGIN], *self._turn.before(0)[0, :3]]).max() > 1e-5
        return bool(moved or self._hips.shown.any())

    def take(self, given: RootInput, now: float, until: float) -> None:
        if given.position is not None and given.rotation is not None:
            self._shifts.take([ORIGIN], given.position, now)
            self._turn.take([0], given.rotation, now)
            self._until = until
        if given.hips is not None:
            self._shifts.take([HIPS], given.hips, now)
            self._hips.until[0] = until

    def step(self, time: float, hips_way: float) -> None:
        """`hips_way` is how far the hips have to go from where the plan has them [m]."""
        if time >= self._until:
            self._shifts.goals[ORIGIN], self._turn.goals[0] = 0, quat.IDENTITY
        self._turn.step(time, np.array([True]), lambda turns: _SLOWER * _REACH * lengths(turns))
        self._shifts.step(time, np.array([True, *self._hips.shown]), lambda shifts: _SLOWER * lengths(shifts))
        self._hips.step(time, hips_way)

    def fill(self, table: LiveTable, early: float) -> None:
        """With its values as they are `early` before the last step's end."""
        table.shifts[[ORIGIN, HIPS]], table.turn[:] = self._shifts.before(early), self._turn.before(early)
        table.hips_weight[:] = self._hips.before(early)
