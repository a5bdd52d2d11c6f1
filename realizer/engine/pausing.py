"""When a character's pause begins and ends. Times are on the world's clock [µs]."""

from collections.abc import Sequence

from realizer.engine.run import Run
from realizer.timing.clock import is_known, micros

_RUN_UP = micros(0.25)
"""What a gesture that was stopped on its way to a stroke gets to be on its word again."""


def pause(runs: Sequence[Run], now: int) -> None:
    """Hold these blocks from the next gap between words on."""
    runs = [run for run in runs if not run.timeline.hold]
    at = max([now, *(_next_gap(run, now) for run in runs)])
    for run in runs:
        run.timeline.pause(at)


def resume(runs: Sequence[Run], now: int) -> None:
    """Let those of these blocks that are held go on together, once the others have finished speaking."""
    holds = {run: run.timeline.hold for run in runs if run.timeline.hold}
    if not holds:
        return
    others = (slot for run in runs if run not in holds for slot in run.timeline.slots.values())
    voices = [slot.times[-1] for slot in others if "voice" in slot.parts and is_known(slot.times[-1])]
    speaks = any(run.planners[slot.name].words for run, hold in holds.items() for slot in hold.first_held)
    run_up = _RUN_UP * any(hold.stops_a_movement for hold in holds.values())
    at = max([now + run_up, *(voices if speaks else ())])
    for run in holds:
        run.timeline.resume(at)


def _next_gap(run: Run, now: int) -> int:
    for slot in run.timeline.slots.values():
        words = run.planners[slot.name].words if slot.phrase.rigid and slot.passed and not slot.finished else ()
        played = slot.played_by(now) if words else 0
        for word in words:
            if micros(word.start) <= played < micros(word.end):
                return slot.times[-1] + 1 if word is words[-1] else slot.time_into(micros(word.end))
    return now
