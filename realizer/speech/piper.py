"""Piper's neural voices. A model lies in a folder of the user's, or is downloaded once from the hub."""

import json
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.files import read_file
from realizer.speech.ipa import VOWELS, letters
from realizer.speech.sound import as_samples
from realizer.speech.timed_speech import Phoneme
from realizer.speech.voice import Abilities, Passage, Recording, VoiceSpec, joined, speak_by_rate

REPOSITORY = "rhasspy/piper-voices"
USUAL_MODEL = "en_US-ljspeech-medium"
MODEL_NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(x_low|low|medium|high)")

_PEAK = 0.8
"""As loud as espeak-ng, with room for emphasis."""
_LEADING = "_ ˈˌ"
_PAUSES = "^$.,:;!?—…"


def is_installed() -> bool:
    """Whether the `neural` extra is installed."""
    return all(find_spec(module) for module in ("piper", "onnx", "huggingface_hub"))


def downloaded() -> dict[str, Path]:
    """The repository's models that are on this machine, by name."""
    if not is_installed():
        return {}
    from huggingface_hub.constants import HF_HUB_CACHE

    files = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}").glob("snapshots/*/*/*/*/*/*.onnx")
    return {file.stem: file for file in sorted(files) if file.exists() and Path(f"{file}.json").exists()}


def find_model(name: str, folder: Path | None, *, trusted: bool) -> Path:
    """The `.onnx` file that `name` means. Only a `trusted` name may be a path from `folder`, or cause a download."""
    if not is_installed():
        raise RealizerError("Piper's voices need the neural extra: pip install 'bml-realizer[neural]'")
    if name in (models := downloaded()):
        return models[name]
    if not trusted:
        raise RealizerError(f"the Piper model '{name[:80]}' is not here; name it in realizer.toml, or with --voice")
    path = ((folder or Path()) / Path(name).expanduser()).absolute()
    if path.is_file():
        return path
    if path.is_dir():
        files = sorted(path.glob("*.onnx"))
        if len(files) != 1:
            raise RealizerError(f"{path} has {len(files)} .onnx files; name a folder that has one, or the file itself")
        return files[0]
    if parts := MODEL_NAME.fullmatch(name):
        return _download(f"{parts[1]}/{parts[1]}_{parts[2]}/{parts[3]}/{parts[4]}/{name}.onnx")
    raise RealizerError(f"'{name}' is no file, no folder, and no name of a Piper model such as {USUAL_MODEL}")


def language_of(model: Path) -> str:
    """The language tag in the settings that lie beside the model."""
    file = Path(f"{model}.json")
    try:
        settings = json.loads(read_file(file))
        return str(settings.get("language", {}).get("code") or settings["espeak"]["voice"]).replace("_", "-")
    except (ValueError, KeyError, AttributeError, TypeError):
        raise RealizerError("these are not the settings of a Piper model", file=str(file)) from None


def _download(file: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(REPOSITORY, f"{file}.json")
        return Path(hf_hub_download(REPOSITORY, file))
    except Exception as error:
        cause = f"{type(error).__name__}; check the name and the connection"
        raise RealizerError(f"cannot download {Path(file).stem} from the repository {REPOSITORY} ({cause})") from error


class PiperVoice:
    """A `Voice` that is the Piper model in one `.onnx` file."""

    def __init__(self, spec: VoiceSpec) -> None:
        import onnxruntime
        import piper

        onnxruntime.set_seed(1)
        try:
            self._model = piper.PiperVoice.load(spec.model, include_alignments=True)
        except Exception as error:
            raise RealizerError(f"cannot load the Piper model {spec.model}: {str(error)[:200]}") from None
        config = self._model.config
        speaker = json.loads(spec.options).get("speaker")
        self._speaker = config.speaker_id_map.get(speaker, speaker)
        if speaker is not None and self._speaker not in range(config.num_speakers):
            raise RealizerError(unknown("speaker", str(speaker), config.speaker_id_map))
        self._symbols = {ids[0]: symbol for symbol, ids in config.phoneme_id_map.items()}
        self.abilities = Abilities({"rate": (0.25, 4.0)}, can_pronounce=self._can_pronounce)

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say the passages, in a new call of the engine wherever the rate changes."""
        return speak_by_rate([passage.marked_up(self._as_trained) for passage in passages], self._say)

    def _as_trained(self, ipa: str) -> str:
        """A model has only heard espeak-ng's way of writing its language."""
        if self._model.config.espeak_voice.startswith("en"):
            ipa = ipa.replace("r", "ɹ").replace("ɝ", "ɜː")
        return ipa if "ˈ" in ipa else re.sub(f"(?=[{''.join(VOWELS)}])", "ˈ", ipa, count=1)

    def _can_pronounce(self, ipa: str) -> bool:
        config, symbols = self._model.config, set(self._as_trained(ipa))
        return config.phoneme_type == "espeak" and symbols <= config.phoneme_id_map.keys() - set(_PAUSES)

    def _say(self, text: str, rate: float) -> Recording:
        from piper import SynthesisConfig

        config = self._model.config
        settings = SynthesisConfig(self._speaker, length_scale=config.length_scale / rate, volume=_PEAK)
        sentences = self._model.synthesize(text, settings, include_alignments=True)
        recordings = [
            Recording(as_samples(each.audio_float_array), each.sample_rate, self._phonemes(each)) for each in sentences
        ]
        return joined(recordings or [Recording(np.zeros(0, np.int16), config.sample_rate, ())])

    def _phonemes(self, sentence: Any) -> tuple[Phoneme, ...] | None:
        """A sound begins in the padding, space or sign of stress before it. None if the model has no IPA."""
        if sentence.phoneme_id_samples is None or self._model.config.phoneme_type != "espeak":
            return None
        phonemes: list[Phoneme] = []
        ends = (np.cumsum(sentence.phoneme_id_samples) / sentence.sample_rate).tolist()
        start, pausing = 0.0, True
        for number, end in zip(sentence.phoneme_ids, ends, strict=True):
            symbol = self._symbols.get(number, "_")
            if symbol in _LEADING and not (pausing and symbol == " "):
                continue
            if letters(symbol):
                phonemes.append(Phoneme(symbol, start, end))
                pausing = False
            elif not (pausing := pausing or symbol in _PAUSES):
                phonemes[-1] = Phoneme(phonemes[-1].symbol, phonemes[-1].start, end)
            start = end
        return tuple(phonemes)
