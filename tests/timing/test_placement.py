"""Where direct placement is taken as final, the temporal network would have given the same times."""

import random

import pytest

from realizer.bml.model import Behavior, SyncConstraint
from realizer.timing.constraint import Constraint, Point, Priority, SchedulingProblem
from realizer.timing.pegs import UNKNOWN
from realizer.timing.phases import Role, phase
from realizer.timing.placement import place_directly
from realizer.timing.solver import NetworkSolver
from realizer.timing.unit import TimedUnit

F, S, T, H = Role
SHAPES = [(F,), (F, F, F), (S, H, T), (S, H, T), (T, H, S, S, H, T), (T, H, S, S, H, T), (S, S, S)]


def random_unit(name, noise):
    phases = tuple(phase(role, noise.choice([0, 0.2, 0.3, 0.5, 1.1])) for role in noise.choice(SHAPES))
    behavior = Behavior(kind="wait", id=name, attributes={}, line=1)
    return TimedUnit(behavior, ("start", *"abcde"[: len(phases) - 1], "end"), phases)


def random_problem(seed):
    noise = random.Random(seed)
    units = [random_unit(f"b{n}", noise) for n in range(noise.randint(1, 5))]
    pairs, priorities, pinned, least = {}, {}, {}, {}
    plays, now = noise.random() < 0.4, noise.choice([0, 100_000, 400_000])
    for number, unit in enumerate(units):
        for point in noise.sample(unit.points, noise.choice([0, 1, 1, 1, 2, 2])):
            if other := noise.choice([None, *units[: None if noise.random() < 0.2 else number] * 3]):
                referent = Point(100_000 * noise.choice([0, 0, 0, -3, 2, 9]), other, noise.choice(other.points))
            else:
                referent = Point(noise.choice([UNKNOWN, *range(0, 4_000_000, 300_000)]))
            source = SyncConstraint("synchronize" if noise.random() < 0.97 else "after", (), 1, behavior=unit.name)
            pair = Point(0, unit, point), referent
            constraint = Constraint(source, pair)
            pairs[constraint], priorities[constraint] = [pair], noise.choice(list(Priority)) if plays else Priority.HARD
        if plays:
            if past := unit.offsets[: noise.choice([0, 0, 0, 1, 2, 9])]:
                pinned[unit] = past
            least[unit] = [each.shortest + noise.choice([*[0] * 20, 500_000]) for each in unit.phases]
    noise.shuffle(units)
    return SchedulingProblem(units, pairs, priorities, pinned, least, now * plays)


@pytest.mark.parametrize("strokes_first", [False, True])
def test_a_final_placement_has_the_times_of_the_network(strokes_first, seeds=range(2000)):
    finals = 0
    for seed in seeds:
        times, is_final = place_directly(problem := random_problem(seed))
        if is_final:
            solver = NetworkSolver(problem, times)
            assert (times, []) == (solver.solve(strokes_first=strokes_first), solver.contradictions), seed
            finals += 1
    assert finals > len(seeds) / 10
