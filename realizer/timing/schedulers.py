"""The schedulers that ship. They keep the same rules and differ in who gives way when time is short."""

from collections.abc import Mapping

from realizer.timing.admission import Admission
from realizer.timing.puzzle import Puzzle, Schedule, Scheduler
from realizer.timing.settling import Settling
from realizer.timing.sketch import Sketch


class SmartBodyOrder:
    """Each behavior in turn takes all its durations, so a later one never changes an earlier one."""

    def schedule(self, puzzle: Puzzle) -> Schedule:
        sketch = Sketch(puzzle)
        if sketch.is_final:
            return Schedule(sketch.times, ())
        settling = Settling(Admission(puzzle, sketch))
        self._settle(settling, puzzle)
        return settling.schedule()

    def _settle(self, settling: Settling, puzzle: Puzzle) -> None:
        for name in settling.order:
            settling.fix_durations(name)
            settling.fix_start(name)


class StrokesFirst(SmartBodyOrder):
    """Every stroke takes its duration before any other phase does, at the cost of earlier behaviors."""

    def _settle(self, settling: Settling, puzzle: Puzzle) -> None:
        for name in settling.order:
            settling.reserve_stroke(name)
            if puzzle.phrases[name].rigid:
                settling.fix_start(name)
        super()._settle(settling, puzzle)


SCHEDULERS: Mapping[str, Scheduler] = {"smartbody": SmartBodyOrder(), "strokes-first": StrokesFirst()}
