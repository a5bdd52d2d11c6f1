"""The voices of the user's system, through pyttsx3.

Each speech gets a process of its own: in one that has spoken before, pyttsx3 now and then writes no sound.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from realizer.base.errors import RealizerError, unknown
from realizer.speech.sound import Sound, sounding_span
from realizer.speech.voice import SYSTEM, Abilities, Passage, Recording, VoiceSpec, speak_by_rate

_SCRIPT = Path(__file__).with_name("system_script.py")
_TIMEOUT = 120
"""Seconds. A worker's own time limit comes first."""


class SystemVoice:
    """A `Voice` of the system, by its id, name or language; or the system's usual one."""

    abilities = Abilities({"rate": (0.4, 2.25)})
    """Its usual rate is 200 words a minute, and espeak-ng, which it uses on Linux, does 80 to 450."""

    def __init__(self, spec: VoiceSpec) -> None:
        self._name = spec.model

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say the passages, in a new call of the engine wherever the rate changes."""
        return speak_by_rate(passages, self._say)

    def _say(self, text: str, rate: float) -> Recording:
        # Windows takes angle brackets for markup, and macOS double square ones for commands.
        text = text.replace("<", "< ").replace("[", "[ ")
        answer, data = _run({"voice": self._name, "text": text, "rate": rate})
        if "language" not in answer:
            choices = [f"{SYSTEM}:{name}" for name in answer["voices"]]
            raise RealizerError(unknown("voice", f"{SYSTEM}:{self._name}", choices))
        samples, samples_a_second = Sound.of("of pyttsx3", data).decode()
        _, last = sounding_span(samples, int(abs(samples).max()))
        return Recording(samples[:last], samples_a_second, language=answer["language"])


def system_voices() -> dict[str, str]:
    """What each of the system's voices is called, with its language."""
    voices: dict[str, str] = _run({})[0]["voices"]
    return voices


def _run(order: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
    with TemporaryDirectory() as folder:
        sound, answer = Path(folder, "speech.wav"), Path(folder, "answer.json")
        asked = json.dumps(order | {"sound": str(sound), "answer": str(answer)}).encode()
        done = subprocess.run([sys.executable, "-P", _SCRIPT], input=asked, capture_output=True, timeout=_TIMEOUT)
        if not answer.exists():
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {done.returncode}"
            raise RealizerError(f"pyttsx3 failed: {cause}")
        return json.loads(answer.read_bytes()), sound.read_bytes() if sound.exists() else b""
