"""An array that grows at its end and forgets its beginning."""

from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

_Value = TypeVar("_Value", bound=np.generic)


class SlidingArray(Generic[_Value]):
    """Indices never change. What has been forgotten, or has yet to come, reads as zeros."""

    def __init__(self, kind: type[_Value], *row: int, start: int = 0) -> None:
        self.start = self.end = start
        self._array: NDArray[_Value] = np.zeros((0, *row), kind)
        self._zero = start
        """The index of the array's first row."""

    def __getitem__(self, span: slice) -> NDArray[_Value]:
        """A copy."""
        values = np.zeros((max(span.stop - span.start, 0), *self._array.shape[1:]), self._array.dtype)
        first, last = max(span.start, self.start), min(span.stop, self.end)
        if first < last:
            values[first - span.start : last - span.start] = self._array[first - self._zero : last - self._zero]
        return values

    def write(self, first: int, values: NDArray[Any]) -> None:
        """From this index on, which must not have been forgotten."""
        end = max(self.end, first + len(values))
        if end > self._zero + len(self._array):
            self._array, self._zero = self[self.start : end + (end - self.start) // 4], self.start
        self._array[first - self._zero : first - self._zero + len(values)] = values
        self.end = end

    def append(self, values: NDArray[Any]) -> None:
        self.write(self.end, values)

    def forget(self, before: int) -> None:
        self.start = min(max(self.start, before), self.end)
