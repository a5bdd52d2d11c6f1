"""Has pyttsx3 say one text; see `system.py`. It imports nothing of ours, so that it starts quickly."""

import ctypes
import ctypes.util
import json
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any

_USUAL_RATE = 200
"""Words a minute, with each of pyttsx3's drivers. If asked, espeak-ng may not have set it yet."""


def main() -> None:
    """Do as standard input says. The answer lists the voices, and has the language if one has spoken."""
    order = json.load(sys.stdin)
    if sys.platform == "linux" and not ctypes.util.find_library("espeak-ng"):
        _load_bundled_espeak()
    import pyttsx3

    engine = pyttsx3.init()
    voices = engine.getProperty("voices")
    answer: dict[str, Any] = {"voices": {voice.name: _language(voice) for voice in voices}}
    if "text" in order and (voice := _choose(voices, order["voice"] or engine.getProperty("voice"))):
        finished = threading.Event()
        engine.connect("finished-utterance", lambda **_: finished.set())
        engine.connect("error", lambda **_: finished.set())
        engine.setProperty("voice", voice.id)
        engine.setProperty("rate", round(_USUAL_RATE * order["rate"]))
        engine.save_to_file(order["text"], order["sound"])
        if sys.platform == "linux":
            # `runAndWait` cancels what espeak-ng has yet to do, which now and then includes setting the rate.
            engine.startLoop()
        else:
            engine.runAndWait()
        finished.wait()  # `runAndWait` may return before the file is written.
        answer["language"] = _language(voice)
    Path(order["answer"]).write_text(json.dumps(answer))
    os._exit(0)  # espeak-ng's thread may hang or crash in an orderly exit.


def _load_bundled_espeak() -> None:
    """Once the wheel's library is loaded, pyttsx3 finds it by its name."""
    import espeakng_loader

    ctypes.CDLL(espeakng_loader.get_library_path())
    # It cuts a long path to its data short, so it gets a relative one.
    os.chdir(Path(espeakng_loader.get_data_path()).parent)
    os.environ["ESPEAK_DATA_PATH"] = "."


def _choose(voices: list[Any], wanted: str) -> Any:
    wanted = wanted.lower()
    named = [voice for voice in voices if wanted in (voice.id.lower(), voice.name.lower())]
    tagged = [voice for voice in voices if f"{_language(voice)}-".startswith(f"{wanted}-")]
    return next(iter(named or sorted(tagged, key=lambda voice: len(_language(voice)))), None)


def _language(voice: Any) -> str:
    tag = str(voice.languages[0]).lower().replace("_", "-") if voice.languages else ""
    return tag if re.fullmatch(r"[a-z]{2,3}(-\w+)*", tag) else ""


if __name__ == "__main__":
    main()
