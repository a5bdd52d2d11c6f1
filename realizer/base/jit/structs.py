"""Objects that compiled code can read. Each is laid out in memory once, as a C struct, when it is first needed.

A field of a `Struct` is one of these, and compiled code reads it as Python does:

- a `float`, `int`, `bool` or `complex`, or a tuple of one of those with a fixed length;
- another struct, which may be `None`: test that with `if`;
- a `Sequence` of floats or of structs;
- an array, by one of the aliases below. The struct points to it, so its contents may change.
"""

import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from types import UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray


class ArrayKind(NamedTuple):
    """What an annotation says of an array."""

    dtype: np.dtype[Any]
    dimensions: int

    def check(self, values: NDArray[Any]) -> NDArray[Any]:
        """Compiled code would read any other array as if it were of this kind."""
        if values.dtype != self.dtype or values.ndim != self.dimensions:
            raise TypeError(f"expected {self.dimensions} dimensions of {self.dtype}: {values.ndim} of {values.dtype}")
        return values


Array1 = Annotated[NDArray[np.float64], ArrayKind(np.dtype(np.float64), 1)]
Array2 = Annotated[NDArray[np.float64], ArrayKind(np.dtype(np.float64), 2)]
Array3 = Annotated[NDArray[np.float64], ArrayKind(np.dtype(np.float64), 3)]
Singles2 = Annotated[NDArray[np.float32], ArrayKind(np.dtype(np.float32), 2)]
Indices = Annotated[NDArray[np.intp], ArrayKind(np.dtype(np.intp), 1)]


def scratch(rows: int, columns: int) -> Array2:
    """In compiled code, an array on the stack that is not filled. Make none in a loop, and return none."""
    return np.empty((rows, columns))


class Struct:
    """The base of classes whose annotated, public attributes compiled code reads. Those never change once it has."""

    @cached_property
    def address(self) -> int:
        """Of its memory. That, and all that it points to, lives as long as this object."""
        cls: type = type(self)
        layout, words, kept = layout_of(cls), list[Any](), list[object]()
        for name, _, _, flatten in layout.fields:
            value = getattr(self, name)
            if flatten is None:
                words.append(value)
            else:
                kept.append(value)
                words += flatten(value, kept)
        # Two threads may be here at once. Both then use the memory of the first.
        memory: array[int] = vars(self).setdefault("_memory", (array("q", layout.format.pack(*words)), kept))[0]
        return memory.buffer_info()[0]


_Flatten = Callable[[Any, list[object]], Sequence[Any]]
"""From a value to its words of eight bytes. It adds to the list what else has to be kept alive."""


class Field(NamedTuple):
    name: str
    annotation: Any
    offset: int
    """In bytes."""
    flatten: _Flatten | None


class Layout(NamedTuple):
    fields: list[Field]
    format: struct.Struct


@cache
def layout_of(cls: type) -> Layout:
    """Where each field lies."""
    fields, codes = [], ""
    for name, annotation in get_type_hints(cls, include_extras=True).items():
        if not name.startswith("_"):
            own, flatten = _words(annotation)
            fields.append(Field(name, annotation, 8 * len(codes), flatten))
            codes += own
    return Layout(fields, struct.Struct(codes))


def array_kind(annotation: Any) -> ArrayKind | None:
    """None if the annotation is no array's."""
    return get_args(annotation)[1] if get_origin(annotation) is Annotated else None


def struct_class(annotation: Any) -> type | None:
    """The class in the annotation of a struct, or of one that may be `None`."""
    cls = get_args(annotation)[0] if isinstance(annotation, UnionType) else annotation
    return cls if isinstance(cls, type) and issubclass(cls, Struct) else None


def addresses(structs: Sequence[Struct]) -> "array[int]":
    """Where they are."""
    return array("q", [each.address for each in structs])


def _words(annotation: Any) -> tuple[str, _Flatten | None]:
    """The `struct` module's codes for a field, and what gives their values."""
    if annotation in (float, int, bool):
        return "d" if annotation is float else "q", None
    if annotation is complex:
        return "dd", lambda value, _: (value.real, value.imag)
    if struct_class(annotation):
        return "q", lambda value, _: (0 if value is None else value.address,)
    if kind := array_kind(annotation):
        return "q" * (1 + 2 * kind.dimensions), lambda value, _: _array_words(kind.check(value))
    origin, items = get_origin(annotation), get_args(annotation)
    if origin is Sequence:
        return "qqq", partial(_sequence_words, partial(array, "d") if items[0] is float else addresses)
    if origin is tuple and items[0] is complex:
        return "dd" * len(items), lambda values, _: [part for value in values for part in (value.real, value.imag)]
    if origin is tuple and items[0] is float:
        return "d" * len(items), lambda values, _: values
    raise TypeError(f"a struct cannot have a field of the type {annotation}")


def _array_words(values: NDArray[Any]) -> Sequence[int]:
    return values.ctypes.data, *values.shape, *values.strides


def _sequence_words(make: Callable[[Any], "array[Any]"], values: Sequence[Any], kept: list[object]) -> Sequence[int]:
    """Those of an array with one dimension."""
    if not values:
        return 0, 0, 8
    items = make(values)
    kept += items, tuple(values)
    return *items.buffer_info(), 8
