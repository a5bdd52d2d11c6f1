"""How well the voices do: pyttsx3's reliability, Piper's speed, and finding words and lips in Piper's audio."""

import io
import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from statistics import median

import numpy as np
import soundfile

from benchmarks.figure import Figure, milliseconds
from realizer import Realizer
from realizer.body.face import SHAPES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.lexicon.lexicon import shipped_lexicon
from realizer.speech.lips import LIP_RATE
from realizer.speech.messages import AlignFile
from realizer.speech.sound import Sound
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.system import SystemVoice
from realizer.speech.timed_speech import TimedSpeech
from realizer.speech.voice import Passage
from realizer.speech.voice_registry import VoiceRegistry

# None of these was used in choosing the constants of the alignment or of the lips.
SENTENCES = (
    "The ferry leaves at 7:45, so we should be at the harbour early.",
    "Mrs. Okafor teaches chemistry to 120 students every spring.",
    "Would you rather have soup or a warm sandwich?",
    "I lost my keys again. They were in the pocket of my other coat.",
    "A narrow path climbs through the forest to a ruined tower.",
    "Press the red button twice, then wait for the light to turn green.",
    "Nobody expected the little bakery to become so popular.",
    "It costs about $18, but children under 6 get in for free.",
    "What a beautiful morning! Shall we eat outside?",
    "After the storm, the whole valley smelled of wet grass and pine.",
)
_LONG = 300
"""Seconds."""


def measure() -> Iterator[Figure]:
    yield Figure("pyttsx3: bad utterances of 50", sum(not _is_good(number) for number in range(50)), "", 0)
    yield Figure("  lengths that one sentence has, in 500 times", _lengths(500), "", 1)
    registry, said, times = VoiceRegistry(), [], []
    registry.admit("piper")
    voice = registry.find("piper")
    shared_synthesizer().request("Ready.", voice).result()
    for text in SENTENCES:
        times.append(milliseconds(lambda t=text: said.append(shared_synthesizer().request(t, voice).result())))
    yield Figure(f"Piper: a sentence of {median(each.duration for each in said):.1f} s", median(times), "ms")
    for name, silence in (("", 0), (", a second of silence at each end", 1)):
        errors = np.concatenate([word_errors(each, silence) for each in said])
        yield Figure(f"align it from its text{name}", float(np.median(errors)), "ms", 30)
        yield Figure("  90th percentile", float(np.percentile(errors, 90)), "ms")
    yield Figure("its jaw from sound alone: 1 - correlation", 1 - jaw_correlation(said), "", 0.4)
    yield from _long(said)


def word_errors(said: TimedSpeech, silence: int) -> list[float]:
    """How far [ms] each word is found from where its voice put it, with `silence` [s] around the sound."""
    found = _fitted(said.text, np.pad(said.samples, silence * SAMPLE_RATE))
    return [1000 * abs(a.start - silence - b.start) for a, b in zip(found.words, said.words, strict=True)]


def jaw_correlation(said: list[TimedSpeech]) -> float:
    """Of the jaw's opening from the sound alone with that from the true phonemes, while there is sound."""
    jaw, margin = shipped_lexicon().visemes[:, SHAPES.index("jawOpen")], LIP_RATE // 10
    true, heard = (
        np.concatenate([each.visemes[margin:-margin] @ jaw for each in utterances])
        for utterances in (said, [_fitted("", each.samples) for each in said])
    )
    return float(np.corrcoef(true, heard)[0, 1])


def _is_good(number: int) -> bool:
    """Every fifth is long. It is good if it has all its words, in order, and lasts about as long as espeak-ng's."""
    text = f"Number {number}. " + " ".join(SENTENCES if number % 5 == 0 else [SENTENCES[number % 10]])
    future = shared_synthesizer().request(text, "pyttsx3")
    if future.exception():
        return False
    said, expected = future.result(), shared_synthesizer().request(text, "en").result().duration * 175 / 200
    in_order = [word.text for word in said.words] == text.split() and np.diff([w.start for w in said.words]).min() > 0
    return bool(in_order and 0.8 < said.duration / expected < 1.25)


def _lengths(times: int) -> int:
    """Four at once, since a race between pyttsx3 and espeak-ng's thread shows only on a busy machine."""
    voice = SystemVoice(VoiceRegistry().find("pyttsx3"))
    with ThreadPoolExecutor(4) as pool:
        return len({len(each.samples) for each in pool.map(voice.speak, [[Passage("Hi there, you.")]] * times)})


def _long(said: list[TimedSpeech]) -> Iterator[Figure]:
    rng, row, starts = np.random.default_rng(0), [], [0.0]
    while starts[-1] < _LONG:
        row.append(said[rng.integers(len(said))])
        starts.append(starts[-1] + row[-1].duration + 0.5)
    data = _file(np.concatenate([np.pad(each.samples, (0, SAMPLE_RATE // 2)) for each in row]))
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        found, took, megabytes = apart.submit(_align, " ".join(each.text for each in row), data).result()
    true = [start + word.start for start, each in zip(starts, row, strict=False) for word in each.words]
    yield Figure("align five minutes of it", took / 1000, "s")
    yield Figure("  peak memory of the script and its worker together", megabytes, "MB", 500)
    yield Figure("  median error", 1000 * float(np.median(np.abs(np.subtract(found, true)))), "ms", 30)


def _align(text: str, data: bytes) -> tuple[list[float], float, float]:
    realizer = Realizer(fps=1, idle=False, physics=False)
    realizer.add_asset("long.wav", data)
    description = '<description priority="1" type="audio"><file ref="long.wav"/></description>'
    bml = f'<bml id="b"><speech id="s"><text>{text}</text>{description}</speech></bml>'
    took = milliseconds(lambda: realizer.perform(bml))
    told = [message.to_dict() for tick in realizer.run() for message in tick.feedback]
    shared_synthesizer().close()
    peak = sum(resource.getrusage(whose).ru_maxrss for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return (
        [each["time"] for each in told if "word" in each],
        took,
        peak * (1 if sys.platform == "darwin" else 1024) / 1e6,
    )


def _fitted(text: str, samples: Samples) -> TimedSpeech:
    utterance: TimedSpeech = (
        shared_synthesizer().submit(AlignFile(text, Sound.of("a", _file(samples)), (), "en-us")).result()
    )
    return utterance


def _file(samples: Samples) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, samples, SAMPLE_RATE, format="WAV")
    return file.getvalue()
