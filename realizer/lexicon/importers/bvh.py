"""From a BVH file to a motion unit: retargeted, smoothed, trimmed and given sync points."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePath

import numpy as np
from lxml.builder import E

from realizer.base import limits
from realizer.base.errors import RealizerError, unknown
from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body import quaternion as quat
from realizer.body.capture import retarget
from realizer.body.clip import Clip
from realizer.body.joints import ARM, LEGS, NECK, ROOT, SPINE
from realizer.body.quaternion import Array, Y
from realizer.body.rig import twist_of
from realizer.formats.bvh import Bvh, read_bvh
from realizer.formats.interpolator import clip_element
from realizer.lexicon.importers import phases
from realizer.lexicon.importers.documents import document
from realizer.motion.key_positions import in_order

PARTS = {"left_arm": ARM["l"], "right_arm": ARM["r"], "trunk": (*SPINE, *NECK), "legs": LEGS}

_RATE = 60
_SMOOTHING = 0.025
"""The standard deviation of the window that takes a capture's noise out [s]."""
_LEAP = 0.25
"""A first frame that lies this share of the figure's reach from the second is the rig's calibration pose."""


def import_bvh(
    data: bytes, file: str, span: tuple[float | None, float | None], parts: Collection[str], given: Mapping[str, float]
) -> tuple[bytes, list[str]]:
    """The unit, and what its author should know. `span` and the `given` sync points are seconds in the file."""
    bvh = read_bvh(data, file)
    try:
        clip = _trimmed(bvh, *span)
        parts = parts or phases.moving_parts(clip)
        clip = _only(clip, parts)
        points = _sync_points(clip, given)
    except RealizerError as error:
        raise RealizerError(error.message, file=file) from None
    began, times = float(clip.times[0]), phases.possible_times(clip)
    keys = [
        E.KeyPosition(id=p, time=f"{np.interp(time, clip.times, times) / times[-1]:.4f}") for p, time in points.items()
    ]
    frames = clip_element(Clip(times, clip.rotations, clip.root))
    unit = document(E.ProcAnimation(*keys, frames, version="1", description=f"Captured: {_title(file)}"))
    notes = [
        *(f"warning: {warning}" for warning in bvh.warnings),
        f"kept {began:.2f} to {clip.times[-1]:.2f} s of the {', '.join(parts)}",
        f"sync points: {', '.join(f'{point} {time:.2f} s' for point, time in points.items())}",
    ]
    if (added := times[-1] - clip.duration) > 0.01:
        notes.append(f"slowed by {added:.2f} s in all, where it is faster than the character can move")
    return unit, notes


def _title(file: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", PurePath(file).stem))


def _trimmed(bvh: Bvh, start: float | None, end: float | None) -> Clip:
    times = np.arange(len(bvh.values), dtype=np.float64) * bvh.frame_time
    first, last = 0.0 if start is None else start, times[-1] if end is None else min(end, times[-1])
    if not 0 <= first < last:
        raise RealizerError(f"there is no motion from {first:g} to {last:g} s; the file lasts {times[-1]:.2f} s")
    if last - first > limits.CLIP_SECONDS:
        raise RealizerError(
            f"a unit may last {limits.CLIP_SECONDS:g} s, not {last - first:.0f}; give --start and --end"
        )
    rows = slice(int(first / bvh.frame_time), int(np.ceil(last / bvh.frame_time)) + 1)
    (positions, orientations), times = bvh.in_world(rows), times[rows]
    skip = _calibration_frames(positions)
    clip = retarget(bvh.tree, times[skip:], positions[skip:], orientations[skip:])
    clip = _smoothed(clip.at(_even(clip.times[0], clip.times[-1], 2 * _RATE)))
    active = phases.active_span(clip)
    return clip.at(_even(active[0] if start is None else first, active[1] if end is None else last, _RATE))


def _even(first: float, last: float, rate: float) -> Array:
    if last <= first:
        raise RealizerError(f"nothing moves from {first:g} s on")
    return np.linspace(first, last, max(round((last - first) * rate), 2) + 1)


def _calibration_frames(positions: Array) -> int:
    """Where a file was filtered, the leap from that pose is spread over a few frames."""
    steps = np.linalg.norm(np.diff(positions[:20], axis=0), axis=-1).max(axis=1)
    size = np.linalg.norm(positions[0] - positions[0, 0], axis=-1).max()
    return int((steps <= 3 * np.median(steps)).argmax()) if steps[0] > _LEAP * size else 0


def _smoothed(clip: Clip) -> Clip:
    width = _SMOOTHING * (len(clip.times) - 1) / clip.duration
    reach = min(int(3 * width), len(clip.times) - 1)
    window = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)

    def smooth(rows: Array) -> Array:
        padded = np.pad(rows, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
        return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, len(window), axis=0) @ window / window.sum())

    def unflipped(turns: Array) -> Array:
        return np.asarray(
            turns * np.cumprod(np.where(quat.dot(turns, np.r_[turns[:1], turns[:-1]]) < 0, -1, 1), axis=0)
        )

    rotations = {joint: quat.normalize(smooth(unflipped(turns))) for joint, turns in clip.rotations.items()}
    return Clip(clip.times, rotations, None if clip.root is None else smooth(clip.root))


def _only(clip: Clip, parts: Collection[str]) -> Clip:
    for part in parts:
        if part not in PARTS:
            raise RealizerError(unknown("part", part, PARTS))
    rotations = dict(clip.rotations)
    if "legs" not in parts:  # The trunk leans as it did, on a pelvis that now stands still.
        pelvis = rotations[ROOT]
        lean = quat.multiply(quat.about(Y, -np.median(twist_of(pelvis))), pelvis)
        rotations[SPINE[0]] = quat.multiply(lean, rotations[SPINE[0]])
    kept = {joint: turns for joint, turns in rotations.items() if any(joint in PARTS[part] for part in parts)}
    return Clip(clip.times, kept, clip.root if "legs" in parts else None)


def _sync_points(clip: Clip, given: Mapping[str, float]) -> dict[str, float]:
    """Those that were found give way to those that are given."""
    first, last = clip.times[0], clip.times[-1]
    points = phases.sync_points(clip)
    for name, time in given.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name in ("start", "end"):
            raise RealizerError(f"a sync point needs a name of letters, digits and '_' but start or end, not '{name}'")
        if not first <= time <= last:
            kept = f"{first:.2f} to {last:.2f} s; --start and --end keep more"
            raise RealizerError(f"the sync point '{name}' at {time:g} s lies outside what is kept, {kept}")
        rank = GESTURE_POINTS.index(name if name in GESTURE_POINTS else "stroke")
        for point in points:
            if place := GESTURE_POINTS.index(point) - rank:
                points[point] = max(points[point], time) if place > 0 else min(points[point], time)
    points |= given
    ordered = in_order({point: (time - first) / clip.duration for point, time in points.items()})
    return {point: points[point] for point in ordered if point in points}
