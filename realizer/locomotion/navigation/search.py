"""Global navigation: the quickest way through the free and the unknown cells of a memory.

A wave spreads from the walker, fastest over floor that was seen, at half that speed over the unknown, and slowest
close by a solid. The search is a generator that can be paused between slices of work, so that no frame is long.
"""

import math
from bisect import bisect_left
from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from realizer.locomotion.navigation.chart import Cells, Chart
from realizer.locomotion.navigation.goal import Goal
from realizer.locomotion.navigation.route import Route
from realizer.locomotion.vision.octree import CELL
from realizer.scene.floor import Spots, unit

HORIZON = 20.0
"""A chart reaches this far from its middle [m]. The way to a goal that is further off is searched as one goes."""

_BODY, _ELBOW_ROOM, _PERSON = 2, 3, 3
"""In cells: how far from a solid one cannot stand, how much further it is tight, and a person's radius."""
_STRIDE = 4
"""The cells that the wave covers in a round. It is less than any obstacle is thick."""
_SHORTFALLS, _NEARLY = 8, 4
"""A goal on which one cannot stand is approached to within at most so many cells."""
_MARGIN = 1.2 + 1.2j
_OVERHEAD = 8_000
"""What a round costs on the smallest chart, in cells."""
SLICE = 600_000
"""The work that is done at a time, in cells times rounds: about a millisecond."""


class Knowledge(NamedTuple):
    """What a search goes by."""

    solid: Spots
    tall: Spots
    """Those of the solid that one cannot see or reach over."""
    floor: Spots
    people: Spots


_Result = TypeVar("_Result")
Work = Generator[int, None, _Result]
"""It tells how much it has done since it last did so."""


def search(start: complex, goal: Goal, known: Knowledge, begun: Spots) -> Work[Route | None]:
    """The route, or None if there is none. The spots that it has `begun` to walk cost nothing, so it does not waver."""
    far = abs(goal.nearest(start) - start) > 1.5 * HORIZON
    aim = Goal(start + unit(goal.nearest(start) - start) * 1.5 * HORIZON, 1.0) if far else goal
    chart = _chart(start, aim, known.solid)
    blocked = chart.grown(chart.cells(known.solid) | chart.grown(chart.cells(known.people), _PERSON), _BODY)
    free, roomy = chart.all & ~blocked, chart.all & ~chart.grown(blocked, _ELBOW_ROOM)
    seen = roomy & chart.grown(chart.cells(known.floor), 4)
    rings = _ends(chart, aim, known.tall)
    ends = [cells for cells in (*rings, *[chart.edge] * far) if cells & free]
    yield 15 * (chart.size + _OVERHEAD) + 20 * len(known.solid)

    begun = begun[: _passable(chart.flags(free)[chart.indices(begun)])]
    waves = [_foothold(chart, start, free, known.solid) | chart.cells(begun) & free]
    # Of a distance to keep, nearly is enough: nobody goes round a table to be a hand nearer to what is on it.
    nearly, last_rounds = rings[_NEARLY] if goal.keep else 0, _NEARLY + 2
    while ends and last_rounds and not waves[-1] & ends[0]:
        last_rounds -= bool(waves[-1] & nearly)
        reached = waves[-1]
        reached |= chart.beside(reached) & free
        reached |= chart.about(reached) & roomy
        reached |= chart.beside(reached) & seen
        reached |= chart.about(reached) & seen
        if reached == waves[-1]:
            break
        waves.append(reached)
        yield chart.size + _OVERHEAD
    end = next((cells for cells in ends if cells & waves[-1]), 0)
    if not end:
        return None
    last = bisect_left(waves, True, key=lambda wave: bool(wave & end))
    trail = yield from _trail(chart, waves[:last], waves[last] & end, start)
    if goal.lacking(start) < 0 and chart.cells(np.array([start])) & rings[1]:
        return Route([start])
    if not far and abs((stop := goal.stop_for(trail[-1])) - trail[-1]) < 2 * CELL + 0.15 * goal.keep:
        trail[-1] = stop
    lead = begun[: np.abs(np.append(start, begun) - trail[0]).argmin()][:-1].tolist()
    corners = yield from _pulled_tight([start, *lead, *trail], chart, free, roomy)
    if goal.keep and not far:  # The last stretch goes straight for the goal, if it can.
        stop = goal.stop_for(corners[-2])
        line = chart.cells(np.linspace(corners[-2], stop, 2 + int(abs(stop - corners[-2]) / CELL), dtype=complex))
        corners[-1] = stop if line & rings[1] and not line & ~free else corners[-1]
    return Route([*corners, goal.stop_for(corners[-1])], len(corners)) if far else Route(corners)


