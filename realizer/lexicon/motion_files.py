"""From a motion file to a motion unit, smoothed, trimmed and given sync points; or to a `<FaceInterpolator>`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import field
from pathlib import Path, PurePath

import numpy as np
from lxml.builder import E

from realizer.base.errors import RealizerError, naming_file, unknown
from realizer.base.files import read_file
from realizer.base.limits import limits
from realizer.base.record import record
from realizer.base.xml import Element, pretty_xml, read_xml
from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.joints import ARM, LEGS, NECK, ROOT, SPINE
from realizer.body.quaternion import Array, Y
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.rig import twist_of
from realizer.body.standard import STANDARD
from realizer.formats.interpolator import interpolator_element
from realizer.formats.motion_files import READABLE, ReadOptions, read_motion
from realizer.lexicon import motion_phases
from realizer.lexicon.faces import FacePose, weights_of
from realizer.motion.key_positions import in_order

PARTS = {"left_arm": ARM["l"], "right_arm": ARM["r"], "trunk": (*SPINE, *NECK), "legs": LEGS}

_RATE = 60
_SMOOTHING = 0.025
"""The standard deviation of the window that takes a capture's noise out [s]."""
_MOST_FRAMES = 4096
"""A baked clip has no more."""


@record
class MotionFile(Element):
    """A motion file among the documents of a user's folder. It is imported only when it is first named."""

    _imported: dict[bool, Element] = field(default_factory=dict, compare=False)

    @classmethod
    def at(cls, path: Path) -> "MotionFile":
        """Nothing is read yet."""
        return cls(path.suffix, "", {}, (), 1, str(path))

    def imported(self, poses: Mapping[str, FacePose], *, face: bool) -> Element:
        """Its face as a `<FaceInterpolator>`, or its body as a `<ProcAnimation>`."""
        if face not in self._imported:
            self._imported[face] = imported(read_file(Path(str(self.file))), str(self.file), poses, face=face)
        return self._imported[face]


def is_motion_file_name(name: str) -> bool:
    """Whether it ends as that of a motion file does."""
    return name.lower().endswith(READABLE)


def imported(data: bytes, file: str, poses: Mapping[str, FacePose], *, face: bool) -> Element:
    """The document that `realizer convert` makes of a file, with no options."""
    taken = read_motion(data, file, ReadOptions(longest=limits().clip_seconds), weights_of(poses))
    return read_xml(import_face(taken.motion, file) if face else import_motion(taken.motion, file)[0], file)


def import_motion(
    motion: RecordedMotion,
    file: str,
    span: tuple[float | None, float | None] = (None, None),
    parts: Collection[str] = (),
    given: Mapping[str, float] = {},
) -> tuple[bytes, list[str]]:
    """A `<ProcAnimation>` file, and notes for its author. `span` and the `given` points are seconds in the file."""
    with naming_file(file):
        motion = _trimmed(motion, *span)
        parts = parts or motion_phases.moving_parts(motion)
        motion = _from_origin(_only(motion, parts))
        points = _sync_points(motion, given)
    began, times = float(motion.times[0]), motion_phases.possible_times(motion)
    keys = [
        E.KeyPosition(id=p, time=f"{np.interp(time, motion.times, times) / times[-1]:.4f}")
        for p, time in points.items()
    ]
    frames = interpolator_element(RecordedMotion(times, motion.rotations, motion.root))
    title = " ".join(re.findall(r"[^\W_]+", PurePath(file).stem))
    unit = pretty_xml(E.ProcAnimation(*keys, frames, version="1", description=f"Captured: {title}"))
    notes = [
        f"kept {began:.2f} to {motion.times[-1]:.2f} s of the {', '.join(parts)}",
        f"sync points: {', '.join(f'{point} {time:.2f} s' for point, time in points.items())}",
    ]
    if (added := times[-1] - motion.duration) > 0.01:
        notes.append(f"slowed by {added:.2f} s in all, where it is faster than the character can move")
    return unit, notes


def _trimmed(motion: RecordedMotion, start: float | None, end: float | None) -> RecordedMotion:
    if not motion.rotations and motion.root is None:
        raise RealizerError("it has no motion of the body")
    if not motion.duration:
        raise RealizerError("there is no motion in a single frame")
    if motion.duration > limits().clip_seconds:
        raise RealizerError(
            f"a unit may last {limits().clip_seconds:g} s, not {motion.duration:.0f}; give --start and --end"
        )
    first, last = motion.times[0], motion.times[-1]
    motion = _smoothed(motion.at(_even(first, last, 2 * _RATE)))
    active = motion_phases.active_span(motion)
    first, last = active[0] if start is None else first, active[1] if end is None else last
    return motion.at(_even(first, last, min(_RATE, _MOST_FRAMES / motion.duration)))


