"""Laying clips over the poses of a batch: every character's lowest in one pass, then the next, and so on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.animation.layers import Aim, ClipLayer
from realizer.animation.legs import posture_samples, standing_share
from realizer.animation.plan import AnimationPlan
from realizer.animation.postures import PostureLayer
from realizer.base.errors import RealizerError
from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.motion.clip import Clip
from realizer.motion.pointing import AIMED

_AIMING_DEPTH = 3
"""An arm that points waits for this pass. Then all are solved at once, and that takes little longer than one."""


class Aiming(NamedTuple):
    """An arm that has to be solved, in a row of the batch."""

    body: int
    aim: Aim
    phase: float


_Sample = tuple[int, Array, NDArray[np.intp], float, float]
"""A body's row; two rows of a table, and their joints; the share of the second row; and the weight."""


@dataclass(slots=True)
class ClipPass:
    """Clips, each at one phase, of which no two turn the same joint of a body."""

    samples: list[_Sample] = field(default_factory=list)
    shifts: list[tuple[int, Array, float]] = field(default_factory=list)
    detours: list[tuple[int, Array]] = field(default_factory=list)
    """Places among the joints of the batch, and rotation vectors to add there."""
    aiming: dict[int, Aiming] = field(default_factory=dict)
    """By their places in `samples`."""
    joints: NDArray[np.intp] = field(init=False)
    """Their places among all the joints of the batch. `turns` and `weights` have a row of four for each."""
    turns: Array = field(init=False)
    weights: Array = field(init=False)


def clip_passes(
    plans: Sequence[AnimationPlan], times: Sequence[float], walking: Sequence[float]
) -> list[list[ClipPass]]:
    """For the plans' `body`, `arms` and `added` at these times [s], each with the lowest first."""
    groups = [
        _sampled([plan.body for plan in plans], plans, times, walking),
        _sampled([plan.arms for plan in plans], plans, times, None),
        _sampled([plan.added for plan in plans], plans, times, None),
    ]
    if any(groups):
        _look_up([*chain.from_iterable(groups)])
    return groups


def blend_pass(clips: ClipPass, rotations: Array, shifts: Array, solve: Callable[[list[Aiming]], Array]) -> None:
    """Blend the poses toward the clips, in place. `solve` gives the joints `AIMED` of arms that point."""
    if clips.aiming:
        firsts = np.array([0, *accumulate([len(sample[2]) for sample in clips.samples])])[list(clips.aiming)]
        clips.turns[firsts[:, None] + np.arange(len(AIMED))] = solve(list(clips.aiming.values()))
    poses = rotations.reshape(-1, 4)
    blended = blending.blend(poses.take(clips.joints, 0), clips.turns, clips.weights, clips.joints % len(JOINTS))
    quat.put(poses, clips.joints, blended)
    if clips.detours:
        places, turns = map(np.array, zip(*clips.detours, strict=True))
        poses[places] = quat.multiply(quat.from_rotation_vector(turns), poses[places])
    for body, shift, weight in clips.shifts:
        shifts[body] += weight * (shift - shifts[body])


def add_pass(clips: ClipPass, rotations: Array, shifts: Array) -> None:
    """Add the clips to the poses, in place."""
    poses, turns = rotations.reshape(-1, 4), quat.blend(quat.IDENTITY, clips.turns, clips.weights)
    quat.put(poses, clips.joints, quat.multiply(poses.take(clips.joints, 0), turns))
    for body, shift, weight in clips.shifts:
        shifts[body] += weight * shift


def _sampled(
    layers: Sequence[Sequence[ClipLayer]],
    plans: Sequence[AnimationPlan],
    times: Sequence[float],
    walking: Sequence[float] | None,
) -> list[ClipPass]:
    """`walking` is given for the layers that share the legs with postures and the gait."""
    passes: defaultdict[int, ClipPass] = defaultdict(ClipPass)
    for body in compress(count(), layers):
        time = times[body]
        depths: dict[str, int] = {}
        uncovered: dict[str, float] = {}
        for layer in layers[body]:
            if walking and isinstance(layer, PostureLayer):
                samples = posture_samples(layer, plans[body], time, walking[body])
            else:
                weight = layer.weight.size if layer.abrupt else layer.weight.at(time)
                if walking and layer.clip.moves_legs:
                    weight *= standing_share(layer, plans[body], time, walking[body])
                phase = (time - layer.weight.rise) / layer.period % 1 if layer.period else layer.warp.at(time)
                samples = [(_with_parameters(layer, phase, time) if layer.unit.ramps else layer.clip, phase, weight)]
            for clip, phase, weight in samples:
                if not weight:
                    continue
                part = layer.part
                depth = max(depths.get(part, 0), _AIMING_DEPTH) if layer.aim else depths.get(part, 0)
                depths[part], own = depth + 1, passes[depth]
                below = uncovered.get(part, 1.0)
                uncovered[part] = below * (1 - weight)
                if detour := layer.detour:  # It is for the posture, and not for a hand that another gesture has.
                    own.detours.append((body * len(JOINTS) + detour.joint, below * detour.at(weight)))
                if layer.aim:
                    own.aiming[len(own.samples)] = Aiming(body, layer.aim, phase)
                steps = clip.steps
                row = int(phase * steps) if phase < 1.0 else steps - 1  # Not `floor`: a phase can be a little below 0.
                share = phase * steps - row
                own.samples.append((body, clip.table[row : row + 2], clip.joints, share, weight))
                if (shift := clip.shift) is not None:
                    own.shifts.append((body, shift[row] + (shift[row + 1] - shift[row]) * share, weight))
    return [passes[depth] for depth in sorted(passes)]


def _look_up(passes: Sequence[ClipPass]) -> None:
    """Give them their joints, turns and weights."""
    bodies, rows, joints, shares, weights = zip(*chain.from_iterable([each.samples for each in passes]), strict=True)
    counts = np.array([*map(len, joints)])
    places = np.concatenate(joints) + (np.array(bodies) * len(JOINTS)).repeat(counts)
    between, weight = np.array([shares, weights]).repeat(4 * counts, 1).reshape(2, -1, 4)
    before, turns = np.concatenate(rows, axis=1)
    turns -= before
    turns *= between
    turns += before
    ends, last, first = counts.cumsum().tolist(), -1, 0
    for each in passes:
        last += len(each.samples)
        own, first = slice(first, ends[last]), ends[last]
        each.joints, each.turns, each.weights = places[own], turns[own], weight[own]


def _with_parameters(layer: ClipLayer, phase: float, time: float) -> Clip:
    """The layer's clip with its parameters as they are now. While one is changing, no table is of use."""
    ramps = layer.unit.ramps
    changing = any(time < ramp.end for ramp in ramps.values())
    try:
        return layer.clip.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase if changing else None)
    except RealizerError:  # Both ends of the change were tried when it was planned, but not all that lies between.
        return layer.clip
