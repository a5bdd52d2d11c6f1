"""A first guess at a block's times, for the network to start from.

The network puts any guess right. But for each wrong duration in a chain, it has to move all the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from realizer.timing.puzzle import Puzzle, Term

_Hook = tuple[Term, Term, bool]
"""A behavior's own point, the time that it hangs on, and whether it lies exactly there or only no earlier."""


def sketch(puzzle: Puzzle) -> dict[str, list[int]]:
    """The times of every behavior's points, if each simply follows those that it refers to."""
    hooks = _hooks(puzzle)
    times: dict[str, list[int]] = {}
    grounded: set[str | None] = {None}
    for name in referents_first(puzzle.phrases, {name: [hook[1].behavior for hook in hooks[name]] for name in hooks}):
        phrase, start = puzzle.phrases[name], puzzle.now
        if pins := dict(enumerate(puzzle.passed.get(name, ()))):
            grounded.add(name)
        for own, (other, point, offset), exact in hooks.get(name, ()):
            if other is not None and other not in times:
                continue
            place = phrase.places[own.point]
            time = offset - own.offset + (0 if other is None else times[other][puzzle.phrases[other].places[point]])
            if not exact:
                start = max(start, time - phrase.offsets[place])
            elif not (phrase.rigid and pins):
                pins.setdefault(place, time)
            if other in grounded:
                grounded.add(name)
        times[name] = phrase.through(dict(sorted(pins.items())) or {0: start})
    floating = [name for name in times if name not in grounded]
    if (delay := max([puzzle.now - times[name][0] for name in floating], default=0)) > 0:
        for name in floating:
            times[name] = [time + delay for time in times[name]]
    return times


def referents_first(names: Iterable[str], referents: Mapping[str, Sequence[str | None]]) -> list[str]:
    """The names in their order, but each after its referents, unless those lead back to it."""
    order: dict[str, None] = {}
    met: set[str] = set()
    stack = list(names)[::-1]
    while stack:
        if stack[-1] in met:
            order.setdefault(stack.pop())
        else:
            met.add(name := stack[-1])
            stack += [other for other in reversed(referents.get(name, ())) if other and other not in met]
    return list(order)


def _hooks(puzzle: Puzzle) -> dict[str, list[_Hook]]:
    hooks: dict[str, list[_Hook]] = defaultdict(list)
    for rule in puzzle.rules:
        for early, late, exact in rule.ties:
            if exact and early.behavior and (late.behavior is None or early.behavior == rule.owner):
                hooks[early.behavior].append((early, late, exact))
            elif late.behavior:
                hooks[late.behavior].append((late, early, exact))
    return hooks
