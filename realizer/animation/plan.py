"""All that plays on one character, until a layer next begins or ends."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from realizer.animation.inertialization import Inertialization
from realizer.animation.layers import (
    ClipLayer,
    ControlLayer,
    FaceLayer,
    GazeLayer,
    Layer,
    Level,
    LipLayer,
    TransitionLayer,
)
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.locomotion.gait.gait import Gait
from realizer.motion.idle_pose import IdleSignals
from realizer.physics.physical_body import PhysicalBody
from realizer.scene.targets import Target

_Kind = TypeVar("_Kind", bound=Layer)


class JointOverride(Protocol):
    """Some joints that something other than the layers moves: an arm that hangs, or a transition."""

    @property
    def joints(self) -> NDArray[np.intp]: ...

    def __call__(self, time: float) -> Array:
        """Their local rotations."""
        ...


class LiveLayer(Protocol):
    """Live input. It has no future, so it is laid over the finished pose, in place."""

    def move_body(self, time: float, root: Array, rotations: Array, walking: float) -> None: ...

    def move_face(self, time: float, face: Array, rotations: Array) -> None: ...


@dataclass(slots=True)
class AnimationPlan:
    """What the mixer evaluates. The layers are sorted by kind, and each kind has its lowest first."""

    rest: Rest
    gait: Gait
    physical_body: PhysicalBody | None = None
    idle: IdleSignals | None = None
    live: LiveLayer | None = None
    inertializations: Sequence[Inertialization] = ()
    overrides: Sequence[JointOverride] = ()
    body: Sequence[ClipLayer] = ()
    arms: Sequence[ClipLayer] = ()
    added: Sequence[ClipLayer] = ()
    gazes: Sequence[GazeLayer] = ()
    faces: Sequence[FaceLayer] = ()
    lips: Sequence[LipLayer] = ()
    controls: Sequence[ControlLayer] = ()
    transitions: Sequence[TransitionLayer] = ()
    targets: frozenset[Target] = frozenset()
    """What gazes and arms are aimed at."""
    aims_at_people: bool = False
    moves_legs_late: bool = False
    """Whether the legs may still change once gaze and arms have been solved."""


def with_layers(plan: AnimationPlan, layers: Iterable[Layer]) -> AnimationPlan:
    """The same plan with other layers, which come in the order of their starts."""
    ordered = sorted(layers, key=attrgetter("level"))

    def only(kind: type[_Kind]) -> list[_Kind]:
        return [layer for layer in ordered if isinstance(layer, kind)]

    clips, gazes, transitions = only(ClipLayer), only(GazeLayer), only(TransitionLayer)
    levels = [layer.level for layer in clips]
    arms, added = bisect_left(levels, Level.ARM), bisect_left(levels, Level.ADDED)
    targets = [layer.target for layer in gazes] + [layer.aim.target for layer in clips if layer.aim]
    return replace(
        plan,
        body=clips[:arms],
        arms=clips[arms:added],
        added=clips[added:],
        gazes=gazes,
        faces=only(FaceLayer),
        lips=only(LipLayer),
        controls=only(ControlLayer),
        transitions=transitions,
        targets=frozenset(targets),
        aims_at_people=any(target.person for target in targets),
        moves_legs_late=bool(transitions) or any(layer.clip.moves_legs for layer in clips[added:]),
    )
