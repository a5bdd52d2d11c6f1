"""Piper's neural voices. Only the worker imports this."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.speech.ipa import letters
from realizer.speech.sound import as_samples
from realizer.speech.utterance import Phoneme
from realizer.speech.voice import Passage, Recording, VoiceSpec, joined, rate_by_rate

_PEAK = 0.8
"""As loud as espeak-ng, with room for emphasis."""
_LEADING = "_ ˈˌ"
_PAUSES = "^$.,:;!?—…"


class PiperVoice:
    """The model in one `.onnx` file."""

    styles = frozenset(["rate"])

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

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say them, with a new breath wherever the rate changes."""
        return rate_by_rate(passages, self._say)

    def _say(self, text: str, rate: float) -> Recording:
        from piper import SynthesisConfig

        config = self._model.config
        settings = SynthesisConfig(self._speaker, length_scale=config.length_scale / rate, volume=_PEAK)
        # Piper takes what stands between double brackets for phonemes.
        sentences = self._model.synthesize(text.replace("[", "[ "), settings, include_alignments=True)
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
