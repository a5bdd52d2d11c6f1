"""Hold a spoken conversation. The character listens, nods and answers, and breaks off if you talk over it.

    export OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_MODEL=llama3.2
    export RECOGNIZER_URL=http://localhost:8080/v1 RECOGNIZER_MODEL=openai/whisper-base
    arecord -q -f S16_LE -r 16000 | python examples/conversation.py
    python examples/conversation.py < question.wav

Standard input is WAV. Any OpenAI-compatible endpoints will do. If they need keys, set OPENAI_API_KEY and
RECOGNIZER_API_KEY. Without RECOGNIZER_URL, the chat endpoint is the recognizer too.
"""

import io
import json
import os
import sys
import wave
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import BinaryIO

import av
import httpx
from chat import Answer, Coming, History, in_background, new_history, post
from playing import World, play

from realizer import Tick

RATE, PIECE = 16_000, 512
MARGIN = 0.3
"""The recognizer also gets this much sound around a turn, whose edges may be soft [s]."""
NEAR = 2.5
"""And all that lies between two turns this near: the start of an answer may have covered a voice that went on [s]."""
KEPT_PIECES = 10_000
"""Five minutes."""


def recognizer() -> tuple[str, str | None]:
    """Its address and its key. That of the chat endpoint goes to no other."""
    if url := os.environ.get("RECOGNIZER_URL"):
        return url.rstrip("/"), os.environ.get("RECOGNIZER_API_KEY")
    return os.environ["OPENAI_BASE_URL"].rstrip("/"), os.environ.get("OPENAI_API_KEY")


def transcribe(samples: bytes) -> str:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        wav.writeframes(samples)
    base, key = recognizer()
    url, model = f"{base}/audio/transcriptions", os.environ.get("RECOGNIZER_MODEL", "whisper-1")
    try:
        answer = "".join(post(url, key, data={"model": model}, files={"file": ("turn.wav", file, "audio/wav")}))
        return str(json.loads(answer)["text"]).strip()
    except httpx.HTTPError as error:
        sys.exit(f"{url}: {error}")
    except (ValueError, LookupError, TypeError):
        sys.exit(f"{url}: its answer is no transcription")


class Conversation:
    """Takes turns with the person whose sound it is given."""

    def __init__(self, r: World) -> None:
        self.history = new_history(r)
        self._r, self._recognizer = r, ThreadPoolExecutor(1)
        self._sound: deque[tuple[float, bytes]] = deque(maxlen=KEPT_PIECES)
        """With its times, since the last turn."""
        self._in_turn = False
        self._transcripts: deque[Future[str]] = deque()
        self._owes_answer = False
        self._answer: Answer | None = None

    @property
    def is_busy(self) -> bool:
        """Whether anything that it has heard may still need an answer."""
        is_fresh = self._sound and self._r.time < self._sound[-1][0] + 0.5
        return bool(is_fresh or self._in_turn or self._transcripts or self._owes_answer)

    def hear(self, samples: bytes) -> None:
        self._r.hear(samples, RATE)
        self._sound.append((self._r.time, samples))

    def follow(self, tick: Tick) -> None:
        if self._answer:
            self._answer.follow(tick)
            if self._answer.is_over:
                self._remember("assistant", self._answer.text.strip())
                self._answer, self._owes_answer = None, False
        for message in tick.feedback:
            if message.type == "userActivity" and message.id == "user":
                self._note(message.activity, message.global_time)
        if self._answer:
            return
        while self._transcripts and self._transcripts[0].done():
            if text := self._transcripts.popleft().result():
                self._remember("user", text)
                self._owes_answer = True
        if self._owes_answer and not (self._in_turn or self._transcripts):
            self._answer = Answer(self._r, self.history)

    def _note(self, activity: str, time: float) -> None:
        if activity == "start":
            self._in_turn = True
            if self._sound and self._sound[0][0] < time - NEAR:
                self._take_sound(time - MARGIN)
            if self._answer and self._answer.words_heard < 2:  # The person had only paused, and gets one answer to all.
                self._answer.break_off()
                self._answer = None
        elif activity == "backchannel" and self._answer:
            self._in_turn = False
        elif activity == "end" and self._in_turn:
            self._in_turn = False
            self._transcripts.append(self._recognizer.submit(transcribe, self._take_sound(time + MARGIN)))

    def _take_sound(self, until: float) -> bytes:
        return b"".join(self._sound.popleft()[1] for _ in range(sum(at <= until for at, _ in self._sound)))

    def _remember(self, role: str, text: str) -> None:
        if not text:
            return
        print(f"{role}: {text}", flush=True)
        if self.history[-1]["role"] == role:  # Many models insist that the roles alternate.
            text = f"{self.history.pop()['content']} {text}"
        self.history.append({"role": role, "content": text})


def converse(r: World, sound: Coming[bytes], speed: float = 1.0) -> History:
    """Takes the sound no faster than in real time, times `speed`. Returns when all of it has been answered."""
    conversation, due = Conversation(r), r.time
    while not sound or sound[0] is not None or conversation.is_busy:
        samples = b""
        while sound and sound[0] is not None and due < r.time and len(samples) < 2 * RATE:
            samples += sound.popleft()
            due += PIECE / RATE / speed
        if samples:
            conversation.hear(samples)
        conversation.follow(r.step())
    return conversation.history


def read_wav(file: BinaryIO) -> Coming[bytes]:
    """Pieces of 16-bit mono at `RATE`, each as soon as it has come."""
    at_once = {"probesize": "32", "analyzeduration": "1", "max_size": "1024"}
    try:
        frames = av.open(file, "r", "wav", container_options=at_once, metadata_errors="ignore").decode(audio=0)
    except av.FFmpegError:
        sys.exit("standard input is not WAV")
    return in_background(resampled(frames))


def resampled(frames: Iterable[av.AudioFrame]) -> Iterator[bytes]:
    resampler = av.AudioResampler("s16", "mono", RATE, frame_size=PIECE)
    try:
        for frame in chain(frames, [None]):
            yield from (piece.to_ndarray().tobytes() for piece in resampler.resample(frame))
    except av.FFmpegError:
        print("standard input is cut short or damaged", file=sys.stderr)


def check_endpoint(url: str, setting: str) -> None:
    """Fails now, and not after the person has spoken. Any status will do."""
    try:
        httpx.get(f"{url.rstrip('/')}/models", trust_env=url.startswith("https"))
    except httpx.ReadTimeout:
        pass
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        sys.exit(f"no server answers at {url} ({error}); start one, or change {setting}")


def main(r: World) -> None:
    check_endpoint(os.environ["OPENAI_BASE_URL"], "OPENAI_BASE_URL")
    check_endpoint(recognizer()[0], "RECOGNIZER_URL")
    file = io.FileIO(sys.stdin.fileno(), closefd=False)
    speed = 1.0 if file.seekable() else 1.2  # A microphone has filled its pipe meanwhile, and must be caught up with.
    with suppress(KeyboardInterrupt):
        converse(r, read_wav(file), speed)


if __name__ == "__main__":
    if "OPENAI_BASE_URL" not in os.environ or sys.stdin.isatty():
        sys.exit(__doc__)
    sys.stdout.reconfigure(errors="backslashreplace")  # A model's emoji may not be in the console's encoding.
    play(main, quietly=True)
