"""What `.bap` and `.fap` share: a header line, and for each frame a line of flags and a line of values."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.base.progress import Progress, chunks
from realizer.base.xml import finite
from realizer.body.quaternion import Array
from realizer.formats.rows import lines_of, numbers_of, unusable

ANGLE_UNIT = 1e-5
"""[rad]"""
GRETA_FPS = 25
"""Greta skips the header, and plays every file at this rate."""


@dataclass(frozen=True, slots=True)
class Layout:
    """What tells a `.bap` from a `.fap`: the version in its header, and its flags."""

    version: str
    widths: Sequence[int]
    """How many values each flag stands for."""
    flag_counts: range
    """What is met in real files. Missing flags count as 0, and further ones stand for one value, which is ignored."""


@dataclass(frozen=True, eq=False)
class Parameters:
    """A file's contents. A parameter keeps its value until it is flagged again."""

    version: str
    name: str
    fps: float
    times: Array
    """(frames,) [s], from 0."""
    values: Array
    """(frames, columns)"""
    given: NDArray[np.bool_]
    """(columns,): whether it is ever flagged."""


def begins_as(layout: Layout, data: bytes) -> bool:
    """Whether a header is followed by a line with about that many flags."""
    flags = [flag for _, line in _lines(data[:100_000])[1:2] for flag in line.split()]
    return {"0", "1"}.issuperset(flags[:20]) and abs(len(flags) - len(layout.widths)) < len(layout.widths) / 2


def write_parameters(
    layout: Layout, name: str, fps: int, flags: Sequence[bool], values: Array, progress: Progress
) -> bytes:
    """Every frame has the same `flags`; `values` (frames, columns) has a column for each value that they stand for."""
    lines, mask = [f"{layout.version} {name} {fps} {len(values)}"], " ".join(str(int(flag)) for flag in flags)
    for chunk in chunks(len(values), progress):
        for number, row in enumerate(values[chunk].round().astype(int).tolist(), chunk.start):
            lines += [mask, " ".join(map(str, [number, *row]))]
    return "\n".join([*lines, ""]).encode()


def read_parameters(layout: Layout, data: bytes) -> Parameters:
    """Parse a file. The header's number of frames is often wrong, so the lines count."""
    lines = _lines(data)
    if len(lines) < 2:
        _fail("the file has no frames", 1)
    (first, header), *lines = lines
    words = header.split()
    fps = finite(words[-2]) if len(words) > 2 else None
    if fps is None or not 1 <= fps <= limits().frames_a_second:
        rate = f"frames a second (1 to {limits().frames_a_second})"
        _fail(f"the header must give a version, a name, the {rate} and the number of frames", first)
    if len(lines) % 2:
        _fail("the file is cut short: the last flags have no line of values", lines[-1][0])

    state, given = np.zeros(sum(layout.widths)), np.zeros(sum(layout.widths), dtype=bool)
    numbers: list[float] = []
    rows: list[Array] = []
    masks: dict[str, NDArray[np.intp]] = {}
    for (flags_at, flags), (values_at, text) in zip(lines[::2], lines[1::2], strict=True):
        if flags not in masks:
            masks[flags] = _columns(layout, flags.split(), flags_at)
        columns, found = masks[flags], _numbers(text.split(), values_at)
        if len(found) != 1 + len(columns):
            _fail(f"a frame number and {len(columns)} flagged values are expected, not {len(found) - 1}", values_at)
        if numbers and found[0] < numbers[-1]:
            _fail(f"frame {found[0]:g} comes after frame {numbers[-1]:g}; their numbers must rise", values_at)
        if numbers and found[0] > numbers[-1] + 1:  # Through a gap, the last frame holds.
            numbers.append(found[0] - 1)
            rows.append(state)
        known, state = columns[columns < len(state)], state.copy()
        state[known], given[known] = found[1 : 1 + len(known)], True
        numbers.append(found[0])
        rows.append(state)
    times = (np.array(numbers) - numbers[0]) / fps
    return Parameters(words[0], " ".join(words[1:-2]), fps, times, np.array(rows), given)


def _lines(data: bytes) -> list[tuple[int, str]]:
    """The lines that are neither empty nor comments, with their numbers."""
    every = ((number, line) for number, line in lines_of(data) if not line.lstrip().startswith("#"))
    lines = list(islice(every, 1 + 2 * limits().frames_in_file))
    if next(every, None):
        raise TooLargeError(f"the file may have at most {limits().frames_in_file} frames")
    return lines


def _columns(layout: Layout, flags: list[str], line: int) -> NDArray[np.intp]:
    if strange := [flag for flag in flags if flag not in ("0", "1")]:
        _fail(f"a line of flags, each 0 or 1, is expected; this one has '{strange[0][:40]}'", line)
    if len(flags) not in layout.flag_counts:
        _fail(f"this line has {len(flags)} flags, not {len(layout.widths)}", line)
    widths = [*layout.widths, *[1] * len(flags)][: len(flags)]
    return np.flatnonzero(np.repeat(np.array(flags) == "1", widths))


def _numbers(words: list[str], line: int) -> Array:
    if fault := unusable(numbers := numbers_of(words), words):
        _fail(fault[1], line)
    return numbers


def _fail(cause: str, line: int) -> NoReturn:
    raise RealizerError(cause, line=line)
