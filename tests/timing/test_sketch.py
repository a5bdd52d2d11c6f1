"""Where the sketch is taken as final, the network would have given the same times."""

import random

import pytest

from realizer.timing import schedulers
from realizer.timing.clock import UNKNOWN
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.puzzle import Firmness, Puzzle, Rule, Term, Tie
from realizer.timing.sketch import Sketch

F, S, T, H = Role
SHAPES = [(F,), (F, F, F), (S, H, T), (S, H, T), (T, H, S, S, H, T), (T, H, S, S, H, T), (S, S, S)]


def random_phrase(noise):
    phases = [Phase.lasting(role, noise.choice([0, 0.2, 0.3, 0.5, 1.1])) for role in noise.choice(SHAPES)]
    return Phrase(("start", *"abcde"[: len(phases) - 1], "end"), tuple(phases))


def random_puzzle(seed):
    noise = random.Random(seed)
    phrases = {f"b{n}": random_phrase(noise) for n in range(noise.randint(1, 5))}
    names, rules, passed, least = list(phrases), [], {}, {}
    plays, now = noise.random() < 0.4, noise.choice([0, 100_000, 400_000])
    for number, (name, phrase) in enumerate(phrases.items()):
        for point in noise.sample(phrase.points, noise.choice([0, 1, 1, 1, 2, 2])):
            other = noise.choice([None, *names[: None if noise.random() < 0.2 else number] * 3])
            if other:
                hook = Term(other, noise.choice(phrases[other].points), 100_000 * noise.choice([0, 0, 0, -3, 2, 9]))
            else:
                hook = Term(None, "", noise.choice([UNKNOWN, *range(0, 4_000_000, 300_000)]))
            firmness = noise.choice(list(Firmness)) if plays else Firmness.HARD
            rules.append(Rule((Tie(Term(name, point, 0), hook, noise.random() < 0.97),), name, False, firmness))
        if plays:
            passed[name] = phrase.offsets[: noise.choice([0, 0, 0, 1, 2, 9])]
            least[name] = [phase.shortest + noise.choice([*[0] * 20, 500_000]) for phase in phrase.phases]
    noise.shuffle(names)
    return Puzzle({name: phrases[name] for name in names}, rules, passed, least, now * plays)


class NeverFinal(Sketch):
    def __init__(self, puzzle):
        super().__init__(puzzle)
        self.is_final = False


@pytest.mark.parametrize("name", schedulers.SCHEDULERS)
def test_a_final_sketch_has_the_times_of_the_network(monkeypatch, name, seeds=range(2000)):
    monkeypatch.setattr(schedulers, "Sketch", NeverFinal)
    finals = 0
    for seed in seeds:
        if (sketch := Sketch(puzzle := random_puzzle(seed))).is_final:
            schedule = schedulers.SCHEDULERS[name].schedule(puzzle)
            assert (sketch.times, []) == (schedule.times, schedule.contradictions), seed
            finals += 1
    assert finals > len(seeds) / 10
