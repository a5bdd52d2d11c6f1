"""A performance on one page: the character at its main sync points, above a timeline of its behaviors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np
from PIL import Image, ImageDraw

from realizer.bml.feedback import Feedback, PredictionFeedback, SyncPointProgress, WordProgress
from realizer.export.camera import View, cameras
from realizer.export.portrait import PortraitRenderer, fitted, font
from realizer.export.recording import Recording
from realizer.scene.targets import CAMERA

_PEAKS = ("stroke", "attackPeak")
_LESSER = ("start", "ready", "strokeStart", "strokeEnd", "relax", "end")
_COINCIDING = 0.02
"""Sync points this close share a picture [s]."""

MOST_MOMENTS = 12
_COLUMNS = 4
_FRONT, _SIDE, _FACE = (230, 350), (190, 350), (130, 130)
_GAP = 12
_CELL = (_FRONT[0] + _SIDE[0] + _GAP, _FACE[1] + _FRONT[1] + _GAP + 2)
_MOST_LABELS = 5

Colour = tuple[int, int, int]

_BACKGROUND, _TEXT, _FAINT_TEXT = (255, 255, 255), (34, 40, 52), (112, 120, 134)
_GRID_LINE, _AXIS_LINE = (234, 237, 241), (186, 193, 205)
_KIND_COLOURS = {
    **{"speech": (52, 116, 200), "gesture": (222, 122, 38), "pointing": (222, 122, 38)},
    **{"gaze": (40, 150, 120), "head": (140, 96, 196), "face": (208, 82, 124)},
}
_OTHER_COLOUR = (104, 120, 142)
# How strongly the phase that begins at each point is shaded: preparation and retraction least.
_STRENGTHS = {"ready": 0.55, "strokeStart": 0.9, "stroke": 0.9, "strokeEnd": 0.55, "attackPeak": 0.7}
_EASING, _PLAIN = 0.26, 0.3
_LEFT, _RIGHT, _TOP, _ROW, _BAR, _AXIS = 190, 36, 34, 44, 20, 34
_MOST_ROWS = 40


@dataclass
class PerformedBehavior:
    """One behavior, with its sync points and words in the world's time [s]."""

    block: str
    name: str
    kind: str
    points: dict[str, float] = field(default_factory=dict)
    words: list[tuple[float, str]] = field(default_factory=list)

    def rank(self, point: str) -> int:
        """How much a point tells: 0 for the peak and an author's own points, more for the lesser ones."""
        if point not in _LESSER or (point == "ready" and self.points.keys().isdisjoint(_PEAKS)):
            return 0
        return 2 if point in ("start", "end") else 1


@dataclass(frozen=True)
class Moment:
    """A time [s], and the sync points there with the most telling first."""

    time: float
    labels: tuple[str, ...]
    rank: int


def performed_behaviors(feedback: Iterable[Feedback]) -> list[PerformedBehavior]:
    """The behaviors that began, in the order of their blocks."""
    found: list[PerformedBehavior] = []
    running: dict[str, PerformedBehavior] = {}
    for message in feedback:
        if isinstance(message, PredictionFeedback):
            for name, kind in message.kinds.items():
                if f"{message.id}:{name}" not in running:
                    running[f"{message.id}:{name}"] = PerformedBehavior(message.id, name, kind)
                    found.append(running[f"{message.id}:{name}"])
        elif isinstance(message, WordProgress) and message.id in running:
            running[message.id].words.append((message.global_time, message.word))
        elif isinstance(message, SyncPointProgress):
            behavior, _, point = message.id.rpartition(":")
            if behavior in running:
                running[behavior].points[point] = message.global_time
                if point == "end":  # Its id is free for a later block.
                    del running[behavior]
    return [behavior for behavior in found if behavior.points]


def label_of(behavior: PerformedBehavior, among: Sequence[PerformedBehavior]) -> str:
    """A behavior's id, with its block's where there are several blocks."""
    several = any(other.block != behavior.block for other in among)
    return f"{behavior.block}:{behavior.name}" if several else behavior.name


