"""Stepping any number of worlds in one batch."""

from collections.abc import Container, Sequence
from itertools import zip_longest
from math import ceil

from realizer.engine.company import keep_up
from realizer.engine.results import Tick
from realizer.engine.world import World
from realizer.physics.bullet import TICK
from realizer.player.playing import pass_over, play, simulate
from realizer.timing.clock import SECOND

_TICKS_A_SECOND = round(1 / TICK)
CAUGHT_UP = 3
"""When frames are skipped, physics makes up for this many of its ticks. More would only skip more frames."""


def step_worlds(worlds: Sequence[World], frames: int = 1, unwatched: Container[World] = ()) -> list[Tick]:
    """Advance each world by `frames`, and make the frames of all their characters.

    The tick of an `unwatched` world has no frames, and while such a world is idle its physics rests too.
    """
    hidden = {world for world in worlds if world in unwatched and not world.drivers.by_character}
    resting = {world for world in hidden if world.is_idle}
    for moments in zip_longest(*[_move_clock(world, frames, world in resting) for world in worlds]):
        due = [(world, moment) for world, moment in zip(worlds, moments, strict=True) if moment is not None]
        for world, moment in due:
            world.programme.advance(moment)
        simulate([(one.player, moment / SECOND) for world, moment in due for one in world.characters.values()])
        for world, moment in due:
            world.report_faults()
            keep_up(world.characters, moment)
    for world in worlds:
        world.catch_up()
    pass_over([(one.player, world.time) for world in hidden for one in world.characters.values()])
    players = [(one.player, world.time) for world in worlds if world not in hidden for one in world.characters.values()]
    played = iter(play(players) if players else ())
    return [
        Tick(w.time, w.outbox.take(), {} if w in hidden else {name: next(played) for name in w.characters})
        for w in worlds
    ]


def _move_clock(world: World, frames: int, resting: bool) -> list[int]:
    """Returns the times from which physics has to go on, to reach the new time [µs]."""
    before = world.now
    world.move_clock(frames)
    if resting:
        return []
    first, end = _ticks_before(before), _ticks_before(world.now)
    if end - first > CAUGHT_UP:
        first = max(first, end - max(CAUGHT_UP, ceil(_TICKS_A_SECOND / world.fps) + 1))
    return [round(tick * SECOND / _TICKS_A_SECOND) for tick in range(first, end)]


def _ticks_before(time: int) -> int:
    return ceil((time - 0.5) * _TICKS_A_SECOND / SECOND)
