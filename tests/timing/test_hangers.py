"""The short cut in retiming gives what the scheduler would."""

import random

from stage import FACE, GESTURE, HOLD, block, speech

from realizer import Realizer
from realizer.timing import timeline

FORMS = {
    'head lexeme="NOD"': GESTURE,
    'gesture lexeme="BEAT"': GESTURE,
    'faceLexeme lexeme="RAISE_BROWS"': FACE,
    'gaze target="bluebox"': HOLD,
}
HOOKS = ["s:start", "s:a", "s:b", "s:c", "s:end"]


def performed(seed):
    noise, world = random.Random(seed), Realizer(fps=2, idle=False)
    body = speech("Here is {a}one thing, and then {b}another, and at last a {c}third.", attributes='start="you:go"')
    for n in range(4):
        form, points = noise.choice(list(FORMS.items()))
        count = noise.randint(1, 3)
        own, hooks = (sorted(noise.sample(names, count), key=names.index) for names in (points, HOOKS))
        ties = (f'{point}="{hook}+{noise.choice([0, 0.1])}"' for point, hook in zip(own, hooks, strict=True))
        body += f'<{form} id="b{n}" {" ".join(ties)}/>'
    world.anticipate("you", {"go": 3})
    world.perform(block(body))
    told = []
    for _ in range(4):
        world.anticipate("you", {"go": noise.choice([None, world.time + noise.uniform(0, 3)])})
        told += [message.to_dict() for message in world.step().feedback]
    return told


def test_hangers_get_the_times_that_the_scheduler_would_give(monkeypatch):
    find, found = timeline.find_hangers, []

    def noting(*arguments):
        found.extend((hangers := find(*arguments)).values())
        return hangers

    monkeypatch.setattr(timeline, "find_hangers", noting)
    quick = [performed(seed) for seed in range(30)]
    assert len(found) > 20
    monkeypatch.setattr(timeline, "find_hangers", lambda *arguments: {})
    for seed, told in enumerate(quick):
        assert told == performed(seed), seed
