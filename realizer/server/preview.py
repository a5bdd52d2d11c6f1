"""Performing one behavior out of sight, for an author: in a world of its own, with a real one's avatar and lexicon."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

from realizer.base.errors import RealizerError
from realizer.bml.parser import parse_block
from realizer.body.frame import Frame
from realizer.engine.config import Config
from realizer.engine.stepping import step_worlds
from realizer.engine.world import DEFAULT, World
from realizer.lexicon.gallery import BEHAVIOR_ID, block_of
from realizer.motion import manner
from realizer.motion.inspection import unit_warnings

_RATE = 60
_STRIDE = 2
_MOST_FRAMES = 600
_AFTERWARDS = 0.4
"""A unit that ends away from rest is watched this much longer [s]."""
_TELLING_POINTS = ("stroke", "attackPeak", "ready", "end")
_SHOWN = ("gesture", "head", "faceLexeme", "posture", "bmlt:procanimation", "bmlt:procanimationgesture")
_DRAFT = "draft"


@dataclass(frozen=True, slots=True)
class Slider:
    """A parameter, and the values that are worth trying."""

    name: str
    default: float
    least: float
    most: float
    step: float


@dataclass
class PreviewResult:
    """What came of a draft. Times are seconds from its start."""

    sliders: list[Slider] = field(default_factory=list)
    warnings: list[tuple[int | None, str]] = field(default_factory=list)
    """Each with its line, if that is known."""
    points: dict[str, float] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)
    interval: float = 0.0


def preview_world(world: World) -> World:
    """An empty world whose character looks like that of `world`, and does nothing unasked."""
    other = World(Config(), _RATE, idle=False, physics=False, lexicon=world.lexicon)
    other.assets.avatars[_DRAFT] = world.first_character.avatar
    other.add_character(DEFAULT, _DRAFT, None)
    return other


def still(world: World, bml: bytes) -> Frame:
    """The frame that says most about the one behavior of a block. `world` is a `preview_world`, and is used up."""
    behaviors = parse_block(bml)[0].behaviors
    if len(behaviors) != 1 or behaviors[0].kind not in _SHOWN:
        raise RealizerError(f"a still is of a block with one behavior: {', '.join(_SHOWN)}")
    points = _perform(world, bml)
    time = next((points[point] for point in _TELLING_POINTS if points.get(point)), 0.0)
    if behaviors[0].kind == "bmlt:procanimation" and time == points.get("end"):
        time /= 2
    return step_worlds([world], max(1, round(time * _RATE)))[0].frames[DEFAULT]


def preview_unit(world: World, draft: bytes, values: Mapping[str, float], *, as_gesture: bool) -> PreviewResult:
    """Play the text of a motion unit with these parameters. `world` is a `preview_world`, and is used up."""
    world.assets.add(_DRAFT, draft)
    if _DRAFT not in world.assets.units:
        raise RealizerError("this is not a motion unit")
    unit, rest = world.assets.units[_DRAFT], world.character().motor.plan.rest
    result = PreviewResult(warnings=unit_warnings(unit, rest.skeleton, rest.rotations))
    defaults = dict.fromkeys(manner.RANGES if as_gesture else (), 1.0) | dict(unit.parameters)
    result.sliders = [_slider(name, default) for name, default in defaults.items()]

    kind = "bmlt:procanimationgesture" if as_gesture else "bmlt:procanimation"
    given = "".join(f'<bmlt:parameter name={quoteattr(n)} value="{values[n]!r}"/>' for n in values if n in defaults)
    try:
        result.points = _perform(
            world, block_of(f'<{kind} id="{BEHAVIOR_ID}" name="{_DRAFT}">{given}</{kind}>').encode()
        )
    except RealizerError as error:  # The sliders are still wanted, to undo it with.
        result.warnings.append((None, error.message))
        return result
    length = math.ceil((result.points["end"] + _AFTERWARDS * (not as_gesture)) * _RATE)
    stride = max(_STRIDE, math.ceil(length / _MOST_FRAMES))
    result.interval = stride / _RATE
    result.frames = [step_worlds([world], stride * bool(n))[0].frames[DEFAULT] for n in range(-(-length // stride) + 1)]
    return result


def _perform(world: World, bml: bytes) -> dict[str, float]:
    (points,) = world.submit(bml).receipt.result().prediction.behaviors.values()
    return {point: time for point, time in points.items() if time is not None}


def _slider(name: str, default: float) -> Slider:
    if name == "repetition":
        return Slider(name, default, 1, max(5, default), 1)
    least, most = manner.RANGES.get(name) or (min(0, 2 * default), max(0, 2 * default))
    least, most = (min(least, default), max(most, default)) if default or name in manner.RANGES else (-1, 1)
    return Slider(name, default, least, most, 10 ** math.floor(math.log10(max(most - least, 1e-6) / 100)))
