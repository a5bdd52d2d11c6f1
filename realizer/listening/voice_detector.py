"""Whether there is a voice in a sound, by Silero's model."""

from functools import cache
from typing import Any

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.files import data_folder
from realizer.listening.windows import HOP, Floats
from realizer.speech.pitch import RATE

_ON, _OFF = 0.5, 0.35
"""The probabilities at which a voice comes and goes."""
_CONTEXT = 32
"""The model also takes this many samples from before the new ones."""
_RATE = np.array(RATE, np.int64)


class VoiceDetector:
    """For one microphone. It works at 8 kHz, which costs less than 16 and does better in noise."""

    def __init__(self) -> None:
        self._model, self._state, self._is_on = load_model(), np.zeros((2, 1, 128), np.float32), False

    def has_voice(self, window: Floats) -> bool:
        """In the last `HOP` samples of the next window."""
        inputs = {"input": window[None, -HOP - _CONTEXT :], "state": self._state, "sr": _RATE}
        probability, self._state = self._model.run(["output", "stateN"], inputs)
        self._is_on = probability.item() > (_OFF if self._is_on else _ON)
        return bool(self._is_on)


@cache
def load_model() -> Any:
    """It takes 0.1 s and 30 MB, so it is loaded only when someone is first heard."""
    import onnxruntime

    file = data_folder("models") / "silero_vad.onnx"
    if not file.is_file():
        raise RealizerError("the voice detector's model is missing; install the package again, or run `make install`")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
