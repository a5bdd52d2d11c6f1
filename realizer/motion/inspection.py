"""Finding what a body could not do: joints past their limits, hands inside it, impossible speeds, sliding feet."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body.collision import hand_points
from realizer.body.frame import Frame
from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX, SIDE_WORDS, SIDES
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, forward_kinematics, planted_root
from realizer.body.surface import body_surface
from realizer.body.unit import MotionUnit
from realizer.motion.clip import bake
from realizer.motion.keyposes.unit import KeyPoses
from realizer.motion.murml.unit import Murml
from realizer.motion.procanimation import ProcAnimation

RATE = 60
"""Frames a second."""
_PAST = np.radians(5)
"""People differ by more than this."""
_DEEP = 0.015
"""Cloth and flesh give this much [m]."""
_TOP_SPEED, _JUMP = 5.0, 1.5
"""A wrist's speed, and its change from one frame to the next [m/s]."""
_SLIDE, _LIFTED = 0.01, 0.02
_MOST_FRAMES = 3600


class Fault(NamedTuple):
    """The worst case of one thing that is wrong."""

    kind: Literal["limit", "inside", "speed", "jump", "slide"]
    time: float
    """Seconds from the first frame."""
    message: str


def inspect_frames(frames: Sequence[Frame]) -> list[Fault]:
    """The faults in frames of one character, who stays in one place, at `RATE`."""
    roots, rotations = np.array([frame.root for frame in frames]), np.array([frame.rotations for frame in frames])
    return list(_faults(frames[0].skeleton, roots, rotations, RATE))


def faults_of(unit: MotionUnit) -> Sequence[RealizerError]:
    """What was passed over when it was read."""
    return unit.faults if isinstance(unit, ProcAnimation | Murml) else ()


def unit_warnings(unit: MotionUnit, skeleton: Skeleton, rest: Array) -> list[tuple[int | None, str]]:
    """What is wrong with a unit at the duration that it prefers, over the pose `rest`; with the line, if known."""
    lasts, poses = unit.durations.preferred, unit.key_poses if isinstance(unit, Murml) else unit
    warnings = [(fault.line, fault.message) for fault in faults_of(unit)]
    if isinstance(poses, KeyPoses):
        warnings += poses.misses(skeleton)
    for _, time, message in _unit_faults(unit, skeleton, rest):
        line = poses.line_at(time / lasts) if isinstance(poses, KeyPoses) else None
        warnings.append((line, f"at {time:.2f} s, {message}"))
    return warnings


def _unit_faults(unit: MotionUnit, skeleton: Skeleton, rest: Array) -> Iterator[Fault]:
    clip, lasts = bake(unit, skeleton), unit.durations.preferred
    steps = int(np.clip(round(lasts * RATE), 1, _MOST_FRAMES))
    rows = np.linspace(0, len(clip.table) - 1, steps + 1)
    before = np.minimum(rows.astype(int), len(clip.table) - 2)

    def sampled(table: Array) -> Array:
        share = (rows - before).reshape(-1, *[1] * (table.ndim - 1))
        return np.asarray(table[before] * (1 - share) + table[before + 1] * share)

    rotations = sampled(clip.over(rest, slice(None)))
    rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
    roots = planted_root(skeleton.offsets, rotations) + (0.0 if clip.shift is None else sampled(clip.shift))
    return _faults(skeleton, roots, rotations, steps / lasts)


def _faults(skeleton: Skeleton, roots: Array, rotations: Array, rate: float) -> Iterator[Fault]:
    for joint, past in past_limits(rotations).items():
        if past.max() > _PAST:
            message = f"{joint} is {np.degrees(past.max()):.0f} degrees past its limit"
            yield Fault("limit", past.argmax() / rate, message)
    positions, orientations = forward_kinematics(skeleton.offsets, roots, rotations)
    surface = body_surface(skeleton)
    for side in SIDES:
        hand = f"the {SIDE_WORDS[side]} hand"
        depths = surface.depths(hand_points(skeleton, side, positions, orientations), positions, orientations)
        if depths.max() > _DEEP:
            frame, part = np.unravel_index(depths.argmax(), depths.shape)
            message = f"{hand} is {depths.max():.2f} m inside the {list(surface.parts)[part]}"
            yield Fault("inside", frame / rate, message)

        velocities = np.diff(positions[:, INDEX[f"{side}_wrist"]], axis=0) * rate
        speeds = np.linalg.norm(velocities, axis=1)
        changes = np.linalg.norm(np.diff(velocities, axis=0), axis=1) * rate / RATE
        if speeds.max(initial=0) > _TOP_SPEED:
            message = f"{hand} moves at {speeds.max():.1f} m/s; a person's stays under {_TOP_SPEED:g}"
            yield Fault("speed", speeds.argmax() / rate, message)
        if changes.max(initial=0) > _JUMP:
            message = f"{hand} jumps: its velocity changes by {changes.max():.1f} m/s in one frame"
            yield Fault("jump", (changes.argmax() + 1) / rate, message)

        slid = _slid(positions[:, [INDEX[f"{side}_ankle"], INDEX[f"{side}_midtarsal"]]], skeleton, side)
        if slid.max() > _SLIDE:
            yield Fault("slide", slid.argmax() / rate, f"the {SIDE_WORDS[side]} foot slides {slid.max():.2f} m")


def _slid(foot: Array, skeleton: Skeleton, side: str) -> Array:
    """For each frame, how far the ankle or the ball of a foot on the floor is from where it came down [m]."""
    heights = np.array([skeleton.centre(f"{side}_{joint}")[1] for joint in ("ankle", "midtarsal")])
    down = foot[..., 1] < heights + _LIFTED
    landed = np.maximum.accumulate(np.where(down, 0, np.arange(len(foot))[:, None]), axis=0)
    moved = foot - np.take_along_axis(foot, landed[..., None], axis=0)
    return np.asarray(np.hypot(moved[..., 0], moved[..., 2]).max(axis=1))
