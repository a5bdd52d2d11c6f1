"""`hear`: finding a voice and its turns on recorded calls, backchannels, barge-in, echo, and what it all costs."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

from benchmarks import calls
from benchmarks.figure import Figure
from realizer import Realizer, Tick
from realizer.body.frame import SAMPLE_RATE
from realizer.listening.windows import Floats
from realizer.speech.synthesizer import shared_synthesizer

FPS = 50
"""A piece of sound comes after each frame."""
NOISE = 10 ** (-30 / 20)

ACKNOWLEDGEMENTS = [
    "Mm-hm.", "Yeah.", "Okay.", "Right.", "Uh-huh.", "I see.", "Yes.", "Sure.", "Oh.", "Got it.", "All right.",
    "Wow.", "Really?", "Thanks.", "Oh, okay.", "Yep.", "Good.", "Exactly.", "True.", "Yeah, yeah.",
]  # fmt: skip
OBJECTIONS = [
    "Wait, that is not what I asked.", "Can you say that again?", "No, I meant the other account.",
    "Hold on a second.", "Sorry, I have a question.", "Stop talking please.", "What about the fees?",
    "That is wrong.", "I need to change my address.", "Could you speak more slowly?", "Actually, never mind.",
    "Where is the station?", "Let me stop you there.", "How much does it cost?", "I don't understand.",
    "Excuse me, which one?", "Go back to the start.", "But I already paid.", "Tell me about the weather.",
    "No thanks, that's all.",
]  # fmt: skip
SPEECHES = [
    "The museum opens at nine in the morning, and it closes at five, except on Thursdays.",
    "Your parcel has left our warehouse, and it should arrive within two or three working days.",
    "Unfortunately the international conference was postponed, because the organizers underestimated everything.",
    "Take the second street on your left, walk past the old church, and you will see the station.",
]
_SHORT_WORDS = {"okay", "yes", "no", "alright", "thank you", "no thank you", "you too", "hi", "bye", "uh"}
_PAUSE, _NEAR = 0.2, 0.5
"""The shortest silence that counts, and what is near one [s]."""


class Heard(NamedTuple):
    activities: list[tuple[str, float, float]]
    """Each with its time in the sound, and the time of the tick that reported it."""
    nods: list[float]

    @classmethod
    def of(cls, ticks: Sequence[Tick]) -> "Heard":
        messages = [(tick.time, message.to_dict()) for tick in ticks for message in tick.feedback]
        return cls(
            [(m["activity"], m["globalTime"], at) for at, m in messages if m["type"] == "userActivity"],
            [m["globalTime"] for _, m in messages if m["id"].endswith(":auto_nod:start")],
        )

    def times(self, activity: str) -> list[tuple[float, float]]:
        return [(said, reported) for kind, said, reported in self.activities if kind == activity]


def measure() -> Iterator[Figure]:
    if corpus := os.environ.get("REALIZER_CORPUS"):
        for title, noise in (("calls", 0.0), ("calls in noise at -30 dBFS", NOISE)):
            yield from call_figures(title, Path(corpus), noise)
        yield from barge_in_figures("people", *voices_of_calls(Path(corpus)))
    for name, voice in (("espeak-ng", "en-gb+f3"), ("Piper", "piper:en_US-john-medium")):
        yield from barge_in_figures(
            name, *([spoken(each, voice) for each in texts] for texts in (ACKNOWLEDGEMENTS, OBJECTIONS))
        )
    for name, voice in (("espeak-ng", "en-us"), ("Piper", "piper:en_US-ljspeech-medium")):
        yield Figure(f"its own echo, {name}: sentences of 20 with any activity", echo_failures(voice), "", 0)
    yield from _costs()
    if corpus:
        sounds = (
            (soxr.resample(side.sound, calls.RATE, 16_000).clip(-1, 1) * 32_767).astype("<i2")
            for side in calls.sides(Path(corpus))
        )
        shares = [100 * _share_of_a_core(sound.tobytes(), 16_000, "") for sound in sounds]
        yield Figure("hearing a side of a call at 16 kHz: of a core, mean", float(np.mean(shares)), "%", 1)
        yield Figure("  most", max(shares), "%", 1)


def plain_world(**options: object) -> Realizer:
    return Realizer(**{"fps": FPS, "physics": False, **options})


def listen(r: Realizer, sound: Floats, rate: int = SAMPLE_RATE, *, echo: float = 0.0, fps: int = FPS) -> list[Tick]:
    """Step through a sound. With `echo`, the character's own comes back in it 120 ms late, at that amplitude."""
    ticks, size, returning = [], rate // fps, np.zeros(round(0.12 * rate))
    for first in range(0, len(sound) - size + 1, size):
        ticks.append(tick := r.step())
        piece = sound[first : first + size]
        if echo:
            returning = np.concatenate([returning, tick.frames["default"].audio / 2**15])
            piece, returning = piece + echo * returning[:size], returning[size:]
        r.hear(piece, rate)
    return ticks


