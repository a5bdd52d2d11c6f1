"""Stepping any number of worlds in one batch."""

from collections.abc import Container, Sequence
from itertools import zip_longest
from math import ceil

from realizer.base.limits import limit_scope
from realizer.body.frame import Frame
from realizer.engine.company import keep_up
from realizer.engine.results import Tick
from realizer.engine.world import World
from realizer.physics.bullet import TICK
from realizer.player.player import Player
from realizer.player.playing import pass_over, play, simulate
from realizer.timing.clock import SECOND

_TICKS_A_SECOND = round(1 / TICK)
_TICK = SECOND / _TICKS_A_SECOND
CAUGHT_UP = 3
"""When frames are skipped, physics makes up for this many of its ticks. More would only skip more frames."""


def step_worlds(worlds: Sequence[World], frames: int = 1, unwatched: Container[World] = ()) -> list[Tick]:
    """Advance each world by `frames`, and make the frames of all their characters.

    The tick of an `unwatched` world has no frames, and while such a world is idle its physics rests too.
    """
    hidden = {world for world in worlds if world in unwatched and not world.drivers.by_character}
    ticking: list[tuple[World, list[int]]] = []
    for world in worlds:
        before, rests = world.now, world in hidden and world.is_idle
        with limit_scope(world.limits):
            world.move_clock(frames)
        if not rests and _needs_ticks(world):
            ticking.append((world, _ticks(world, before)))
    for moments in zip_longest(*[ticks for _, ticks in ticking]):
        _tick([(world, moment) for (world, _), moment in zip(ticking, moments, strict=True) if moment is not None])

    results: list[Tick] = []
    shown: list[tuple[Player, float]] = []
    places: list[tuple[dict[str, Frame], str]] = []
    for world in worlds:
        with limit_scope(world.limits):
            world.catch_up()
        results.append(result := Tick(world.time, world.outbox.take(), {}))
        for name, character in world.characters.items():
            if world in hidden:
                pass_over(character.player, world.time)
            else:
                shown.append((character.player, world.time))
                places.append((result.frames, name))
    for (by_name, name), frame in zip(places, play(shown) if shown else (), strict=True):
        by_name[name] = frame
    return results


def quiet_frames(world: World, most: int) -> int:
    """For how many frames from now `World.move_clock` does all that a step would, if nobody watches or commands."""
    if world.intake.waiting or world.programme.awaiting or world.outbox.waiting or world.sayings.by_id:
        return 0
    if world.drivers.by_character or world.anticipators.by_id:
        return 0
    if world.is_idle:
        return most
    if any(character.needs_tick(world.time) for character in world.characters.values()):
        return 0
    until = min(world.programme.next_event / SECOND, *(one.player.next_change for one in world.characters.values()))
    return min(most, ceil(until * world.fps - 1e-3) - 1 - world.frame)


def _tick(due: Sequence[tuple[World, int]]) -> None:
    """One tick of physics for each world, from its moment on [µs]."""
    for world, moment in due:
        with limit_scope(world.limits):
            world.programme.advance(moment)
    simulate([(one.player, moment / SECOND) for world, moment in due for one in world.characters.values()])
    for world, moment in due:
        world.cast.report_faults()
        keep_up(world.characters, moment)


def _needs_ticks(world: World) -> bool:
    """Whether anything in it goes by the ticks, or may have come to do so by the last one of this step."""
    last = round((_ticks_before(world.now) - 1) * _TICK)
    for character in world.characters.values():
        if character.needs_tick(last / SECOND):
            return True
    return world.programme.next_event <= last


def _ticks(world: World, before: int) -> list[int]:
    """The times from which physics has to go on, to get from `before` to the world's time [µs]."""
    first, end = _ticks_before(before), _ticks_before(world.now)
    if end - first > CAUGHT_UP:
        first = max(first, end - max(CAUGHT_UP, ceil(_TICKS_A_SECOND / world.fps) + 1))
    return [round(tick * _TICK) for tick in range(first, end)]


def _ticks_before(time: int) -> int:
    return ceil((time - 0.5) / _TICK)
