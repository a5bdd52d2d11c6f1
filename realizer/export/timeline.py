"""A chart of a performance: a row to a behavior, with its phases, sync points and words."""

from collections.abc import Callable, Sequence
from itertools import count, pairwise

from PIL import Image, ImageDraw

from realizer.export.labels import fitted, font
from realizer.export.performance_log import Moment, PerformedBehavior, label_of

Colour = tuple[int, int, int]

PAPER, INK, FAINT_INK = (255, 255, 255), (34, 40, 52), (112, 120, 134)
_RULE, _GUIDE = (234, 237, 241), (186, 193, 205)
_KIND_COLOURS = {
    **{"speech": (52, 116, 200), "gesture": (222, 122, 38), "pointing": (222, 122, 38)},
    **{"gaze": (40, 150, 120), "head": (140, 96, 196), "face": (208, 82, 124)},
}
_OTHER_COLOUR = (104, 120, 142)
# How strongly the phase that begins at each point is shaded: preparation and retraction least.
_STRENGTHS = {"ready": 0.55, "strokeStart": 0.9, "stroke": 0.9, "strokeEnd": 0.55, "attackPeak": 0.7}
_EASING, _PLAIN = 0.26, 0.3
_LEFT, _RIGHT, _TOP, _ROW, _BAR, _AXIS = 190, 36, 34, 44, 20, 34
MOST_ROWS = 40


def timeline(
    behaviors: Sequence[PerformedBehavior], moments: Sequence[Moment], span: tuple[float, float], width: int
) -> Image.Image:
    """The chart for the times in `span` [s], with a numbered line at each of `moments`."""
    rows = behaviors[:MOST_ROWS]
    bottom = _TOP + _ROW * max(len(rows), 1)
    chart = Image.new("RGB", (width, bottom + _AXIS), PAPER)
    draw = ImageDraw.Draw(chart)
    start, duration = span[0], max(span[1] - span[0], 0.1)

    def x_of(time: float) -> float:
        return _LEFT + (time - start) / duration * (width - _LEFT - _RIGHT)

    steps = (base * 10.0**power for power in count(-2) for base in (1, 2, 5))
    step = next(step for step in steps if duration / step <= width / 90)
    for number in range(-int(-start // step), int((start + duration) / step) + 1):
        x = x_of(number * step)
        draw.line((x, _TOP, x, bottom + 4), _RULE)
        draw.text((x, bottom + 8), f"{number * step:g} s", FAINT_INK, font(13), anchor="ma")
    draw.line((_LEFT, bottom, width - _RIGHT, bottom), _GUIDE)
    for number, moment in enumerate(moments, 1):
        draw.line((x_of(moment.time), _TOP - 8, x_of(moment.time), bottom), _GUIDE)
        badge(draw, x_of(moment.time), _TOP - 17, number)

    for row, behavior in enumerate(rows):
        top = _TOP + row * _ROW + 4
        draw.text((14, top - 2), fitted(label_of(behavior, behaviors), 22), INK, font(15))
        draw.text((14, top + 16), behavior.kind, FAINT_INK, font(12))
        _bar(draw, behavior, top, x_of, span[1])
    if len(behaviors) > len(rows):
        draw.text((14, bottom + 8), f"and {len(behaviors) - len(rows)} more", FAINT_INK, font(13))
    return chart


def badge(draw: ImageDraw.ImageDraw, x: float, y: float, number: int) -> None:
    """The numbered disc that ties a picture to its line in the chart."""
    draw.ellipse((x - 10, y - 10, x + 10, y + 10), INK, PAPER)
    draw.text((x + 1, y), str(number), PAPER, font(12), anchor="mm")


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
        draw.line((x_of(time), top, x_of(time), top + _BAR), PAPER)
        if x_of(time) >= free:
            draw.text((x_of(time) + 3, top + _BAR / 2), fitted(word, 24), INK, font(13), anchor="lm")
            free = x_of(time) + font(13).getlength(fitted(word, 24)) + 3

    taken: list[tuple[float, float]] = []
    for name, time in sorted(points, key=lambda point: behavior.rank(point[0])):
        x, label, main = x_of(time), fitted(name, 18), behavior.rank(name) == 0
        draw.line((x, top - 2, x, top + _BAR + 3), INK if main else colour, 2 if main else 1)
        half = font(11).getlength(label) / 2 + 2
        if all(abs(x - other) >= half + other_half for other, other_half in taken):
            draw.text((x, top + _BAR + 3), label, INK if main else FAINT_INK, font(11), anchor="ma")
            taken.append((x, half))


def _tint(colour: Colour, strength: float) -> Colour:
    red, green, blue = (round(255 + (channel - 255) * strength) for channel in colour)
    return red, green, blue
