"""The layers that are playing on one character, sorted for the mixer."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TypeVar

from realizer.physics.effects import PARTS
from realizer.player.layers import (
    ClipLayer,
    ControlLayer,
    FaceLayer,
    GazeLayer,
    Layer,
    Level,
    LipLayer,
    TransitionLayer,
)
from realizer.scene.targets import Target

_Kind = TypeVar("_Kind", bound=Layer)


@dataclass(frozen=True, slots=True)
class Stack:
    """By kind, the lowest first."""

    body: tuple[ClipLayer, ...] = ()
    arms: tuple[ClipLayer, ...] = ()
    added: tuple[ClipLayer, ...] = ()
    gazes: tuple[GazeLayer, ...] = ()
    faces: tuple[FaceLayer, ...] = ()
    lips: tuple[LipLayer, ...] = ()
    controls: tuple[ControlLayer, ...] = ()
    transitions: tuple[TransitionLayer, ...] = ()
    limp_arms: tuple[str, ...] = ()
    """Those whose topmost layer is a controller."""
    targets: frozenset[Target] = field(default_factory=frozenset)
    aims_at_people: bool = False
    moves_legs_late: bool = False
    """Whether the legs may still change once gaze and arms have been solved."""

    @classmethod
    def of(cls, layers: Iterable[Layer]) -> "Stack":
        """From layers in the order of their starts."""
        ordered = sorted(layers, key=attrgetter("level"))

        def only(kind: type[_Kind]) -> tuple[_Kind, ...]:
            return tuple([layer for layer in ordered if isinstance(layer, kind)])

        clips, gazes, controls = only(ClipLayer), only(GazeLayer), only(ControlLayer)
        levels, transitions = [layer.level for layer in clips], only(TransitionLayer)
        arms, added = bisect_left(levels, Level.ARM), bisect_left(levels, Level.ADDED)
        targets = [gaze.target for gaze in gazes] + [layer.aim.target for layer in clips if layer.aim]
        return cls(
            body=clips[:arms],
            arms=clips[arms:added],
            added=clips[added:],
            gazes=gazes,
            faces=only(FaceLayer),
            lips=only(LipLayer),
            controls=controls,
            transitions=transitions,
            limp_arms=tuple(part for part in ("l_arm", "r_arm") if _is_limp(part, ordered)) if controls else (),
            targets=frozenset(targets),
            aims_at_people=any(target.person for target in targets),
            moves_legs_late=bool(transitions) or any(layer.clip.moves_legs for layer in clips[added:]),
        )


def _is_limp(arm: str, layers: Sequence[Layer]) -> bool:
    for layer in reversed(layers):
        if isinstance(layer, ControlLayer) and arm in layer.controller.parts:
            return True
        if isinstance(layer, TransitionLayer) and not (layer.joints and layer.joints.isdisjoint(PARTS[arm])):
            return False
        if isinstance(layer, ClipLayer) and layer.level is Level.ARM and set(PARTS[arm]) & set(layer.clip.names):
            return False
    return False
