"""Global navigation: the quickest way through the free and the unknown cells of a memory.

A wave spreads from the walker, fastest over floor that was seen, at half that speed over the unknown, and slowest
close by a solid. The search is a generator that pauses after each slice of work, so that no frame is long.
"""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.scene.floor import Spots, unit
from realizer.scene.navigation.chart import Cells, Chart
from realizer.scene.navigation.goal import Goal
from realizer.scene.navigation.route import Route
from realizer.scene.vision.octree import CELL

HORIZON = 20.0
"""A chart reaches this far from its middle [m]. The way to a goal that is further off is searched as one goes."""

_BODY, _ELBOW_ROOM, _PERSON = 2, 3, 3
"""In cells: how far from a solid one cannot stand, how much further it is tight, and a person's radius."""
_STRIDE = 4
"""The cells that the wave covers in a round. It is less than any obstacle is thick."""
_SHORTFALLS = 8
"""A goal on which one cannot stand is approached to within at most so many cells."""
_MARGIN = 1.2 + 1.2j
_SLICE = 1_000_000
"""Cells times rounds: about a millisecond."""
_OVERHEAD = 8_000
"""What a round costs on the smallest chart, in cells."""


class Knowledge(NamedTuple):
    """What a search goes by."""

    solid: Spots
    tall: Spots
    """Those of the solid that one cannot see or reach over."""
    floor: Spots
    people: Spots


Search = Generator[None, None, Route | None]


def search(start: complex, goal: Goal, known: Knowledge) -> Search:
    """The route, or None if there is none."""
    far = abs(goal.nearest(start) - start) > 1.5 * HORIZON
    aim = Goal(start + unit(goal.nearest(start) - start) * 1.5 * HORIZON, 1.0) if far else goal
    chart = _chart(start, aim, known.solid)
    solid = chart.cells(known.solid) | chart.grown(chart.cells(known.people), _PERSON)
    blocked = chart.grown(solid, _BODY)
    free, roomy = chart.all & ~blocked, chart.all & ~chart.grown(blocked, _ELBOW_ROOM)
    seen = roomy & chart.grown(chart.cells(known.floor), 4)
    ends = [cells for cells in (*_ends(chart, aim, known.tall), *[chart.edge] * far) if cells & free]
    yield

    reached = chart.cells(np.array([start]))
    for _ in range(_STRIDE):  # A box may have been put down right beside the walker.
        reached = reached if reached & free else chart.about(reached) & chart.all
    waves = [reached & free]
    while ends and not waves[-1] & ends[0]:
        reached = waves[-1]
        reached |= chart.beside(reached) & free
        reached |= chart.about(reached) & roomy
        reached |= chart.beside(reached) & seen
        reached |= chart.about(reached) & seen
        if reached == waves[-1]:
            break
        waves.append(reached)
        if len(waves) % (_SLICE // (chart.size + _OVERHEAD)) == 0:
            yield
    end = next((cells for cells in ends if cells & waves[-1]), 0)
    if not end:
        return None
    trail = yield from _trail(
        chart, [wave for wave in waves if not wave & end], next(w & end for w in waves if w & end), start
    )
    if goal.keep and not far:
        last = goal.stop_for(trail[-1] if len(trail) > 1 else start)
        trail[-1] = start if len(trail) == 1 and goal.lacking(start) < 0 else last if end is ends[0] else trail[-1]
    elif not far:
        trail[-1] = goal.spot if abs(goal.spot - trail[-1]) < 2 * CELL else trail[-1]
    corners = yield from _pulled_tight([start, *trail], chart, free, roomy)
    return Route([*corners, goal.stop_for(corners[-1])], len(corners)) if far else Route(corners)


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


def _trail(chart: Chart, waves: Sequence[Cells], ends: Cells, start: complex) -> Generator[None, None, list[complex]]:
    """From the start to the nearest of `ends`: a cell in each wave, found backward."""
    candidates = np.flatnonzero(chart.flags(ends)).tolist()
    cells = [min(candidates[:: 1 + len(candidates) // 200], key=lambda index: abs(chart.centre(index) - start))]
    for number, wave in enumerate(reversed(waves), 1):
        bits = chart.bytes(wave)
        nearby = (cells[-1] + offset for offset in _offsets(chart.width))
        cells.append(next(i for i in nearby if 0 <= i < chart.size and bits[i >> 3] >> (i & 7) & 1))
        if number % (2 * _SLICE // (chart.size + _OVERHEAD)) == 0:
            yield
    return [chart.centre(cell) for cell in reversed(cells)]


@lru_cache(maxsize=16)
def _offsets(width: int) -> list[int]:
    """To the cells that a round can have come from, the nearest first."""
    steps = range(-_STRIDE, _STRIDE + 1)
    return [across * width + along for _, across, along in sorted((a * a + b * b, a, b) for a in steps for b in steps)]


def _pulled_tight(
    trail: list[complex], chart: Chart, free: Cells, roomy: Cells
) -> Generator[None, None, list[complex]]:
    """The trail's corners. A straight line stands for a stretch of it if it goes through no more that is tight."""
    costs = np.array([1e3, 1.0, 0.0])[chart.flags(free) + chart.flags(roomy)]
    spots, corners, first = np.array(trail), [trail[0]], 0
    steps = np.diff(spots)
    passed = costs[chart.indices(spots[:-1, None] + steps[:, None] * np.linspace(0.1, 0.9, 5))].clip(max=1)
    tight = np.append(0, (passed.mean(axis=1) * np.abs(steps)).cumsum())
    while first < len(trail) - 1:
        yield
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
    return corners
