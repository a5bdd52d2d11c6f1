"""An act with its times: what the planners hand to the player."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from realizer.body.quaternion import Array
from realizer.player.dials import Dials
from realizer.player.layers import ClipLayer, Layer

Times = Mapping[str, float]
"""Sync points on the world's clock [s]; infinity for one that has no time yet."""


@dataclass(frozen=True, slots=True)
class Setting:
    """What an act finds when it begins."""

    ground: Array
    """(joints, 4): the pose that the body returns to."""
    below: Sequence[ClipLayer]
    """The clips that are playing already."""
    upcoming: Callable[[float], Sequence["Cue"]]
    """What else is planned for the same part, starting later but before a time."""
    walks: bool = False
    postures: Sequence[tuple[float, Array]] = ()
    """While any posture plays: the pose at rest, and then the one to which each leads; each with its start [s]."""


class Act(Protocol):
    """What a behavior does to one part of the character, apart from when."""

    @property
    def part(self) -> str:
        """`l_arm`, `r_arm`, `trunk`, or some name for what needs no arranging."""
        ...

    def layers(self, times: Times, setting: Setting) -> Sequence[Layer]:
        """How it plays at these times."""
        ...


@dataclass(frozen=True, slots=True, eq=False)
class Cue:
    """One act at its times."""

    act: Act
    times: Times
    dials: Dials