def main_moments(behaviors: Sequence[PerformedBehavior], most: int) -> list[Moment]:
    """At most `most` moments in order: the most telling points, and among equals those furthest apart."""
    groups: list[list[tuple[float, int, str]]] = []
    for time, rank, label in sorted(
        (time, behavior.rank(point), f"{label}:{point}")
        for behavior in behaviors
        for label in [label_of(behavior, behaviors)]
        for point, time in behavior.points.items()
    ):
        if not groups or time - groups[-1][0][0] > _COINCIDING:
            groups.append([])
        groups[-1].append((time, rank, label))
    ranked = [sorted(group, key=lambda point: point[1]) for group in groups]
    left = [Moment(group[0][0], tuple(label for _, _, label in group), group[0][1]) for group in ranked]
    chosen: list[Moment] = []

    def merit(moment: Moment) -> tuple[int, float]:
        gap = min((abs(moment.time - other.time) for other in chosen), default=0.0)
        return -moment.rank, gap

    while left and len(chosen) < most:
        chosen.append(max(left, key=merit))
        left.remove(chosen[-1])
    return sorted(chosen, key=lambda moment: moment.time)


def contact_sheet(recording: Recording, moments: Sequence[Moment] = ()) -> Image.Image:
    """The character from the front, its right and close up at `moments` or the main sync points; a timeline."""
    times, all_frames = np.array(recording.times), recording.frames
    behaviors = performed_behaviors(recording.feedback)
    moments = moments or main_moments(behaviors, MOST_MOMENTS) or [Moment(float(times[-1]), (), 0)]
    frames = [all_frames[np.abs(times - moment.time).argmin()] for moment in moments]

    width, rows = _COLUMNS * _CELL[0] + _GAP, -(-len(moments) // _COLUMNS)
    began = min([float(times[0]), *(min(behavior.points.values()) for behavior in behaviors)])
    chart = _timeline(behaviors, moments, (began, float(times[-1])), width)
    sheet = Image.new("RGB", (width, _GAP + rows * _CELL[1] + chart.height), _BACKGROUND)
    sheet.paste(chart, (0, _GAP + rows * _CELL[1]))

    renderer, draw = PortraitRenderer(recording.avatar), ImageDraw.Draw(sheet)
    corners = [(_GAP + n % _COLUMNS * _CELL[0], _GAP + n // _COLUMNS * _CELL[1]) for n in range(len(moments))]
    # From the front, the viewer's own marker would cover the face.
    things = {name: position for name, position in recording.targets.items() if name != CAMERA}
    for view, size, (right, down), targets in (
        (View("face"), _FACE, (0, 0), None),
        (View("body"), _FRONT, (0, _FACE[1] + 2), things),
        (View("body", "side"), _SIDE, (_FRONT[0], _FACE[1] + 2), recording.targets),
    ):
        for frame, camera, (x, y) in zip(frames, cameras(frames, view, size), corners, strict=True):
            sheet.paste(renderer.render(frame, camera, targets), (x + right, y + down))
    for number, (moment, (x, y)) in enumerate(zip(moments, corners, strict=True), 1):
        _caption(draw, x + _FACE[0] + _GAP, y, number, moment)
    return sheet


def _caption(draw: ImageDraw.ImageDraw, x: int, y: int, number: int, moment: Moment) -> None:
    _badge(draw, x + 10, y + 13, number)
    draw.text((x + 28, y + 13), f"{moment.time:.2f} s", _TEXT, font(19), anchor="lm")
    labels = list(moment.labels)
    if len(labels) > _MOST_LABELS:
        labels[_MOST_LABELS - 1 :] = [f"and {len(labels) - _MOST_LABELS + 1} more"]
    for line, label in enumerate(labels):
        draw.text((x, y + 31 + 19 * line), fitted(label, 34), _FAINT_TEXT if line else _TEXT, font(15))


def _timeline(
    behaviors: Sequence[PerformedBehavior], moments: Sequence[Moment], span: tuple[float, float], width: int
) -> Image.Image:
    """A row for each behavior, with its phases, sync points and words in `span` [s]; a line at each of `moments`."""
    rows = behaviors[:_MOST_ROWS]
    bottom = _TOP + _ROW * max(len(rows), 1)
    chart = Image.new("RGB", (width, bottom + _AXIS), _BACKGROUND)
    draw = ImageDraw.Draw(chart)
    start, duration = span[0], max(span[1] - span[0], 0.1)

    def x_of(time: float) -> float:
        return _LEFT + (time - start) / duration * (width - _LEFT - _RIGHT)

    steps = (base * 10.0**power for power in count(-2) for base in (1, 2, 5))
    step = next(step for step in steps if duration / step <= width / 90)
    for number in range(-int(-start // step), int((start + duration) / step) + 1):
        x = x_of(number * step)
        draw.line((x, _TOP, x, bottom + 4), _GRID_LINE)
        draw.text((x, bottom + 8), f"{number * step:g} s", _FAINT_TEXT, font(13), anchor="ma")
    draw.line((_LEFT, bottom, width - _RIGHT, bottom), _AXIS_LINE)
    for number, moment in enumerate(moments, 1):
        draw.line((x_of(moment.time), _TOP - 8, x_of(moment.time), bottom), _AXIS_LINE)
        _badge(draw, x_of(moment.time), _TOP - 17, number)

    for row, behavior in enumerate(rows):
        top = _TOP + row * _ROW + 4
        draw.text((14, top - 2), fitted(label_of(behavior, behaviors), 22), _TEXT, font(15))
        draw.text((14, top + 16), behavior.kind, _FAINT_TEXT, font(12))
        _bar(draw, behavior, top, x_of, span[1])
    if len(behaviors) > len(rows):
        draw.text((14, bottom + 8), f"and {len(behaviors) - len(rows)} more", _FAINT_TEXT, font(13))
    return chart


def _badge(draw: ImageDraw.ImageDraw, x: float, y: float, number: int) -> None:
    """The numbered disc that ties a picture to its line in the chart."""
    draw.ellipse((x - 10, y - 10, x + 10, y + 10), _TEXT, _BACKGROUND)
    draw.text((x + 1, y), str(number), _BACKGROUND, font(12), anchor="mm")


def _bar(
    draw: ImageDraw.ImageDraw, behavior: PerformedBehavior, top: int, x_of: Callable[[float], float], end: float
) -> None:
    colour = next((c for kind, c in _KIND_COLOURS.items() if behavior.kind.startswith(kind)), _OTHER_COLOUR)
    points = sorted(behavior.points.items(), key=lambda point: point[1])
    edges = points if "end" in behavior.points else [*points, ("", max(end, points[-1][1]))]
    strength = _PLAIN
    for (name, begins), (_, ends) in pairwise(edges):
        if not behavior.words:
            strength = _EASING if name in ("start", "relax") else _STRENGTHS.get(name, strength)
        draw.rectangle((x_of(begins), top, x_of(ends), top + _BAR), _tint(colour, strength))

    free = 0.0
    for time, word in behavior.words:
        draw.line((x_of(time), top, x_of(time), top + _BAR), _BACKGROUND)
        if x_of(time) >= free:
            draw.text((x_of(time) + 3, top + _BAR / 2), fitted(word, 24), _TEXT, font(13), anchor="lm")
            free = x_of(time) + font(13).getlength(fitted(word, 24)) + 3

    taken: list[tuple[float, float]] = []
    for name, time in sorted(points, key=lambda point: behavior.rank(point[0])):
        x, label, main = x_of(time), fitted(name, 18), behavior.rank(name) == 0
        draw.line((x, top - 2, x, top + _BAR + 3), _TEXT if main else colour, 2 if main else 1)
        half = font(11).getlength(label) / 2 + 2
        if all(abs(x - other) >= half + other_half for other, other_half in taken):
            draw.text((x, top + _BAR + 3), label, _TEXT if main else _FAINT_TEXT, font(11), anchor="ma")
            taken.append((x, half))


def _tint(colour: Colour, strength: float) -> Colour:
    red, green, blue = (round(255 + (channel - 255) * strength) for channel in colour)
    return red, green, blue
