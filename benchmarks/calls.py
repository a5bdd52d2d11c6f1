"""Recorded calls, from the folder `calls` of the corpus: each side's sound, and when it speaks by the transcript."""

import gzip
import json
import wave
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from realizer.listening.windows import Floats

RATE = 8_000


class Segment(NamedTuple):
    start: float
    end: float
    """In the sound of the side that has it [s]."""
    text: str


class Side(NamedTuple):
    sound: Floats
    own: list[Segment]
    others: list[Segment]

    def cut(self, segment: Segment) -> Floats:
        return self.sound[round(segment.start * RATE) : round(segment.end * RATE)]


@cache
def sides(corpus: Path) -> list[Side]:
    found = []
    for file in sorted((corpus / "calls").glob("*.json")):
        spoken = [
            each for each in json.loads(file.read_text()) if each["human_transcript"].replace("[noise]", "").strip()
        ]
        for role in ("agent", "caller"):
            with (
                gzip.open(file.with_name(f"{file.stem}-{role}.wav.gz")) as unpacked,
                wave.open(unpacked, "rb") as sound,
            ):
                samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / np.float32(2**15)
            own, others = ([each for each in spoken if (each["speaker_role"] == role) == it] for it in (True, False))
            zero = own[0]["offset_ms"] - own[0]["start_ms"]
            found.append(Side(samples, _segments(own, zero), _segments(others, zero)))
    return found


def _segments(listed: list[dict], zero: int) -> list[Segment]:
    starts = [each["offset_ms"] - zero for each in listed]
    return sorted(
        Segment(start / 1000, (start + each["duration_ms"]) / 1000, each["human_transcript"])
        for start, each in zip(starts, listed, strict=True)
    )
