"""What a person makes one character do. It lies over the finished plan, on the parts for which input is fresh."""

from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPES, VISEMES
from realizer.body.joint_limits import within_limits
from realizer.body.joints import EYES, INDEX, JOINTS, LEGS
from realizer.body.quaternion import Array
from realizer.body.stance import Rest, planted_root
from realizer.player.driving.following import STEP, Easing, Follower, Glide
from realizer.player.driving.leverage import Leverage
from realizer.player.driving.reaching import MOVED, Reaching
from realizer.speech.microphone import Microphone

_BODY_EASE, _FACE_EASE = 0.65, 0.15
"""[s]"""
_FACE_RESPONSE, _LIP_RESPONSE = 0.6, 0.4
"""The share of the way that one step makes."""
_SLACK = np.radians(10)
"""Real joints, and the rigs of trackers, go a little past the clinical ranges: an elbow is no true hinge."""
_EYES = [INDEX[eye] for eye in EYES]


class Driver:
    """Times are the world's [s]. Places and rotations are in the body's own space."""

    def __init__(self, rest: Rest, visemes: Array, now: float) -> None:
        self.microphone = Microphone()
        self._offsets, self._visemes, self._time = rest.skeleton.offsets, visemes, now
        self._follower, self._reaching = Follower(), Reaching(rest)
        self._footing = Glide()
        """What keeps the feet on the floor. It would leap when the weight goes from one foot to another far away."""
        self._body, self._face = Easing(len(JOINTS), _BODY_EASE), Easing(len(SHAPES), _FACE_EASE)
        self._given, self._given_until = self._follower.goals.copy(), self._body.until.copy()
        self._effectors: dict[str, tuple[Array, float]] = {}
        self._wanted_face, self._shapes = np.zeros((2, len(SHAPES)))
        self._lips = np.zeros(len(VISEMES))
        self._shown = rest.root, rest.rotations
        self._differences = self._given.copy()
        self._eyes = self._given[_EYES], np.zeros((len(EYES), 1))
        self._easing = np.zeros((len(JOINTS), 3))
        """The turns that the eases under way have to make in all."""
        self._until = now
        self._changed = False

    @property
    def has_let_go(self) -> bool:
        """Whether all input is stale, and nothing of it shows any more."""
        shows = self._body.shown.any() or self._face.shown.any() or self._lips.max() > 1e-3
        shows = shows or np.abs(self._footing.before(0)).max() > 1e-5
        return self._time >= self._until and not shows and self.microphone.is_done

    def take(
        self, joints: Mapping[int, Array], face: Mapping[int, float], effectors: Mapping[str, Array], until: float
    ) -> None:
        """New goals, by index, which hold `until` then."""
        if joints:
            self._given[list(joints)], self._given_until[list(joints)] = list(joints.values()), until
        self._wanted_face[list(face)], self._face.until[list(face)] = list(face.values()), until
        self._effectors |= {name: (place, until) for name, place in effectors.items()}
        self._until, self._changed = max(self._until, until), self._changed or bool(joints)

    def move_body(self, time: float, root: Array, rotations: Array, walking: float) -> None:
        """Change a pose in place. The feet stay on the floor, and legs that walk are left to the gait."""
        while self._time < time - 1e-5:
            self._step()
        early = max(self._time - time, 0.0)
        if self._body.shown.any():
            weights = self._body.before(early)
            weights[: len(LEGS)] *= 1 - walking
            driven, stood = self._follower.before(early), planted_root(self._offsets, rotations)
            self._eyes = driven[_EYES], weights[_EYES, None]
            rotations[:] = self._blended(rotations, driven, weights)
            self._footing.goal = planted_root(self._offsets, rotations) - stood
        else:
            self._footing.goal = np.zeros(3)
        root += self._footing.before(early)
        self._shown = root.copy(), rotations.copy()

    def move_face(self, time: float, face: Array, rotations: Array) -> None:
        """After the eyes have been aimed."""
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
        self._easing = quat.rotate(planned, turns) * ((weights > 0) & (weights < 1))[:, None]
        return quat.multiply(planned, quat.from_rotation_vector(weights[:, None] * turns))

    def _step(self) -> None:
        if self._changed or self._effectors:
            self._aim()
        if (shown := self._body.shown).any() or self._time < self._body.until.max():
            leverage = Leverage(self._offsets, self._shown[1])
            self._body.step(self._time, leverage(self._easing))
            self._follower.step(shown, leverage)
        self._footing.step()
        self._shapes += np.where(self._face.shown, _FACE_RESPONSE, 1) * (self._wanted_face - self._shapes)
        self._face.step(self._time)
        self._time += STEP
        self._lips += _LIP_RESPONSE * (self.microphone.listen(self._time) - self._lips)

    def _aim(self) -> None:
        """A joint that is given wins over what an effector would do with it."""
        goals, until = self._follower.goals.copy(), np.full(len(JOINTS), -np.inf)
        self._effectors = {name: each for name, each in self._effectors.items() if self._time < each[1]}
        for name, (place, held) in self._effectors.items():
            goals[MOVED[name]], until[MOVED[name]] = self._reaching.turns(name, place, *self._shown), held
        given = self._time < self._given_until
        goals[given], until[given] = self._given[given], self._given_until[given]
        fresh = self._time < until
        goals[~fresh] = quat.IDENTITY  # They are to take no share of a range that they have with others.
        self._follower.goals[fresh], self._body.until = within_limits(goals, _SLACK)[fresh], until
        self._changed = False
