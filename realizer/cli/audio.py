"""The audio files beside a block."""

import os
from pathlib import Path

from realizer.base.files import read_file
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError
from realizer.cli.sources import file_name
from realizer.engine.request import audio_names
from realizer.lexicon.assets import Assets
from realizer.speech.sound import Sound, is_sound


def audio_paths(name: str, bml: bytes) -> dict[str, Path]:
    """Where the audio files that a block names really lie, as far as they exist."""
    try:
        wanted = audio_names(parse_block(bml)[0])
    except BmlError:
        return {}
    paths = {audio: _folder(name) / file_name(audio) for audio in wanted}
    return {audio: path.resolve() for audio, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113


def audio_beside(name: str, bml: bytes) -> dict[str, bytes]:
    """The audio files that a block names, as far as they lie in the folder of its file or below that."""
    files = {audio: read_file(path) for audio, path in audio_paths(name, bml).items() if _folder(name) in path.parents}
    return {audio: data for audio, data in files.items() if is_sound(audio, data)}


def add_audio_assets(assets: Assets, name: str, bml: bytes) -> None:
    """Make the audio files beside a block assets. They are not checked, so a bad one costs only its behavior."""
    for audio in list(assets.sounds):
        assets.remove(audio)
    for audio, data in audio_beside(name, bml).items():
        assets.keep(audio, Sound.of(audio, data), len(data))


def _folder(name: str) -> Path:
    return (Path() if name == "-" else Path(name).parent).resolve()
