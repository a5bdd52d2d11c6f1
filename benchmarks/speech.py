"""Synthesis, from the request to aligned sound and lips, with the worker awake and no cache."""

from collections.abc import Iterator
from contextlib import closing
from statistics import median

from benchmarks.figure import Figure, milliseconds
from realizer.body.frame import SAMPLE_RATE
from realizer.speech.synthesizer import Synthesizer

_SENTENCE = "The quick brown fox jumps over the lazy dog again."


def measure() -> Iterator[Figure]:
    with closing(Synthesizer(cache_bytes=0)) as synthesizer:
        seconds = len(synthesizer.request(_SENTENCE).result().samples) / SAMPLE_RATE
        times = [milliseconds(lambda: synthesizer.request(_SENTENCE).result()) for _ in range(30)]
    yield Figure(f"synthesize a sentence of {seconds:.1f} s", median(times), "ms")
