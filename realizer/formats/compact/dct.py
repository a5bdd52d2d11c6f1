"""Blocks of 16 frames, each parameter as a cosine transform along time. For files, which can look ahead."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from realizer.body.quaternion import Array
from realizer.formats.compact.arithmetic import EVEN, NUMBER_CONTEXTS, Code, Contexts, code_number

BLOCK = 16

_SCALES = np.array([1.0, 0.75, 0.5, 0.25])
"""What a parameter's step may be multiplied by. With the last, no frame can be off by more than half a step."""
_HISTORIES = 3
_MOVES = 1
_FINER = _MOVES + 4 * _HISTORIES
_LAST = _FINER + _HISTORIES * len(_SCALES)
_DIFFERS = _LAST + 2 * BLOCK
_SIZE = _DIFFERS + 3 * BLOCK
_MASK = _SIZE + NUMBER_CONTEXTS * 12


class BlockCoder:
    """Encodes or decodes blocks of frames. Values are in steps, and relative to the frame before the block."""

    def __init__(self, groups: Sequence[int]) -> None:
        self._groups = list(pairwise(accumulate(groups, initial=0)))
        self.contexts = Contexts(_MASK + len(groups))
        self._last, self._histories = np.zeros(sum(groups)), [0] * sum(groups)

    def code(self, code: Code, values: Array | None = None) -> Array:
        """Write `values` (16, parameters), or read them. Returns them as they are decoded."""
        if values is None:
            scales, terms = [0] * len(self._last), [[0] * BLOCK for _ in self._last]
        else:
            scales, terms = _quantized(values - self._last)
        for group, (first, last) in enumerate(self._groups):
            masked, recent = code((_MASK + group, any(map(any, terms[first:last])))), 0
            for place in range(first, last):
                history = self._histories[place]
                context = _MOVES + 4 * history + (recent & 3 > 0) + 2 * (recent >> 2 & 1)
                if moves := masked and code((context, any(terms[place]))):
                    scales[place] = _code_scale(code, history, scales[place])
                    _code_terms(code, terms[place])
                self._histories[place], recent = 2 if moves else min(history, 1), (recent << 1 | moves) & 7
        decoded: Array = self._last + (np.array(terms) * _SCALES[scales, None] @ _basis()).T
        self._last = decoded[-1]
        return decoded


@cache
def _basis() -> Array:
    """(terms, frames): the orthonormal DCT-II."""
    from scipy.fft import dct

    return np.asarray(dct(np.eye(BLOCK), norm="ortho", axis=0))


def _quantized(changes: Array) -> tuple[list[int], list[list[int]]]:
    """For each parameter the coarsest scale, and then the fewest terms, that keep every frame within half a step."""
    levels = np.rint(changes.T @ _basis().T / _SCALES[:, None, None])
    sums = np.cumsum((levels * _SCALES[:, None, None])[..., None] * _basis(), axis=2)
    fits = np.abs(sums - changes.T[:, None]).max(axis=-1) <= 0.5
    fits[-1, :, -1] = True
    counts = np.where(np.abs(changes).max(axis=0) <= 0.5, 0, fits.argmax(axis=-1) + 1)
    levels *= np.arange(BLOCK) < counts[..., None]
    costs = np.where(fits.any(axis=-1), counts + 2 * np.log2(1 + np.abs(levels)).sum(axis=-1), np.inf)
    scales = costs.argmin(axis=0)
    return scales.tolist(), levels[scales, np.arange(len(scales))].astype(np.int64).tolist()


def _code_scale(code: Code, history: int, scale: int) -> int:
    coded = 0
    while coded < len(_SCALES) - 1 and code((_FINER + history * len(_SCALES) + coded, scale > coded)):
        coded += 1
    return coded


def _code_terms(code: Code, terms: list[int]) -> None:
    before = 0
    for place, term in enumerate(terms):
        if code((_DIFFERS + 3 * place + min(before, 2), term != 0)):
            negative = code((EVEN, term < 0))
            before = code_number(
                code, _SIZE + NUMBER_CONTEXTS * (6 * (place > 0) + min(before.bit_length(), 5)), abs(term)
            )
            terms[place] = -before if negative else before
            if code((_LAST + 2 * place + (before > 1), not any(terms[place + 1 :]))):
                return
        else:
            before = 0
