"""What one call of `drive` brings, and its checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.body import quaternion as quat
from realizer.body.face import SHAPE_INDEX
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.joints import index_of
from realizer.body.quaternion import Array
from realizer.live.effectors import HEAD, MOVED
from realizer.scene.targets import metres

HOLD = 0.5
"""For how long input holds when no more comes, unless it says otherwise [s]."""
_EFFECTORS = {"head": HEAD} | {name: name for name in MOVED}
_RATES = 8_000, 192_000


@dataclass(frozen=True, slots=True)
class LiveInput:
    """The arguments of `Realizer.drive`, as a caller gave them. Each method gives one part, checked."""

    joints: Mapping[str, Sequence[float] | Array] | None = None
    face: Mapping[str, float] | None = None
    effectors: Mapping[str, Sequence[float] | Array] | None = None
    audio: bytes | ArrayLike | None = None
    sample_rate: int = SAMPLE_RATE
    audible: bool = True
    anticipator: str | None = None
    speed: float | None = None
    turn: float | None = None
    hold: float = HOLD

    def rotations(self) -> dict[int, Array]:
        given = _mapping(self.joints, "joints")
        turns = {index_of(name): _numbers(turn) for name, turn in given.items()}
        for name, turn in zip(given, turns.values(), strict=True):
            if turn.shape != (4,) or not 1e-6 < np.abs(turn).max() < 1e6:
                raise RealizerError(f"the rotation of {name} must be a quaternion: four numbers x, y, z, w, not all 0")
        return dict(zip(turns, quat.normalize(np.array([*turns.values()]).reshape(-1, 4)), strict=True))

    def weights(self) -> dict[int, float]:
        weights = {}
        for name, weight in _mapping(self.face, "face").items():
            if name not in SHAPE_INDEX:
                raise RealizerError(unknown("face shape", name, SHAPE_INDEX))
            weights[SHAPE_INDEX[name]] = min(max(_number(weight, f"the weight of {name}"), 0.0), 1.0)
        return weights

    def places(self) -> dict[str, Array]:
        places = {}
        for name, place in _mapping(self.effectors, "effectors").items():
            if name not in _EFFECTORS:
                raise RealizerError(unknown("effector", name, _EFFECTORS))
            places[_EFFECTORS[name]] = metres(place, f"position of {name}")
        return places

    def samples(self) -> Samples:
        if not isinstance(self.sample_rate, int) or not _RATES[0] <= self.sample_rate <= _RATES[1]:
            raise RealizerError(f"the sample rate must be a whole number from {_RATES[0]} to {_RATES[1]}")
        if self.audio is None:
            return np.zeros(0, np.int16)
        if isinstance(self.audio, bytes | bytearray):
            if len(self.audio) % 2 or self.audio[:4] == b"RIFF":
                raise RealizerError("live audio as bytes is bare samples of 16 bits, little-endian, and not a file")
            return np.frombuffer(self.audio, "<i2").astype(np.int16)
        values = _numbers(self.audio)
        if values.ndim not in (1, 2) or values.shape[1:] not in ((), (1,)) or not np.isfinite(values).all():
            raise RealizerError("live audio is one channel of samples: integers of 16 bits, or floats from -1 to 1")
        scale = 2**15 if np.asarray(self.audio).dtype.kind == "f" else 1
        return (values.ravel() * scale).clip(-(2**15), 2**15 - 1).astype(np.int16)

    def pace(self) -> tuple[float, float] | None:
        if self.speed is None and self.turn is None:
            return None
        return _number(self.speed or 0, "speed"), _number(self.turn or 0, "turn")

    def seconds(self) -> float:
        if not 0 <= _number(self.hold, "hold") <= limits().seconds:
            raise RealizerError(f"hold must lie from 0 to {limits().seconds:g} s")
        return self.hold


def _mapping(given: Mapping[str, Any] | None, what: str) -> Mapping[str, Any]:
    if given is not None and not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
        raise RealizerError(f"{what} is a mapping from names to values")
    return given or {}


def _numbers(values: Any) -> Array:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.array(np.nan)


def _number(value: object, what: str) -> float:
    number = _numbers(value)
    if number.ndim or not np.isfinite(number) or isinstance(value, str):
        raise RealizerError(f"{what} must be a finite number")
    return float(number)


@dataclass(frozen=True)
class RootInput:
    """Where a VMC tracker puts the whole body [m]. Any part may be missing."""

    position: Array | None = None
    rotation: Array | None = None
    """With `position`, it moves the floor under the body, and the body with it."""
    hips: Array | None = None
    """The position of `HumanoidRoot` on that floor."""
