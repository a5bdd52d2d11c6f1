"""How the CPU time of a step grows with the number of worlds, and with the layers on a character.

The sizes take turns, as the sides do in `peers`, so that the host's noise falls on all.
"""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from benchmarks.blocks import block, perform_whole
from benchmarks.figure import Figure, milliseconds
from benchmarks.peers import Characters, Play, frames_in_turns, sentence_frames
from realizer import Realizer, step_all
from realizer.bml.namespaces import BMLT
from realizer.body.quaternion import Array
from realizer.engine.api import world_of

_BOUND = 15
"""For ten times the work, as in `growth`."""
_WORLDS, _LAYERS = (10, 100, 1000), (5, 50)
_TURN = 60
_LAYERED_WORLDS = 50
"""So that what a step costs in any case hides nothing."""
_JOINTS = ("vl3", "vt10", "vc4", "l_shoulder", "r_shoulder", "l_elbow", "r_elbow")
_EXPRESSIONS = ("RAISE_BROWS", "RAISE_MOUTH_CORNERS", "WIDEN_EYES")


def measure() -> Iterator[Figure]:
    sentence = sentence_frames()
    for physics in (False, True):
        sides = [Characters(count, sentence, physics=physics).play for count in _WORLDS]
        what = "busy worlds with physics" if physics else "busy worlds"
        yield from _figures(what, _WORLDS, frames_in_turns(sides, warm_up=sentence, turn=_TURN))
    steps = frames_in_turns([_layered(count) for count in _LAYERS], warm_up=_TURN, turn=_TURN)
    yield from _figures("layers on a character", _LAYERS, steps / _LAYERED_WORLDS)


def _figures(what: str, sizes: Sequence[int], steps: Array) -> Iterator[Figure]:
    for index, (size, step) in enumerate(zip(sizes, steps, strict=True)):
        yield Figure(f"a step of {size} {what} (CPU)", median(step), "µs")
        if index:
            yield Figure(f"  as a multiple of that of {sizes[index - 1]}", median(step / steps[index - 1]), "x", _BOUND)


def _layered(count: int) -> Play:
    """Worlds in which so many noises, expressions and gazes play all the time."""
    behaviors = []
    for n in range(count):
        span = f'id="x{n}" start="{n / 100}" end="{100 - n}"'
        kinds = (
            f'<noise xmlns="{BMLT}" {span} joint="{_JOINTS[n % len(_JOINTS)]}"/>',
            f'<faceLexeme {span} lexeme="{_EXPRESSIONS[n // 3 % len(_EXPRESSIONS)]}" amount="0.05"/>',
            f'<gaze {span} target="{n / 50},1.6,2" influence="WAIST"/>',
        )
        behaviors.append(kinds[n % len(kinds)])
    realizers = [Realizer(seed=seed, physics=False) for seed in range(_LAYERED_WORLDS)]
    for realizer in realizers:
        perform_whole(realizer, block(*behaviors))

    def play(frames: int) -> float:
        spent = sum(milliseconds(partial(step_all, realizers), time.process_time) for _ in range(frames))
        if (playing := len(world_of(realizers[0]).first_character.motor.playing)) != count:
            raise RuntimeError(f"{playing} layers play, and not {count}")
        return 1000 * spent

    return play