@cache
def spoken(text: str, voice: str = "en-gb+f3") -> Floats:
    """From its first sound to its last."""
    if voice.startswith("piper"):
        Realizer().add_character("default", voice=voice)
    samples = shared_synthesizer().request(text, voice).result(120).samples / np.float32(2**15)
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[loud[0] : loud[-1]]


def silence(seconds: float) -> Floats:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def call_figures(title: str, corpus: Path, noise: float) -> Iterator[Figure]:
    sides, random = calls.sides(corpus), np.random.default_rng(0)
    heard = [
        Heard.of(listen(plain_world(), side.sound + random.normal(0, noise, len(side.sound)), calls.RATE))
        for side in sides
    ]
    both, either, delays = 0, 0, []
    for side, found in zip(sides, heard, strict=True):
        ends = [*(said for said, _ in found.times("end")), np.inf]
        turns = zip((said for said, _ in found.times("start")), ends, strict=False)
        true, got = _within(side, [segment[:2] for segment in side.own]), _within(side, list(turns))
        both, either = both + (true & got).sum(), either + true.sum() + got.sum()
        for said, reported in found.times("start"):
            nearest = min((segment.start for segment in side.own), key=lambda start: abs(start - said))
            delays += [1000 * (reported - nearest)] if abs(nearest - said) < 0.6 else []
    yield Figure(f"{title}: F1 of the voice", 2 * both / either, "", 1, least=0.9)
    yield Figure("  start is reported after, median", float(np.median(delays)), "ms", 150)
    yield Figure(f"  within 150 ms, of {len(delays)}", 100 * float(np.mean(np.array(delays) <= 150)), "%")
    yield from _turn_figures(sides, heard)
    yield from _backchannel_figures(sides, heard)


def _within(side: calls.Side, spans: Sequence[tuple[float, float]]) -> np.ndarray:
    """For every 10 ms."""
    times = np.arange(0, len(side.sound) / calls.RATE, 0.01)
    return np.any([np.zeros(len(times), bool), *((start <= times) & (times < end) for start, end in spans)], axis=0)


def _turn_figures(sides: Sequence[calls.Side], heard: Sequence[Heard]) -> Iterator[Figure]:
    """A pause lies within a turn if the same side speaks next."""
    delays, pauses, cut = [], [], 0
    for side, found in zip(sides, heard, strict=True):
        for segment, following in pairwise([*side.own, calls.Segment(np.inf, np.inf, "")]):
            reports = [at for _, at in found.times("end") if segment.end < at < following.start + 0.15]
            if following.start == np.inf or any(segment.end - 0.5 < o.start < following.start for o in side.others):
                delays += [reports[0] - segment.end] if reports else []
            elif following.start - segment.end >= _PAUSE:
                pauses.append(following.start - segment.end)
                cut += bool(reports)
    delay = float(np.median(delays))
    yield Figure("  the end of a turn is reported after, median", 1000 * delay, "ms")
    yield Figure(f"  pauses within a turn that are taken for its end, of {len(pauses)}", cut, "")
    yield Figure("  by a timer of the same delay on the transcript's times", sum(pause > delay for pause in pauses), "")


def _backchannel_figures(sides: Sequence[calls.Side], heard: Sequence[Heard]) -> Iterator[Figure]:
    """Chance is for a nod at any time from the start of a segment to a little after its end."""
    near, chance = [], []
    for side, found in zip(sides, heard, strict=True):
        at_pause = _within(side, [(segment.end - _NEAR, segment.end + _NEAR) for segment in side.own])
        near += [at_pause[min(round(100 * nod), len(at_pause) - 1)] for nod in found.nods]
        chance += list(at_pause[_within(side, [(segment.start, segment.end + _NEAR) for segment in side.own])])
    minutes = sum(segment.end - segment.start for side in sides for segment in side.own) / 60
    apart = min(later - earlier for found in heard for earlier, later in pairwise(found.nods))
    yield Figure("  nods in a minute of speech", len(near) / minutes, "", 12, least=4)
    yield Figure("  least time between two", apart, "s", np.inf, least=1.4)
    yield Figure(
        "  within 0.5 s of the start of a pause",
        100 * float(np.mean(near)),
        "%",
        100,
        round(100 * float(np.mean(chance)), 1),
    )


def voices_of_calls(corpus: Path) -> tuple[list[Floats], list[Floats]]:
    """Every short answer, and every third sentence."""
    segments = [(side, segment) for side in calls.sides(corpus) for segment in side.own if "[" not in segment.text]
    short = [each for each in segments if each[1].text in _SHORT_WORDS]
    long = [each for each in segments if len(each[1].text.split()) >= 4][::3]
    return tuple(
        [soxr.resample(side.cut(part), calls.RATE, SAMPLE_RATE) for side, part in kind] for kind in (short, long)
    )


