"""Stepping any number of worlds in one batch: their clocks, their physics, their feedback and their frames."""

from collections.abc import Collection, Container, Sequence
from itertools import zip_longest
from math import ceil, inf

import numpy as np

from realizer.animation.kernel.evaluate import OWN_ROOT, PLANNED_ROOT, ROOT
from realizer.animation.kernel.tables import PlanTable
from realizer.animation.poses import PoseBatch
from realizer.base.limits import limit_scope, limits, use_limits
from realizer.body.frame import Frame
from realizer.engine.character import Character
from realizer.engine.results import Tick
from realizer.engine.world import World
from realizer.physics.chain import TICK
from realizer.physics.physical_body import tick_all
from realizer.physics.pose_sample import take_samples
from realizer.timing.pegs import SECOND

_TICKS_A_SECOND = round(1 / TICK)
_TICK = SECOND / _TICKS_A_SECOND
CAUGHT_UP = 3
"""When frames are skipped, physics makes up for this many of its ticks. More would only skip more frames."""


_BETWEEN_POSES = SECOND // 10
_BETWEEN_LOOKS = SECOND // 2
"""Of a character that has walked, and now stands [µs]."""


def step_worlds(worlds: Sequence[World], frames: int = 1, unwatched: Container[World] = ()) -> list[Tick]:
    """Advance each world by `frames`, and make the frames of all their characters.

    The tick of an `unwatched` world has no frames, and while such a world is idle its physics rests too.
    """
    hidden = {world for world in worlds if world in unwatched and not world.driven} if unwatched else ()
    ticking: list[tuple[World, list[int]]] = []
    for world in worlds:
        before, rests = world.now, world in hidden and world.is_idle
        world.move_clock(frames)
        if not rests and (_needs_ticks(world) if world.due <= world.time else world.goes_by_ticks):
            ticking.append((world, _ticks(world, before)))
    if ticking:
        with limit_scope(limits()):  # Each world puts its own in force, in its turn.
            for moments in zip_longest(*[ticks for _, ticks in ticking]):
                _tick([(world, at) for (world, _), at in zip(ticking, moments, strict=True) if at is not None])
    if due := [world for world in worlds if world.due <= world.time]:
        with limit_scope(limits()):
            for world in due:
                use_limits(world.limits)
                world.catch_up()
    return _results(worlds, hidden)


def _results(worlds: Sequence[World], hidden: Container[World]) -> list[Tick]:
    results: list[Tick] = []
    shown: list[Character] = []
    times: list[float] = []
    places: list[dict[str, Frame]] = []
    for world in worlds:
        results.append(result := Tick(world.time, world.outbox.take(), {}))
        for character in world.characters.values():
            if world in hidden:
                character.skip_frame(world.time)
            else:
                shown.append(character)
                times.append(world.time)
                places.append(result.frames)
    if shown:
        tables = [character.table or character.table_at(time) for character, time in zip(shown, times, strict=True)]
        batch = _poses(shown, tables, times, [row for row, character in enumerate(shown) if character.is_sampled])
        rows = zip(shown, times, places, batch.points[:, ROOT], batch.in_world, batch.faces, strict=False)
        for character, time, frames, root, rotations, face in rows:
            frames[character.id] = character.frame(time, root, rotations, face)
    return results


def quiet_frames(world: World, most: int) -> int:
    """For how many frames from now `World.move_clock` does all that a step would, if nobody watches or commands."""
    if world.blocks.waiting or world.blocks.incomplete or world.outbox.waiting or world.utterances.open:
        return 0
    if world.driven or world.anticipators.by_id or world.audience.due < inf:
        return 0
    if world.is_idle:
        return most
    if any(character.needs_tick(world.time) for character in world.characters.values()):
        return 0
    until = min(world.blocks.next_event / SECOND, *(one.motor.next_change for one in world.characters.values()))
    return min(most, ceil(until * world.fps - 1e-3) - 1 - world.frame)


def _poses(
    characters: Sequence[Character], tables: Sequence[PlanTable], times: Sequence[float], sampled: Sequence[int]
) -> PoseBatch:
    """Each at its time [s]. Physics and sight get the rows that are `sampled`."""
    batch = PoseBatch(tables, times, keeps_stages=bool(sampled))
    if sampled:
        samples = [characters[row].physical_body.sample for row in sampled]
        for sample, row in zip(samples, sampled, strict=True):
            sample.time, sample.walks = times[row], characters[row].gait.is_active
        roots = batch.points[:, PLANNED_ROOT : OWN_ROOT + 1]
        take_samples(samples, np.array(sampled), times, roots, batch.planned, batch.own)
    return batch


def _tick(due: Sequence[tuple[World, int]]) -> None:
    """One tick of physics for each world, from its moment on [µs]."""
    bodies, unposed, times = [], [], []
    for world, moment in due:
        time = moment / SECOND
        if world.due <= time:
            use_limits(world.limits)
            world.blocks.advance(moment)
            for character in world.characters.values():
                character.motor.advance(time)
        for character in world.characters.values():
            if (body := character.physical_body).is_active:
                bodies.append(body)
                if body.sample.time != time:
                    unposed.append(character)
                    times.append(time)
    if unposed:
        _poses(unposed, [*map(Character.table_at, unposed, times)], times, range(len(unposed)))
    if bodies:
        tick_all(bodies)
    for world, moment in due:
        watches = False
        for character in world.characters.values():
            if faults := character.physical_body.faults:
                with character.motor.changing(moment / SECOND):  # Controllers may have been switched off.
                    while faults:
                        world.warn_of(character, faults.pop(0))
            watches |= character.watches
        if watches:
            _follow_people(world.characters.values(), moment)


def _follow_people(characters: Collection[Character], moment: int) -> None:
    """Move the targets on bodies that someone aims at, and let those look who have walked and now stand."""
    time = moment / SECOND
    aimed = {target for one in characters for target in one.motor.plan.targets if target.person}
    # All are located before any is moved, since where one looks moves its own eyes.
    for target, position in [(t, t.person.locate(t.joint, time)) for t in aimed if t.person]:
        target.update(time, position)
    if moment % _BETWEEN_POSES == 0:
        for character in characters:
            if character.locomotion:
                character.note_head(time)
            elif character.perception.image and moment % _BETWEEN_LOOKS == 0:
                character.look(time)
                character.perception.remember(time)


def _needs_ticks(world: World) -> bool:
    """Whether anything in it goes by the ticks, or may have come to do so by the last one of this step."""
    for character in world.characters.values():
        if character.goes_by_ticks:
            return True
    last = round((_ticks_before(world.now) - 1) * _TICK)
    changes = any(character.needs_tick(last / SECOND) for character in world.characters.values())
    return changes or world.blocks.next_event <= last


def _ticks(world: World, before: int) -> list[int]:
    """The times from which physics has to go on, to get from `before` to the world's time [µs]."""
    first, end = _ticks_before(before), _ticks_before(world.now)
    if end - first > CAUGHT_UP:
        first = max(first, end - max(CAUGHT_UP, ceil(_TICKS_A_SECOND / world.fps) + 1))
    return [round(tick * _TICK) for tick in range(first, end)]


def _ticks_before(time: int) -> int:
    return ceil((time - 0.5) / _TICK)
