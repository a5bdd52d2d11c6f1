"""100,000 blocks on the virtual clock. Afterwards, the world should be as small, quick and true as a new one."""

import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from math import inf

import numpy as np

from benchmarks.blocks import BEATS, SPEECH, block
from benchmarks.figure import Figure
from benchmarks.service import megabytes
from realizer import BmlError, Realizer, Tick, step_all
from realizer.body.frame import SAMPLE_RATE
from realizer.body.joints import JOINTS

_BLOCKS = 100_000
_FPS = 5
_FRAMES_TO_A_BLOCK = 2
_PROBE = block(SPEECH, BEATS, '<gaze id="look" target="bluebox" start="s:b" end="s:end"/>')
_AT_REST = block().replace('id="b"', 'id="rest" composition="REPLACE"')


def measure() -> Iterator[Figure]:
    """Two worlds get every block. One has idle life; the other has none, so that its poses compare with a new one's."""
    worlds = lively, plain = _world(idle=True), _world(idle=False)
    chance, ends, memory, samples = random.Random(0), Counter[str](), [], 0
    for number in range(1, _BLOCKS + 1):
        bml = _any_block(number, chance)
        for world in worlds:
            try:
                world.perform(bml)
            except BmlError:  # It clashes, so it waits its turn.
                world.perform(bml.replace("MERGE", "APPEND"))
        if number % 50 == 0:
            lively.set_target("ball", [chance.uniform(-1, 1), 1.3, 1])
            lively.say(f"Now [nod] we are at number {number}.")
        for _ in range(_FRAMES_TO_A_BLOCK):
            tick, _ = step_all(worlds)
            samples += len(tick.frames["default"].audio)
            ends.update(m.type for m in tick.feedback if m.id.count(":") == 1 and m.id.endswith(":end"))
        if number % (_BLOCKS // 10) == 0:
            memory.append(megabytes(os.getpid()))
    hours, owed = lively.time / 3600, round(lively.time * SAMPLE_RATE) - samples
    yield Figure(
        f"blocks that have ended, in {hours:.1f} hours of the virtual clock", ends["blockProgress"], "", inf, _BLOCKS
    )
    yield Figure("  memory after the first fifth", memory[1], "MB")
    yield Figure("  the most that it has grown since", max(memory[2:]) - memory[1], "MB", 10)
    yield Figure("  a frame's CPU time, as a multiple of a new world's", _cost(lively, _world(idle=True)), "", 1.15)
    yield Figure("  samples of sound too few or too many", abs(owed), "", 0)
    yield from _drift(_probe(plain), _probe(_world(idle=False)))


def _world(*, idle: bool) -> Realizer:
    world = Realizer(fps=_FPS, idle=idle, physics=False)
    world.set_target("ball", [0.5, 1.3, 1])
    return world


def _any_block(number: int, chance: random.Random) -> str:
    """They overlap, queue, clash and break each other off. Ids, amounts and one speech in three never repeat."""
    amount, side = f"{chance.uniform(0.3, 1):.6f}", chance.choice(["LEFT", "RIGHT"])
    text = f"It is {number}." if chance.random() < 1 / 3 else "Yes, I see."
    behaviors = chance.choice(
        [
            f'<speech id="s"><text>{text}</text></speech><head id="h" lexeme="NOD" start="s:start"/>',
            f'<gesture id="g" lexeme="{chance.choice(["BEAT", "WAVE", "OFFER", "CHOP"])}" mode="{side}_HAND"/>',
            f'<head id="h" lexeme="{chance.choice(["NOD", "SHAKE"])}" amount="{amount}"/>',
            f'<faceLexeme id="f" lexeme="RAISE_BROWS" amount="{amount}" end="1"/>',
            f'<pointing id="p" target="ball" mode="{side}_HAND" end="2"/>',
            '<gaze id="g" target="ball" end="1.5"/>',
            f'<gazeShift id="g" target="{chance.choice(["ball", "camera"])}"/>',
        ]
    )
    (composition,) = chance.choices(["MERGE", "APPEND", "REPLACE"], [16, 2, 2])
    return block(behaviors).replace('id="b"', f'id="b{number}" composition="{composition}"')


def _probe(world: Realizer) -> list[Tick]:
    _rest(world)
    world.perform(_PROBE)
    return list(world.run(8))


def _rest(world: Realizer) -> None:
    world.perform(_AT_REST)
    for _ in world.run(5):
        pass


def _cost(old: Realizer, new: Realizer) -> float:
    """They are stepped in turn, so that the machine's changing speed cancels."""
    spent = {old: 0.0, new: 0.0}
    for _ in range(30):
        for world in spent:
            _rest(world)
            world.perform(_PROBE)
        for _ in range(5 * _FPS):
            for world in spent:
                began = time.thread_time()
                world.step()
                spent[world] += time.thread_time() - began
    return spent[old] / spent[new]


def _drift(old: list[Tick], new: list[Tick]) -> Iterator[Figure]:
    pairs = [(a.frames["default"], b.frames["default"]) for a, b in zip(old, new, strict=True)]
    if not any(frame.audio.any() for frame, _ in pairs):
        raise RuntimeError("the probe has no sound")
    apart = max(float(np.linalg.norm(a.position(joint) - b.position(joint))) for a, b in pairs for joint in JOINTS)
    yield Figure("  the same block there and in a new world: joints apart", 1000 * apart, "mm", 0.1)
    yield Figure("    face weights apart", 100 * max(abs(a.weights - b.weights).max() for a, b in pairs), "%", 0.1)
    yield Figure("    samples that differ", sum(int((a.audio != b.audio).sum()) for a, b in pairs), "", 0)