def _passable(flags: NDArray[np.uint8]) -> int:
    """How many of a row of spots lie before the first that is blocked. The walker's own may be."""
    return _BODY + int(np.append(flags[_BODY:], 0).argmin())


def _foothold(chart: Chart, start: complex, free: Cells, solid: Spots) -> Cells:
    """The free cells nearest to the walker. If a box has been put down right beside it, those on its own side."""
    away = start - complex(solid[np.abs(solid - start).argmin()]) if len(solid) else math.inf
    start += unit(away) * (_BODY * CELL - abs(away)) if abs(away) < _BODY * CELL else 0
    cells = chart.cells(np.array([start]))
    for _ in range(_STRIDE):
        cells = cells if cells & free else chart.about(cells) & chart.all
    return cells & free


def _chart(start: complex, goal: Goal, solid: Spots) -> Chart:
    nearest = goal.nearest(start)
    middle, reach = (start + nearest) / 2, HORIZON * (1 + 1j)
    spots = np.append(solid, [start, goal.spot - goal.extent, goal.spot + goal.extent]).view(float).reshape(-1, 2)
    least, most = (middle - reach + _MARGIN), (middle + reach - _MARGIN)
    low, high = (
        complex(*np.clip(ends, (least.real, least.imag), (most.real, most.imag)))
        for ends in (spots.min(axis=0), spots.max(axis=0))
    )
    return Chart(low - _MARGIN, high + _MARGIN)


def _ends(chart: Chart, goal: Goal, tall: Spots) -> list[Cells]:
    """Where the walk may end, the best first. A cell behind a wall is not near the goal."""
    in_reach = chart.all & ~chart.about(chart.cells(tall))
    ends = [chart.grown(chart.box(goal.spot - goal.extent, goal.spot + goal.extent), round(goal.keep / CELL), in_reach)]
    for step in range(_SHORTFALLS):
        ends.append(ends[-1] | (chart.about if step % 2 else chart.beside)(ends[-1]) & in_reach)
    return ends


def _trail(chart: Chart, waves: Sequence[Cells], ends: Cells, start: complex) -> Work[list[complex]]:
    """From the start to the nearest of `ends`: a cell in each wave, found backward."""
    candidates = np.flatnonzero(chart.flags(ends)).tolist()
    cells = [min(candidates[:: 1 + len(candidates) // 200], key=lambda index: abs(chart.centre(index) - start))]
    for wave in reversed(waves):
        bits = chart.bytes(wave)
        nearby = (cells[-1] + offset for offset in _offsets(chart.width))
        cells.append(next(i for i in nearby if 0 <= i < chart.size and bits[i >> 3] >> (i & 7) & 1))
        yield chart.size // 2 + _OVERHEAD
    return [chart.centre(cell) for cell in reversed(cells)]


@lru_cache(maxsize=16)
def _offsets(width: int) -> list[int]:
    """To the cells that a round can have come from, the nearest first."""
    steps = range(-_STRIDE, _STRIDE + 1)
    return [across * width + along for _, across, along in sorted((a * a + b * b, a, b) for a in steps for b in steps)]


def _pulled_tight(trail: list[complex], chart: Chart, free: Cells, roomy: Cells) -> Work[list[complex]]:
    """The trail's corners. A straight line stands for a stretch of it if it goes through no more that is tight."""
    costs = np.array([1e3, 1.0, 0.0])[chart.flags(free) + chart.flags(roomy)]
    spots, corners, first = np.array(trail), [trail[0]], 0
    steps = np.diff(spots)
    passed = costs[chart.indices(spots[:-1, None] + steps[:, None] * np.linspace(0.1, 0.9, 5))].clip(max=1)
    tight = np.append(0, (passed.mean(axis=1) * np.abs(steps)).cumsum())
    while first < len(trail) - 1:
        lasts = np.arange(first + 1, len(trail))
        lasts = np.union1d(lasts[:30], lasts[:: -1 - len(lasts) // 20])
        ways = spots[lasts] - spots[first]
        shares = np.linspace(0, 1, 2 + int(np.abs(ways).max() / CELL * 1.5))
        along = costs[chart.indices(spots[first] + ways[:, None] * shares)]
        # The walker and its goal may themselves be nearer to a solid than the chart allows.
        lengths = np.abs(ways)[:, None]
        excused = (lengths * shares < CELL) & (first == 0) | (lengths * (1 - shares) < CELL) & (lasts == lasts[-1])[
            :, None
        ]
        spent = np.where(excused, along.clip(max=1), along).mean(axis=1) * np.abs(ways)
        first = int(lasts[spent <= tight[lasts] - tight[first] + CELL].max(initial=first + 1))
        corners.append(trail[first])
        yield 15 * _OVERHEAD + 20 * along.size
    return corners
