"""A block's times if each behavior simply follows those that it refers to. Mostly, nobody then has to give way.

Otherwise the network starts from them. It puts any guess right, but for each wrong duration in a chain it has to move
all the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from operator import ge, sub

from realizer.timing.phases import Role
from realizer.timing.puzzle import Puzzle, Term

_Hook = tuple[Term, Term, bool]
"""A behavior's own point, the time that it hangs on, and whether it lies exactly there or only no earlier."""


class Sketch:
    """Times are microseconds since the block's start."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self.times: dict[str, list[int]] = {}
        self.mentioned: dict[str | None, set[str]] = defaultdict(set)
        """The points that rules name."""
        self.is_final = True
        """Whether the times keep every rule, and leave a scheduler nothing to choose."""
        self._grounded: set[str | None] = {None}
        self._bridges = False
        """Whether something hangs both on a fixed time and on a behavior that is free to start later."""
        hooks = self._hooks()
        referents = {name: [hook.behavior for _, hook, _ in own] for name, own in hooks.items()}
        for name in referents_first(puzzle.phrases, referents):
            self._place(name, hooks.get(name, ()))
        self._make_room()

    def _hooks(self) -> dict[str, list[_Hook]]:
        hooks: dict[str, list[_Hook]] = defaultdict(list)
        for rule in self._puzzle.rules:
            for early, late, exact in rule.ties:
                self.mentioned[early.behavior].add(early.point)
                self.mentioned[late.behavior].add(late.point)
                self.is_final &= exact and rule.owner is not None and early.behavior == rule.owner
                if exact and early.behavior and (late.behavior is None or early.behavior == rule.owner):
                    hooks[early.behavior].append((early, late, exact))
                elif late.behavior:
                    hooks[late.behavior].append((late, early, exact))
        return hooks

    def _place(self, name: str, hooks: Sequence[_Hook]) -> None:
        phrases, passed, start = self._puzzle.phrases, self._puzzle.passed.get(name, ()), self._puzzle.now
        phrase, pins, floats = phrases[name], dict(enumerate(passed)), False
        if passed:
            self._grounded.add(name)
        for own, (other, point, offset), exact in hooks:
            if other is not None and other not in self.times:
                self.is_final = False
                continue
            place = phrase.places[own.point]
            time = offset - own.offset + (0 if other is None else self.times[other][phrases[other].places[point]])
            if not exact:
                start = max(start, time - phrase.offsets[place])
            elif phrase.rigid and pins:
                last = max(pins)
                self.is_final &= time == pins.get(place, pins[last] + phrase.offsets[place] - phrase.offsets[last])
            else:
                self.is_final &= time == pins.setdefault(place, time)
            if other in self._grounded:
                self._grounded.add(name)
            else:
                floats = True
        self._bridges |= floats and name in self._grounded
        pins = dict(sorted(pins.items())) if len(pins) > 1 else pins or {0: start}
        self.times[name] = phrase.through(pins)
        self.is_final = self.is_final and self._is_at_ease(name, pins)

    def _is_at_ease(self, name: str, pins: Mapping[int, int]) -> bool:
        """Whether it has time enough, and none but holds, preparation and retraction between two pins give way."""
        puzzle, times = self._puzzle, self.times[name]
        phrase, done = puzzle.phrases[name], len(puzzle.passed.get(name, ()))
        if name in self._grounded and done < len(times) and times[done] < puzzle.now:
            return False
        for first, last in pairwise(pins):
            if last >= done and times[last] - times[first] != phrase.offsets[last] - phrase.offsets[first]:
                if times[last] < times[first] or first < done < last:
                    return False
                if not self.mentioned[name].isdisjoint(phrase.points[first + 1 : last]):
                    return False
                for place, phase in enumerate(phrase.phases[first:last], first):
                    if phase.role <= Role.STROKE and times[place + 1] - times[place] != phase.preferred:
                        return False
        ahead = max(done - 1, 0)
        least = puzzle.least.get(name)
        return not least or all(map(ge, map(sub, times[ahead + 1 :], times[ahead:]), least[ahead:]))

    def _make_room(self) -> None:
        """Those with no fixed time all start later, if one of them needs that for its preparation."""
        floating = {name: times for name, times in self.times.items() if name not in self._grounded}
        first = min(floating, key=lambda name: floating[name][0], default=None)
        if first is None or (delay := self._puzzle.now - floating[first][0]) <= 0:
            return
        prepares = self._puzzle.phrases[first].lead_in(self.mentioned[first]) > 0
        self.is_final &= prepares and not self._bridges and all(times[0] < times[-1] for times in floating.values())
        self.times |= {name: [time + delay for time in times] for name, times in floating.items()}


def referents_first(names: Iterable[str], referents: Mapping[str, Sequence[str | None]]) -> list[str]:
    """The names in their order, but each after its referents, unless those lead back to it."""
    order: dict[str, None] = {}
    met: set[str | None] = {None}
    stack = list(names)[::-1]
    while stack:
        if (name := stack[-1]) in met:
            order[stack.pop()] = None
        else:
            met.add(name)
            if not met.issuperset(others := referents.get(name, ())):
                stack += [other for other in reversed(others) if other and other not in met]
    return list(order)
