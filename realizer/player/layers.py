"""The compact, playable form of a behavior. Layers never change: a plan can be evaluated at any time."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Self

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body.quaternion import Array
from realizer.motion.clip import Clip
from realizer.motion.detour import Detour
from realizer.physics.controllers import Controller
from realizer.physics.effects import Effect
from realizer.player.dials import Dials
from realizer.player.envelope import Envelope
from realizer.player.sizing import possible_size
from realizer.player.warp import Warp
from realizer.scene.floor import Place, under, wrapped
from realizer.scene.targets import Target
from realizer.speech.lips import LIP_RATE

NO_DIALS = Dials({})
_PAST_BEHIND = 0.35
"""A look stays over its shoulder until the target is put this far to the other side of straight behind [rad]."""


class Level(IntEnum):
    """What lies over what. Within a level, what starts later lies on top."""

    GROUND = auto()
    """What a shift leaves behind."""
    HELD = auto()
    """A posture, gaze or expression that returns to the ground."""
    TRUNK = auto()
    ARM = auto()
    ADDED = auto()


_HELD = Level.HELD  # Looking a member up takes as long as a call, and `phase` runs in every frame.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layer:
    """What all layers have. Times are the world's [s]."""

    level: Level
    weight: Envelope
    covers: frozenset[str] = frozenset()
    """At ground level: what it settles. It ends when later ground layers have settled all of that anew."""
    dials: Dials = NO_DIALS

    def resumed(self, previous: Self, now: float) -> Self:
        """This layer, retimed, going on from where `previous` is at `now`, at the same speed."""
        return replace(self, weight=self.weight.resumed(previous.weight, now))

    def fitted(self) -> Self:
        """This layer, made smaller if its dials ask for more than a body can do in its time."""
        return self


@dataclass(frozen=True, slots=True)
class Aim:
    """Has a layer's arm from collarbone to wrist, its clip's first four joints, solved toward a target."""

    target: Target
    side: int
    """0 is left, 1 right."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ClipLayer(Layer):
    """A baked motion unit."""

    clip: Clip
    warp: Warp
    part: str = "trunk"
    stroke: tuple[float, float] = (0.0, 0.0)
    """From when to when nothing may be laid over it."""
    aim: Aim | None = None
    detour: Detour | None = None
    """What takes the hand round the body, from a posture and back to it."""
    abrupt: bool = False
    """It comes and goes at full weight, so the body has to be carried into it and out of it."""

    def resumed(self, previous: Self, now: float) -> Self:
        weight = self.weight.resumed(previous.weight, now)
        if self.level <= Level.HELD:  # A posture's clip goes with its weight, there and back.
            return replace(self, weight=weight)
        warp = self.warp.resumed(previous.warp, now) if previous.warp.times[0] < now else self.warp
        size = possible_size(self.clip, warp)
        size = min(size, (self if self.abrupt else previous).weight.size)
        weight = replace(weight, size=size)
        return replace(self, weight=weight, warp=warp, clip=previous.clip, detour=previous.detour).fitted()

    def fitted(self) -> Self:
        if not self.dials.ramps:
            return self
        size = self.weight.size
        with suppress(RealizerError):  # Then the mixer plays the clip as it was planned.
            turned = self.clip.with_values({name: ramp.target for name, ramp in self.dials.ramps.items()})
            size = min(size, possible_size(turned, self.warp))
        return replace(self, weight=replace(self.weight, size=size))

    def phase(self, time: float, weight: float) -> float:
        """Its canonical time."""
        return weight if self.level <= _HELD else self.warp.at(time)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class GazeLayer(Layer):
    """A look. `weight` is for spine and neck."""

    target: Target
    offset: tuple[float, float]
    """Yaw and pitch away from the target [rad]."""
    shares: Array
    """From `gaze.share_table`."""
    eyes: Envelope
    leads_eyes: bool = True
    """If not, the eyes only go along as far as no other look has them."""
    bearing: float = 0.0
    """The target's yaw from the body's place when the look began, or the target was last put somewhere [rad].

    Its sign is the shoulder over which the head looks back.
    """

    def aimed(self, place: Place) -> Self:
        """This layer with the `bearing` that its target now has from `place`."""
        bearing = cmath.phase(place.inward(under(self.target.position)))
        onward = self.bearing + wrapped(bearing - self.bearing)
        return replace(self, bearing=onward if abs(onward) < math.pi + _PAST_BEHIND else bearing)

    def resumed(self, previous: Self, now: float) -> Self:
        weight, eyes = self.weight.resumed(previous.weight, now), self.eyes.resumed(previous.eyes, now)
        return replace(self, weight=weight, eyes=eyes, bearing=previous.bearing)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class FaceLayer(Layer):
    """An expression, times its dial `intensity`. At ground level it replaces the one before; above that it adds."""

    shapes: Array

    def shapes_at(self, time: float) -> Array:
        """Its 52 weights at full strength."""
        return self.shapes


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class LipLayer(Layer):
    """The lips of a speech."""

    visemes: NDArray[np.float32]
    """(rows, 15), the first at `first_row`."""
    first_row: float
    moves: tuple[float, float]
    """Outside these times the lips keep their shape, and only fade."""
    shapes: Array
    """(15, 52): each viseme as face weights."""

    def visemes_at(self, time: float) -> NDArray[np.float32]:
        """Its 15 weights at full strength."""
        first, last = self.moves
        place = ((first if time < first else last if time > last else time) - self.first_row) * LIP_RATE
        row = int(place)
        if row + 1 >= len(self.visemes):
            row, place = -1, -1
        before = self.visemes[row]
        visemes: NDArray[np.float32] = before + (self.visemes[row + 1] - before) * (place - row)
        return visemes


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ControlLayer(Layer):
    """A physical controller."""

    controller: Controller

    def effects(self, time: float) -> tuple[Effect, ...]:
        """What it asks of the body, with its parameters as they are at `time`."""
        ramps = self.dials.ramps
        return (
            self.controller.changed({n: ramp(time) for n, ramp in ramps.items()}) if ramps else self.controller.effects
        )

    def resumed(self, previous: Self, now: float) -> Self:
        return self


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class TransitionLayer(Layer):
    """It moves `joints`; or, with none, the arms that were hanging and all that begins to move at its end."""

    joints: frozenset[str]
    flying: bool
    """Whether it arrives at the speed of what follows, rather than at rest."""

    def resumed(self, previous: Self, now: float) -> Self:
        return self
