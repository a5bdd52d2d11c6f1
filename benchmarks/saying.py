"""Text that is streamed into `say` on `/ws`, and heard on `/frames` at a client on loopback."""

import json
import random
import re
import threading
import time
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from websockets.sync.client import ClientConnection

from benchmarks.figure import Figure
from benchmarks.reaction import await_message, is_audible, open_socket
from benchmarks.service import serving
from realizer import Realizer
from realizer.body.frame import SAMPLE_RATE
from realizer.say.clause import SENTENCE

PIPER = "piper:en_US-ljspeech-medium"
_TRIALS = 40
_TOKENS_A_SECOND = 20
_PATIENCE = 60
_OPENINGS = ("All right {}", "And then the {} came back", "I am sure that the {} is here", "Ask the {} about it")
_THINGS = ("baker", "driver", "nurse", "pilot", "teacher", "farmer", "lawyer", "painter", "sailor", "doctor", "judge")
_TEXT = (
    "Well, that depends on the weather. If it stays dry, we can walk along the river to the old mill; it takes about "
    "an hour. Dr. Lee opens the museum at 10 a.m. and a ticket costs 3.50 euros. Yes, really! Shall we go?"
)
_AUDIBLE = 300
_FRAME = 1 / 60


def measure() -> Iterator[Figure]:
    yield from _with_voice("espeak-ng", [], bound=40)
    if any(voice["name"] == PIPER for voice in Realizer().lexicon()["voices"]):
        yield from _with_voice("Piper", ["--voice", PIPER], bound=None)


def _with_voice(name: str, options: list[str], bound: float | None) -> Iterator[Figure]:
    with (
        serving(*options) as (url, _),
        open_socket(url, "/ws") as commands,
        open_socket(url, "/frames?format=pcm") as sound,
    ):
        sound.recv(_PATIENCE)  # The header.
        clauses = [opening.format(thing) for thing in _THINGS for opening in _OPENINGS]
        delays = [_first_sound(commands, sound, clause) for clause in clauses[: _TRIALS + 1]][1:]
        streamed, whole = (_silences(commands, sound, pieces) for pieces in (re.findall(".{1,4}", _TEXT), [_TEXT]))
    yield Figure(f"say, {name}: end of a new clause to its first sound, median", float(np.median(delays)), "ms", bound)
    yield Figure(f"  silence added by streaming {_TOKENS_A_SECOND} tokens a second", streamed[0] - whole[0], "ms", 20)
    yield Figure(f"  the longest silence; a sentence's pause is {1000 * SENTENCE:g} ms", streamed[1], "ms")


def _say(commands: ClientConnection, text: str, *, final: bool) -> None:
    commands.send(json.dumps({"op": "say", "id": "u", "text": text, "final": final}))


def _first_sound(commands: ClientConnection, sound: ClientConnection, clause: str) -> float:
    """No clause is in the cache, and its comma comes at any moment between two frames [ms]."""
    _say(commands, clause, final=False)
    if any(is_audible(sound) for _ in range(6)):
        raise RuntimeError("there was sound before the clause was complete")
    time.sleep(random.uniform(0, _FRAME))
    sent = time.perf_counter()
    _say(commands, ",", final=False)
    while not is_audible(sound) and time.perf_counter() < sent + _PATIENCE:
        pass
    delay = 1000 * (time.perf_counter() - sent)
    commands.send(json.dumps({"op": "interrupt"}))
    _say(commands, "", final=True)
    await_message(commands, id="u:end")
    _drain(sound, 0.1)
    return delay


def _silences(commands: ClientConnection, sound: ClientConnection, pieces: list[str]) -> tuple[float, float]:
    """From the first sound to the last, and the longest silence in that [ms]."""

    def send() -> None:
        for piece in pieces:
            _say(commands, piece, final=False)
            time.sleep(1 / _TOKENS_A_SECOND)
        _say(commands, "", final=True)

    threading.Thread(target=send).start()
    await_message(commands, id="u:end")
    loud = np.flatnonzero(np.abs(np.frombuffer(_drain(sound, 0.1), "<i2")) > _AUDIBLE) * 1000 / SAMPLE_RATE
    return float(loud[-1] - loud[0]), float(max(late - early for early, late in pairwise(loud)))


def _drain(sound: ClientConnection, seconds: float) -> bytes:
    """What has come, and what comes in that time."""
    until, messages = time.perf_counter() + seconds, []
    while True:
        began = time.perf_counter()
        messages.append(bytes(sound.recv(_PATIENCE, decode=False)))
        if (now := time.perf_counter()) > until and now - began > _FRAME / 4:
            return b"".join(messages)