def _even(first: float, last: float, rate: float) -> Array:
    if last <= first:
        raise RealizerError(f"nothing moves from {first:g} s on")
    return np.linspace(first, last, max(round((last - first) * rate), 2) + 1)


def _smoothed(motion: RecordedMotion) -> RecordedMotion:
    from scipy.ndimage import gaussian_filter1d

    width = _SMOOTHING * (len(motion.times) - 1) / motion.duration
    reach = min(int(3 * width), len(motion.times) - 1)

    def smooth(rows: Array) -> Array:
        padded = np.pad(rows, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
        return np.asarray(gaussian_filter1d(padded, width, axis=0, radius=reach))[reach : reach + len(rows)]

    rotations = {joint: quat.normalize(smooth(quat.unflipped(turns))) for joint, turns in motion.rotations.items()}
    return RecordedMotion(motion.times, rotations, None if motion.root is None else smooth(motion.root))


def _only(motion: RecordedMotion, parts: Collection[str]) -> RecordedMotion:
    for part in parts:
        if part not in PARTS:
            raise RealizerError(unknown("part", part, PARTS))
    rotations = dict(motion.rotations)
    if "legs" not in parts and ROOT in rotations:  # The trunk leans as it did, on a pelvis that now stands still.
        pelvis = rotations[ROOT]
        lean = quat.multiply(quat.about(Y, -np.median(twist_of(pelvis))), pelvis)
        rotations[SPINE[0]] = quat.multiply(lean, rotations.get(SPINE[0], quat.IDENTITY))
    kept = {joint: turns for joint, turns in rotations.items() if any(joint in PARTS[part] for part in parts)}
    if not kept:
        raise RealizerError(f"it has no motion of the {', '.join(parts)}")
    return RecordedMotion(motion.times, kept, motion.root if "legs" in parts else None)


def _from_origin(motion: RecordedMotion) -> RecordedMotion:
    """The motion, begun where the character stands and the way that it faces."""
    if motion.root is None and ROOT not in motion.rotations:
        return motion
    pelvis = motion.rotations.get(ROOT, np.tile(quat.IDENTITY, (len(motion.times), 1)))
    back = quat.about(Y, -twist_of(pelvis[0]))
    turned = RecordedMotion(motion.times, {**motion.rotations, ROOT: quat.multiply(back, pelvis)})
    if motion.root is None:
        return turned
    root = quat.rotate(back, motion.root)
    planted = recorded_root(turned.whole(STANDARD, slice(1))[0], STANDARD.offsets[0])
    return RecordedMotion(motion.times, turned.rotations, root - (root[0] - planted) * [1, 0, 1])


def _sync_points(motion: RecordedMotion, given: Mapping[str, float]) -> dict[str, float]:
    """The `given` points, and those that are found, moved so that all stay in order."""
    first, last = motion.times[0], motion.times[-1]
    points = motion_phases.sync_points(motion)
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
    ordered = in_order({point: (time - first) / motion.duration for point, time in points.items()})
    return {point: points[point] for point in ordered if point in points}


def import_face(motion: RecordedMotion, file: str) -> bytes:
    """The face of a motion as a `<FaceInterpolator>` file, with the shapes that are in use."""
    if motion.face is None or not motion.face.round(3).any():
        raise RealizerError("nothing moves in its face", file=file)
    if motion.duration > limits().clip_seconds:
        raise RealizerError(f"a face may last {limits().clip_seconds:g} s, not {motion.duration:.0f}", file=file)
    frames = motion if len(motion.times) <= motion.duration * _RATE + 2 else motion.evenly(_RATE)
    assert frames.face is not None
    used = np.flatnonzero(frames.face.round(3).any(axis=0))
    rows = np.column_stack([(frames.times - frames.times[0]).round(4), frames.face[:, used].round(3)])
    lines = "".join(f"  {' '.join(f'{number:.8g}' for number in row)}\n" for row in rows.tolist())
    return pretty_xml(E.FaceInterpolator(f"\n{lines}", parts=" ".join(SHAPES[shape] for shape in used)))
