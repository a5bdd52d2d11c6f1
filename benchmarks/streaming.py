"""Sound that is streamed into `say`: how soon it is heard, its words, its gestures, and the memory that it takes."""

import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

from benchmarks.figure import Figure
from benchmarks.liveliness import TEXTS, Recording, missed, speaking_figures
from benchmarks.reaction import await_message, is_audible, open_socket
from benchmarks.service import serving
from realizer import Realizer, Tick
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array

_PIECE = 0.02
"""[s]"""
_TRIALS = 30
_NEAR = 0.12


class _Speech(NamedTuple):
    samples: Samples
    words: list[tuple[str, float]]


def measure() -> Iterator[Figure]:
    delays = _first_sounds()
    yield Figure("raw sound in real time: first piece to first sound, median", float(np.median(delays)), "ms", 120)
    yield Figure("  longest", max(delays), "ms", 120)
    speeches = [_spoken_by_piper(text) for text in TEXTS.values()]
    for name, is_live in (("ahead", False), ("in real time", True)):
        runs = [(speech, _performed(speech, is_live=is_live)) for speech in speeches]
        hits = np.concatenate([_distances(_times(ticks, "auto_beat", ":stroke"), speech) for speech, ticks in runs])
        yield Figure(f"sound {name}: beats within 120 ms of an accent", 100 * np.mean(hits <= _NEAR), "%", 100, 80)
        figures = [speaking_figures(Recording([tick.frames["default"] for tick in ticks])) for _, ticks in runs]
        yield Figure(
            f"  figures of liveliness missed, of {3 * len(figures[0])}", sum(len(missed(f)) for f in figures), "", 0
        )
    chance = np.concatenate([_distances(np.arange(0, len(s.samples) / SAMPLE_RATE, 0.01), s) for s in speeches])
    yield Figure("  a beat at a random time would be", 100 * np.mean(chance <= _NEAR), "%")
    for name, is_live, lag in (
        ("ahead", False, -99.0),
        ("ahead, sound in real time", True, -1.0),
        ("1 s late", True, 1.0),
    ):
        errors = np.concatenate([_word_errors(speech, is_live, lag) for speech in speeches])
        yield Figure(f"transcript {name}: error of a word, median", float(np.median(errors)), "ms")
        yield Figure("  90th percentile", float(np.percentile(errors, 90)), "ms")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        growth, share = pool.submit(_long_stream, speeches[0]).result()
    yield Figure("memory after ten minutes, less that after one", growth, "MB", 3)
    yield Figure("  share of a core, with no physics", share, "%")


def _first_sounds() -> list[float]:
    """From a binary message on `/ws` to `/frames`, on loopback [ms]."""
    piece, delays = (8_000 * np.sin(np.arange(round(_PIECE * SAMPLE_RATE)) / 8)).astype("<i2").tobytes(), []
    with serving() as (url, _), open_socket(url, "/ws") as commands, open_socket(url, "/frames?format=pcm") as sound:
        sound.recv(60)  # The header.
        for _ in range(_TRIALS):
            commands.send(json.dumps({"op": "say", "id": "u", "sampleRate": SAMPLE_RATE, "final": False}))
            quiet_until = time.perf_counter() + 0.2
            while is_audible(sound) or time.perf_counter() < quiet_until:
                pass
            time.sleep(random.uniform(0, 1 / 60))
            began, sent = time.perf_counter(), 0
            while not (sent and is_audible(sound)):
                while sent * _PIECE <= time.perf_counter() - began:
                    commands.send(piece)
                    sent += 1
            delays.append(1000 * (time.perf_counter() - began))
            commands.send(json.dumps({"op": "interrupt"}))
            commands.send(json.dumps({"op": "say", "id": "u"}))
            await_message(commands, id="u:end")
    return delays


def _spoken_by_piper(text: str) -> _Speech:
    with Realizer(fps=10, idle=False, physics=False) as r:
        r.add_character("default", voice="piper")
        r.say(text, auto=False)
        ticks = list(r.run())
    words = [message.to_dict() for tick in ticks for message in tick.feedback if message.type == "wordProgress"]
    samples = np.concatenate([tick.frames["default"].audio for tick in ticks])
    return _Speech(samples, [(word["word"], word["globalTime"]) for word in words])


def _pieces(speech: _Speech, is_live: bool, lag: float | None) -> list[tuple[float, dict[str, object]]]:
    """Each with the time at which it is sent."""
    size = round(_PIECE * SAMPLE_RATE)
    pieces: list[tuple[float, dict[str, object]]] = [
        (is_live * at / SAMPLE_RATE, {"audio": speech.samples[at : at + size].tobytes(), "sample_rate": SAMPLE_RATE})
        for at in range(0, len(speech.samples), size)
    ]
    if lag is not None:
        pieces += [(start + lag, {"transcript": f"{word} "}) for word, start in speech.words]
    return sorted(pieces, key=lambda piece: piece[0])


def _performed(speech: _Speech, *, is_live: bool, lag: float | None = None) -> list[Tick]:
    with Realizer() as r:
        ticks = []
        for due, piece in _pieces(speech, is_live, lag):
            while r.time < due:
                ticks.append(r.step())
            r.say(**piece, id="u", final=False)
        r.say(id="u")
        return [*ticks, *r.run()]


def _times(ticks: list[Tick], name: str, ending: str) -> Array:
    """Of the messages with these in their id, since the sound began [s]."""
    messages = [message.to_dict() for tick in ticks for message in tick.feedback]
    zero = next(message["globalTime"] for message in messages if message["id"] == "u:speech:start")
    return np.array([m["globalTime"] - zero for m in messages if name in m["id"] and m["id"].endswith(ending)])


def _distances(times: Array, speech: _Speech) -> Array:
    """To the nearest accent: a peak of loudness that is above the median of the peaks within a second of it [s]."""
    powers = uniform_filter1d(speech.samples.astype(float) ** 2, SAMPLE_RATE // 20)[:: SAMPLE_RATE // 100]
    levels = 10 * np.log10(np.maximum(powers, 1))
    peaks = find_peaks(levels, height=levels.max() - 25, prominence=2)[0]
    accents = [peak / 100 for peak in peaks if levels[peak] > np.median(levels[peaks[abs(peaks - peak) < 100]])]
    return np.abs(times[:, None] - accents).min(axis=1)


def _word_errors(speech: _Speech, is_live: bool, lag: float) -> Array:
    times = _times(_performed(speech, is_live=is_live, lag=lag), "u:", "speech")
    return 1000 * np.abs(times - [start for _, start in speech.words])


def _long_stream(speech: _Speech) -> tuple[float, float]:
    """With its transcript: the growth of the peak memory [MB], and the processor's time for each second [%]."""
    pieces, peaks, began = _pieces(speech, True, 0.0), [], time.process_time()
    with Realizer(physics=False) as r:
        while r.time < 600:
            zero = r.time
            for due, piece in pieces:
                while r.time < zero + due:
                    r.step()
                r.say(**piece, id="u", final=False)
                if r.time >= 60 and not peaks:
                    peaks.append(_peak_megabytes())
        return _peak_megabytes() - peaks[0], 100 * (time.process_time() - began) / r.time


def _peak_megabytes() -> float:
    """`getrusage` would count what the parent held."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000
