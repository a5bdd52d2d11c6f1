"""An anticipator of the end of a person's turn."""

from collections.abc import Mapping
from typing import Any

from realizer.base.errors import RealizerError

_VOICE = {True: True, False: False, "on": True, "off": False}


class TurnEnd:
    """Predicts one point, `end`: when the person stopped speaking. It observes `{"voice": true}` and `false`.

    A silence may be only a breath, so at first the end is put `patience` [s] after the voice stopped. It
    comes forward as the silence grows, and is withdrawn when the voice goes on.
    """

    def __init__(self, patience: float = 0.15) -> None:
        if not 0 <= patience <= 10:
            raise RealizerError("patience must lie from 0 to 10 s")
        self._patience = patience
        self._silent_since: float | None = None

    def predict(self, now: float) -> Mapping[str, float | None]:
        if self._silent_since is None:
            return {"end": None}
        return {"end": self._silent_since + max(0.0, self._patience - max(0.0, now - self._silent_since))}

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        voice = event.get("voice")
        if not isinstance(voice, bool | str) or voice not in _VOICE:
            raise RealizerError('a turn-end predictor observes {"voice": true} and {"voice": false}')
        if _VOICE[voice]:
            self._silent_since = None
        elif self._silent_since is None:
            self._silent_since = time
