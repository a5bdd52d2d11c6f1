"""The settings that a command runs with."""

import shlex
import sys
from pathlib import Path

from realizer.base.limits import Limits, use_limits
from realizer.engine.config import Config, chosen_voices, read_config
from realizer.speech import piper
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.voice_registry import BUILT_IN_VOICE

_USUAL_FILE = Path("realizer.toml")


def settings(file: Path | None, **options: object) -> Config:
    """The settings in `file`, or in a `realizer.toml` here, with the options that were given laid over them."""
    config = read_config(file or _USUAL_FILE) if file or _USUAL_FILE.is_file() else Config()
    use_limits(Limits(**config.limits))
    config = config.model_copy(update={name: value for name, value in options.items() if value is not None})
    if config.ray not in (None, "local") and config.voice not in chosen_voices(config):
        return config.model_copy(update={"voice": BUILT_IN_VOICE})  # The other machines may not have Piper.
    return config


def checked_settings(file: Path | None, **options: object) -> Config:
    """The `settings` of a command that speaks, once their voices are known to work."""
    config = settings(file, **options)
    check_voices(config)
    return config


def check_voices(config: Config) -> None:
    """Raise for a voice that cannot speak, or every speech would be dropped with a warning later."""
    for voice in chosen_voices(config):
        if voice != BUILT_IN_VOICE:
            shared_synthesizer().prepare(config.voice_registry().find(voice)).result()


def voice_advice(config: Config) -> str | None:
    """How to get Piper, if espeak-ng speaks only for lack of that."""
    if config.voice != BUILT_IN_VOICE or chosen_voices(config):
        return None
    install = f"run `{shlex.quote(sys.executable)} -m pip install 'bml-realizer[neural]'`, and then "
    start = "start once with `--voice piper`, which downloads 64 MB"
    return f"For a natural voice, {'' if piper.is_installed() else install}{start}."
