"""The part of `realizer convert` that goes between motion formats and our units."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from realizer.base.files import note_inputs, tracking_inputs
from realizer.base.limits import limits
from realizer.base.xml import finite
from realizer.body.joints import EYES, NECK
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.skeleton import Skeleton
from realizer.cli.output import progress_bar
from realizer.cli.settings import settings
from realizer.engine.api import Realizer, world_of
from realizer.export.contact_sheet import MOST_MOMENTS, Moment, contact_sheet
from realizer.export.recording import Recording
from realizer.formats.avatar import Avatar
from realizer.formats.motion_files import (
    MOTION_ENDINGS,
    ReadOptions,
    WriteOptions,
    is_motion_file,
    motion_warnings,
    read_motion,
    write_motion,
)
from realizer.formats.mpeg4.bap import Signs
from realizer.lexicon.faces import face_frames, weights_of
from realizer.lexicon.library import Library
from realizer.lexicon.motion_files import PARTS, import_face, import_motion
from realizer.lexicon.spelling import read_document
from realizer.motion.inspection import faults_of
from realizer.motion.murml.unit import Murml

UNIT, SHEET = ".xml", ".png"
_READING = ("start", "end", "animation", "signs", "avatar")
OUTPUTS = {
    UNIT: (*_READING, "parts", "sync"),
    **dict.fromkeys(MOTION_ENDINGS, (*_READING, "fps")),
    ".fap": (*_READING, "fps", "fap_head"),
    ".rzc": (*_READING, "fps", "quality", "dct"),
    SHEET: _READING,
}
"""The endings of what a motion can become, each with the options that have a meaning for it."""

_UNIT_RATE = 60
_FACE = "face"


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `realizer convert`. What was not given is None."""

    start: float | None = None
    end: float | None = None
    parts: str | None = None
    sync: Sequence[str] | None = None
    animation: str | None = None
    signs: Signs | None = None
    fap_head: bool | None = None
    fps: int | None = None
    quality: int | None = None
    dct: bool | None = None
    avatar: Path | None = None


def convert_motion(name: str, data: bytes, ending: str, options: Options) -> tuple[bytes, list[str]]:
    """A motion file or a unit as a file with this ending, and what the user should know."""
    config = settings(None, avatar=options.avatar)
    # The output may lie in a folder of units. That all of it is loaded does not make the last output an input.
    with tracking_inputs():
        world = world_of(Realizer(config, physics=False))
    note_inputs(filter(None, [config.avatar, *(role.avatar for role in config.characters.values())]))
    library, avatar = world.lexicon.library, world.first_character.avatar
    wanted = ReadOptions(options.start, options.end, options.animation, None if ending == ".bap" else options.signs)
    own_points: Mapping[str, float] = {}
    if is_motion_file(data):
        motion, fps, read_notes = read_motion(data, name, wanted, weights_of(library.face_poses))
    else:
        motion, own_points, read_notes = _unit_motion(name, data, library, avatar.skeleton)
        motion, fps = wanted.cut(motion), _UNIT_RATE
    if ending == UNIT:
        content, notes = _to_unit(name, motion, options, own_points)
    elif ending == SHEET:
        content, notes = _to_sheet(motion, avatar), []
    else:
        fap_head = options.fap_head or _is_only_a_face(motion)  # No `.bap` goes with that.
        style = WriteOptions.given(
            fps=options.fps, signs=options.signs, fap_head=fap_head, quality=options.quality, dct=options.dct
        )
        with progress_bar(name) as progress:
            content = write_motion(motion, ending, avatar, fps, style, progress)
        warnings = [*_lacks(motion, ending), *motion_warnings(motion, ending, avatar, style)]
        notes = [f"warning: {warning}" for warning in warnings]
    return content, [f"{name}: {note}" for note in (*read_notes, *notes)]


def _unit_motion(
    name: str, data: bytes, library: Library, skeleton: Skeleton
) -> tuple[RecordedMotion, dict[str, float], list[str]]:
    """With its inner sync points [s], and a note on each thing that is left out."""
    root = read_document(data, name)
    if root.name == "FaceInterpolator":
        times, faces = face_frames(root, "MORPH", library.face_poses)
        return RecordedMotion(times - times[0], {}, face=faces.clip(0, 1)), {}, []
    library.used_files.clear()
    unit = library.read(root)
    note_inputs(library.used_files)
    if (lasts := unit.durations.preferred) > limits().clip_seconds:
        raise root.error(f"a unit that is converted may last {limits().clip_seconds:g} s, not {lasts:g}")
    phases = np.linspace(0, 1, max(round(lasts * _UNIT_RATE), 1) + 1)
    poses = unit.sample(phases, skeleton, {})
    root_path = None if poses.root is None else recorded_root(poses.root, skeleton.offsets[0])
    face = unit.faces_at(phases * lasts) if isinstance(unit, Murml) and unit.morphs else None
    points = {point: key * lasts for point, key in unit.keys.items() if point not in ("start", "end")}
    notes = [f"warning: line {fault.line}: {fault.message}" for fault in faults_of(unit)]
    return RecordedMotion(phases * lasts, poses.rotations, root_path, face), points, notes


def _is_only_a_face(motion: RecordedMotion) -> bool:
    return motion.face is not None and motion.rotations.keys() <= {*EYES, *NECK}


def _to_unit(
    name: str, motion: RecordedMotion, options: Options, own_points: Mapping[str, float]
) -> tuple[bytes, list[str]]:
    """Of a capture, only what moves is kept. A unit, which has `own_points`, stays whole unless it is cut."""
    parts = (options.parts or "").replace(",", " ").split()
    if _FACE in parts or (_is_only_a_face(motion) and not parts):
        if parts[1:] or options.sync:
            raise typer.BadParameter("a face is a file of its own, with no other parts and no sync points")
        return import_face(motion, name), ["kept the face"]
    points, span = {}, (options.start, options.end)
    if own_points and span == (None, None):
        points, span = {} if options.sync else dict(own_points), (0.0, motion.duration)
        parts = parts or [part for part, joints in PARTS.items() if not motion.rotations.keys().isdisjoint(joints)]
    for text in options.sync or ():
        point, _, time = text.partition("=")
        if (seconds := finite(time)) is None:
            raise typer.BadParameter(f"'{text}' is not NAME=SECONDS, such as stroke=1.2", param_hint="--sync")
        points[point] = seconds
    unit, notes = import_motion(motion, name, span, parts, points)
    return unit, [*notes, *(["the face is left out; --parts face converts it"] if motion.face is not None else [])]


def _to_sheet(motion: RecordedMotion, avatar: Avatar) -> bytes:
    times = np.unique(np.linspace(motion.times[0], motion.times[-1], MOST_MOMENTS))
    moments = [Moment(time, (), 0) for time in times.tolist()]
    contact_sheet(Recording.of_motion(motion.at(times), avatar), moments).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _lacks(motion: RecordedMotion, ending: str) -> list[str]:
    if ending in (".fap", ".csv") and motion.face is None:
        return ["it has no face, so only the head and the eyes can move"]
    if ending in (".bvh", ".bap") and not motion.rotations:
        return [f"it has only a face, which a {ending} file cannot hold"]
    return []
