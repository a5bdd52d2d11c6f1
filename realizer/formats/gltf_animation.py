"""The animations in a glTF file, as values at any times."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from realizer.base.errors import RealizerError, unknown
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.formats.glb import Glb, pick
from realizer.formats.gltf_schema import Index, Part, parse

_WIDTHS = {"rotation": 4, "translation": 3, "scale": 3, "weights": 1}


class _Target(Part):
    node: Index | None = None
    path: str


class _Channel(Part):
    sampler: Index
    target: _Target


class _Sampler(Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class _Animation(Part):
    name: str = ""
    channels: Annotated[tuple[_Channel, ...], Field(max_length=10_000)]
    samplers: tuple[_Sampler, ...]


@dataclass(frozen=True, eq=False)
class Curve:
    """One property of one node."""

    times: Array
    keys: Array
    """(times, 1, width); for a spline (times, 3, width): the tangent in, the value and the tangent out."""
    stepped: bool
    turns: bool

    def at(self, times: Array) -> Array:
        """(times, width). The first and the last key hold outside the curve."""
        before = np.maximum(self.times.searchsorted(times + 1e-6, side="right") - 1, 0)
        after = np.minimum(before + 1, len(self.times) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        s = np.clip((times - self.times[before])[:, None] / np.maximum(span, 1e-9), 0, 1) * (not self.stepped)
        if self.keys.shape[1] == 1:
            a, b = self.keys[before, 0], self.keys[after, 0]
            return quat.slerp(quat.normalize(a), quat.normalize(b), s) if self.turns else a + s * (b - a)
        a, leaving = self.keys[before, 1], self.keys[before, 2]
        arriving, b = self.keys[after, 0], self.keys[after, 1]
        values: Array = a + s * s * (3 - 2 * s) * (b - a) + span * s * (1 - s) * ((1 - s) * leaving - s * arriving)
        return quat.normalize(values) if self.turns else values


def animation_names(glb: Glb) -> list[str]:
    """One that has no name goes by its number, from 1."""
    return [animation.name or str(number) for number, animation in enumerate(_animations(glb), 1)]


def read_curves(glb: Glb, name: str | None) -> dict[tuple[int, str], Curve]:
    """Those of the animation of this name, or of the first, by node and property."""
    if not (names := animation_names(glb)):
        raise RealizerError("the file has no animation")
    if name is not None and name not in names:
        raise RealizerError(unknown("animation", name, names))
    animation, curves = _animations(glb)[0 if name is None else names.index(name)], {}
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is not None and path in _WIDTHS:
            pick(glb.document.nodes, node, "node")
            curves[node, path] = _curve(glb, pick(animation.samplers, channel.sampler, "sampler"), path)
    if not curves:
        raise RealizerError("the animation moves no node")
    return curves


def _animations(glb: Glb) -> list[_Animation]:
    return [parse(_Animation, animation, "an animation") for animation in glb.document.animations]


def _curve(glb: Glb, sampler: _Sampler, path: str) -> Curve:
    times, values = glb.array(sampler.input, 1)[:, 0].astype(np.float64), glb.array(sampler.output, _WIDTHS[path])
    parts = 3 if sampler.interpolation == "CUBICSPLINE" else 1
    each, left_over = divmod(len(values), parts * len(times))
    if left_over or (each != 1 and path != "weights"):
        raise RealizerError(f"accessor {sampler.output} has {len(values)} values for {len(times)} times")
    if (np.diff(times) < 0).any():
        raise RealizerError(f"the times in accessor {sampler.input} do not rise")
    keys = values.astype(np.float64).reshape(len(times), parts, -1)
    return Curve(times, keys, sampler.interpolation == "STEP", path == "rotation")
