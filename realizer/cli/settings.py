"""The settings that a command runs with."""

from pathlib import Path

from realizer.engine.config import Config, read_config

_USUAL_FILE = Path("realizer.toml")


def settings(file: Path | None, **options: object) -> Config:
    """Those of `file`, or of a `realizer.toml` here; then the options that were given."""
    config = read_config(file or _USUAL_FILE) if file or _USUAL_FILE.is_file() else Config()
    return config.model_copy(update={name: value for name, value in options.items() if value is not None})