def barge_in_figures(
    title: str, short: Sequence[Floats], long: Sequence[Floats], echo: float = 0.0
) -> Iterator[Figure]:
    random, delays, right, lost = np.random.default_rng(0), [], {"backchannel": 0, "interruption": 0}, 0
    trials = [*(("backchannel", each) for each in short), *(("interruption", each) for each in long)]
    for (kind, voice), text in zip(trials, cycle(SPEECHES)):
        r, onset = plain_world(), round(random.uniform(0.6, 2.5), 2)
        r.say(text)
        ticks = listen(r, np.concatenate([silence(onset), voice, silence(1)]), echo=echo)
        ticks += r.run()
        messages = [message.to_dict() for tick in ticks for message in tick.feedback]
        told = {activity for activity, _, _ in Heard.of(ticks).activities} - {"start", "end"}
        is_cut = any(message["type"] == "speechCut" for message in messages)
        right[kind] += is_cut if kind == "interruption" else told == {kind} and not is_cut
        lost += not is_cut and [m["word"] for m in messages if m["type"] == "wordProgress"] != text.split()
        delays.append(1000 * silent_after(ticks, onset))
    yield Figure(f"talked over by {title}: silent after, median", float(np.median(delays)), "ms", 400)
    yield Figure(
        f"  acknowledgements told rightly, of {len(short)}", 100 * right["backchannel"] / len(short), "%", 100, 80
    )
    yield Figure(f"  sentences that stop it, of {len(long)}", 100 * right["interruption"] / len(long), "%", 100, 80)
    yield Figure("  speeches that go on and lose a word", lost, "", 0)


def silent_after(ticks: Sequence[Tick], onset: float) -> float:
    """From `onset` to the first silence of a quarter of a second [s]."""
    sound = np.concatenate([tick.frames["default"].audio for tick in ticks])[round(onset * SAMPLE_RATE) :]
    sounding = np.concatenate([[0], np.flatnonzero(sound), [len(sound) + SAMPLE_RATE]])
    return float(sounding[np.argmax(np.diff(sounding) > SAMPLE_RATE // 4)] / SAMPLE_RATE)


def echo_failures(voice: str) -> int:
    """Its sound comes back 15 dB down and 120 ms late. Each sentence has a new world, which has learned nothing."""
    failures, random = 0, np.random.default_rng(0)
    for text in [*SPEECHES, *OBJECTIONS[:16]]:
        r = plain_world()
        r.add_character("default", voice=voice)
        seconds = r.say(text).prediction.global_end + 1
        ticks = listen(r, random.normal(0, 0.001, round(seconds * SAMPLE_RATE)), echo=10 ** (-15 / 20))
        failures += bool(Heard.of(ticks).activities)
    return failures


def _costs() -> Iterator[Figure]:
    """The CPU time of a world that hears, less that of one that does not. They take turns, as a host's speed varies."""
    talk = np.concatenate([part for text in SPEECHES * 3 for part in (spoken(text), silence(0.9))])
    text, alone = " ".join(SPEECHES * 3), plain_world()
    alone.say(text)
    own = np.concatenate([silence(0.12), *(tick.frames["default"].audio / 2**15 for tick in alone.run())])
    cases = [
        ("a quiet room", 0 * talk, ""),
        ("a person who never stops", talk, ""),
        ("while it speaks", 0 * own, text),
        ("while it speaks, with its echo", 0.18 * own, text),
    ]
    for rate in (16_000, 48_000):
        for name, sound, said in cases:
            clean = soxr.resample(sound, SAMPLE_RATE, rate)
            samples = (clean + np.random.default_rng(0).normal(0, 0.001, len(clean))).clip(-1, 1) * 32_767
            cost = np.median([_share_of_a_core(samples.astype("<i2").tobytes(), rate, said) for _ in range(3)])
            yield Figure(f"hearing at {rate // 1000} kHz, {name}: of a core", 100 * float(cost), "%", 1)


def _share_of_a_core(samples: bytes, rate: int, text: str) -> float:
    """With the default settings, and pieces of 20 ms."""
    hearing, deaf, size, extra = Realizer(), Realizer(), 2 * rate // FPS, 0.0
    for r in (hearing, deaf) if text else ():
        r.say(text)
    seconds = len(samples) // size // FPS
    for second in range(seconds):
        for r in (hearing, deaf):
            began = time.thread_time()
            for piece in range(second * FPS, (second + 1) * FPS):
                while r.time < (piece + 1) / FPS:
                    r.step()
                if r is hearing:
                    r.hear(samples[piece * size : (piece + 1) * size], rate)
            extra += (time.thread_time() - began) * (1 if r is hearing else -1)
    return extra / seconds
