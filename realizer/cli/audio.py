"""The audio files beside a block."""

import os
from pathlib import Path

from realizer.base.xml import read_file
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError
from realizer.engine.assets import Assets
from realizer.engine.speeches import audio_names
from realizer.speech.sound import Sound, is_sound


def audio_beside(name: str, bml: bytes) -> dict[str, bytes]:
    """The audio files that a block names, as far as they really lie in the folder of its file or below that."""
    try:
        wanted = audio_names(parse_block(bml)[0])
    except BmlError:
        return {}
    folder = (Path() if name == "-" else Path(name).parent).resolve()
    paths = {audio: Path(os.path.realpath(folder / audio)) for audio in wanted}
    below = {audio: path for audio, path in paths.items() if folder in path.parents}
    files = {audio: read_file(path) for audio, path in below.items() if os.path.isfile(path)}  # noqa: PTH113
    return {audio: data for audio, data in files.items() if is_sound(audio, data)}


def lend_audio(assets: Assets, name: str, bml: bytes) -> None:
    """Make those files assets. They are taken on trust, so that a bad one costs its behavior and no more."""
    for audio in list(assets.sounds):
        assets.remove(audio)
    for audio, data in audio_beside(name, bml).items():
        assets.keep(audio, Sound.of(audio, data), len(data))
