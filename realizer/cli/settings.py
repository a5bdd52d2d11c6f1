"""The settings that a command runs with."""

from pathlib import Path

from realizer.base.limits import Limits, use_limits
from realizer.engine.config import Config, read_config
from realizer.speech.synthesizer import DEFAULT_VOICE, shared_synthesizer

_USUAL_FILE = Path("realizer.toml")


def settings(file: Path | None, **options: object) -> Config:
    """The settings in `file`, or in a `realizer.toml` here, with the options that were given laid over them."""
    config = read_config(file or _USUAL_FILE) if file or _USUAL_FILE.is_file() else Config()
    use_limits(Limits(**config.limits))
    return config.model_copy(update={name: value for name, value in options.items() if value is not None})


def checked_settings(file: Path | None, **options: object) -> Config:
    """The `settings` of a command that speaks, once their voices are known to work."""
    config = settings(file, **options)
    check_voices(config)
    return config


def check_voices(config: Config) -> None:
    """Raise for a voice that cannot speak, or every speech would be dropped with a warning later."""
    for voice in dict.fromkeys([config.voice, *(role.voice for role in config.characters.values())]):
        if voice is not None and voice != DEFAULT_VOICE:
            shared_synthesizer().prepare(config.voice_registry().find(voice)).result()
