"""A posture, and the clips that take a body into it from whatever stance it is in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body.joints import LEGS
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.motion.posture_change import (
    TO_STANCE,
    Change,
    Pose,
    Stage,
    blended,
    getting_up,
    lying_down,
    needs_steps,
    stepped,
)

STANDING = "STANDING"
HURRIED = 0.8
"""A change takes at least this share of its usual time."""


class Parts(NamedTuple):
    """What a posture asks of a body in one stance."""

    clip: Clip
    """It is played on the way in, and backward on the way out. Its last pose is the posture."""
    legs: Clip | None = None
    """A pose that the legs step into."""
    keeps_hips: bool = False
    """Whether the hips stay where they are for that, rather than over the feet."""


class BodyState(NamedTuple):
    """What postures have made of a body."""

    stance: str
    pose: Pose


def at_rest(rest: Rest) -> BodyState:
    """The body with no posture."""
    return BodyState(STANDING, Pose(rest.rotations, np.zeros(3)))


class PostureClips(NamedTuple):
    """How a posture plays."""

    reached: BodyState
    clip: Clip
    """The posture. If there is a `change`, this is the one from rest, along which a walk leaves it."""
    change: Change | None = None


@dataclass(frozen=True, eq=False)
class Posture:
    """What a `<posture>` asks, as clips from any stance. With no `stance` of its own, it keeps the one it finds."""

    rest: Rest
    stance: str | None
    parts_in: Callable[[str, bool], Parts]
    """For a stance, and whether the body has yet to get into that."""
    stance_clip: Callable[[str], Clip]
    part = "posture"

    def leads_to(self, found: BodyState) -> BodyState:
        stance, skeleton = self.stance or found.stance, self.rest.skeleton
        clip, legs, keeps_hips = self.parts_in(stance, stance != found.stance)
        pose = found.pose.after(clip)
        if legs and keeps_hips:
            return BodyState(stance, pose.after(legs).placed_at(pose.root(skeleton), skeleton))
        return BodyState(stance, pose.after(legs) if legs else pose)

    def clips(self, found: BodyState) -> PostureClips:
        return _clips(self, found.stance, found.pose.rotations.tobytes(), found.pose.shift.tobytes())

    def least_time(self, found: BodyState) -> float:
        """The shortest time in which the body gets into it from the state `found` [s]."""
        _, clip, way = self.clips(found)
        return HURRIED * way.seconds if way else effort.least_time(clip.travel(found.pose.rotations, -1))

    def is_on_floor(self, stance: str) -> bool:
        return _is_on_floor(self.stance_clip(stance), self.rest)


@lru_cache(maxsize=16)
def _clips(posture: Posture, found: str, rotations: bytes, shift: bytes) -> PostureClips:
    start, skeleton = Pose(np.frombuffer(rotations).reshape(-1, 4), np.frombuffer(shift)), posture.rest.skeleton
    stance = posture.stance or found
    clip, legs, _ = posture.parts_in(stance, stance != found)
    _, end = held = posture.leads_to(BodyState(found, start))
    by_floor = stance != found and (posture.is_on_floor(stance) or posture.is_on_floor(found))
    stays_down = clip.moves_legs and posture.is_on_floor(stance)
    is_still = np.ptp(clip.only(LEGS).table, axis=0).max(initial=0) < 1e-6
    if not (legs or by_floor or stays_down or (is_still and needs_steps(start, end, skeleton))):
        return PostureClips(held, clip)
    ways = (_stages(posture, first, held) for first in (at_rest(posture.rest), BodyState(found, start)))
    return PostureClips(held, *(Change.of(stages, clip) for stages in ways))


def _stages(posture: Posture, start: BodyState, end: BodyState) -> list[Stage]:
    """The legs are put as the old stance has them, the stance is changed, and then the poses are taken."""
    skeleton, poses = posture.rest.skeleton, posture.parts_in(end.stance, False).clip
    if start.stance == end.stance:
        return [stepped(start.pose, end.pose, skeleton, poses)]
    old, new = posture.stance_clip(start.stance), posture.stance_clip(end.stance)
    ready = start.pose.with_legs_of(start.pose.after(old))
    arrived = ready.after(new)
    if posture.is_on_floor(start.stance):
        stages = [getting_up(ready, old, arrived)]
    elif posture.is_on_floor(end.stance):
        stages = [lying_down(ready, new)]
    else:
        stages = [blended(ready, new, TO_STANCE)]
    if start.pose.differs_from(ready):
        stages.insert(0, stepped(start.pose, ready, skeleton))
    if arrived.differs_from(end.pose):
        stages.append(stepped(arrived, end.pose, skeleton, poses))
    return stages


@lru_cache(maxsize=16)
def _is_on_floor(stance: Clip, rest: Rest) -> bool:
    return at_rest(rest).pose.after(stance).is_on_floor(rest.skeleton)
