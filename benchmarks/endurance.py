"""Random gestures, postures, controllers, transitions and pushes, with a frame for each step of the physics."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from benchmarks.continuity import Peak, peaks
from realizer import Frame, Realizer
from realizer.bml.namespaces import BMLT, CORE
from realizer.body.quaternion import unflipped

FPS = 120
MOST_CHATTER = 5
"""A contact or a switch may turn an acceleration round a few times; an unstable joint goes on doing it."""
_SPELL = 2.0


@dataclass
class Record:
    """The worst that was seen."""

    peaks: dict[str, Peak] = field(default_factory=dict)
    """For each of `continuity.BOUNDS`, in every second frame."""
    chatter: int = 0
    """As `chatter` counts it."""
    finite: bool = True
    falls: int = 0
    switches: int = 0


def endure(realizer: Realizer, seconds: float, seed: int) -> Iterator[Record]:
    """`realizer` must run at `FPS`. Yields the record so far after each spell."""
    rng, record = random.Random(seed), Record()
    lexemes = [entry["name"] for entry in realizer.lexicon()["gestures"]]
    frames: list[Frame] = []
    for spell in range(round(seconds / _SPELL)):
        if rng.random() < 0.2:
            realizer.interrupt()
        if rng.random() < 0.3:
            realizer.push((rng.uniform(-28, 28), 0, rng.uniform(-28, 28)))
        realizer.perform(f'<bml xmlns="{CORE}" xmlns:bmlt="{BMLT}" id="b{spell}">{_behaviors(rng, lexemes)}</bml>')
        ticks = list(realizer.run(_SPELL))
        record.falls += sum("returns to rest" in getattr(m, "message", "") for tick in ticks for m in tick.feedback)
        frames = [*frames[-12:], *(tick.frames["default"] for tick in ticks)]
        _note(record, frames)
        yield record


def _behaviors(rng: random.Random, lexemes: list[str]) -> str:
    def span() -> str:
        start = rng.uniform(0, 1.5)
        return f'start="{start:.3f}" end="{start + rng.uniform(0.3, 3):.3f}"'

    stance, height = rng.choice(["STANDING", "STANDING", "SITTING"]), rng.uniform(0.65, 0.9)
    lowered = f'<bmlt:parameter name="pelvisheight" value="{height:.3f}"/>'
    choices = [
        (0.9, f'<gesture id="g" lexeme="{rng.choice(lexemes)}" start="{rng.uniform(0, 1):.3f}"/>'),
        (0.5, f'<bmlt:controller id="l" name="leftarmhang" {span()}/>'),
        (0.5, f'<bmlt:controller id="r" name="rightarmhang" {span()}/>'),
        (0.2, f'<bmlt:controller id="b" class="BalanceController" {span()}>{lowered}</bmlt:controller>'),
        (0.1, f'<bmlt:controller id="s" class="SpineController" {span()}/>'),
        (0.2, f'<bmlt:transition id="t" {span()}/>'),
        (0.2, f'<postureShift id="p"><stance type="{stance}"/></postureShift>'),
        (1.0, '<head id="h" lexeme="NOD"/>'),
    ]
    return "".join(behavior for chance, behavior in choices if rng.random() < chance)


def _note(record: Record, frames: list[Frame]) -> None:
    rotations = np.array([frame.rotations for frame in frames])
    record.finite &= bool(np.isfinite(rotations).all() and np.isfinite([frame.root for frame in frames]).all())
    record.peaks = {kind: max(peak, record.peaks.get(kind, peak)) for kind, peak in peaks(frames[1::2]).items()}
    record.switches += sum(a.physical != b.physical for a, b in pairwise(frames[11:]))
    record.chatter = max(record.chatter, chatter(frames))


def chatter(frames: Sequence[Frame]) -> int:
    """The longest run of these frames, at `FPS`, in which a joint's acceleration changes sign at each."""
    joints = [index for index, name in enumerate(frames[0].skeleton.names) if "eye" not in name]
    changes = 2 * FPS * np.diff(unflipped(np.array([frame.rotations[joints] for frame in frames])), n=2, axis=0)
    flips = (changes[1:] * changes[:-1] < 0) & (np.minimum(np.abs(changes[1:]), np.abs(changes[:-1])) > 0.02)
    run, longest = np.zeros(flips.shape[1:], dtype=int), 0
    for step in flips:
        run = (run + 1) * step
        longest = max(longest, int(run.max()))
    return longest
