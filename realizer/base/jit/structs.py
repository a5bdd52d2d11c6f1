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
from functools import cache, cached_property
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
        kept = list(vars(self).values())
        packed = array("q", layout_of(cls).pack(self, kept))
        # Two threads may be here at once. Both then use the memory of the first.
        memory: array[int] = vars(self).setdefault("_memory", (packed, kept))[0]
        return memory.buffer_info()[0]

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets memory of its own."""
        return {name: value for name, value in vars(self).items() if name not in ("address", "_memory")}


class Field(NamedTuple):
    name: str
    annotation: Any
    offset: int
    """In bytes."""


class Layout(NamedTuple):
    fields: list[Field]
    pack: Callable[[Struct, list[object]], bytes]
    """Gives a struct's bytes. It adds to the list any memory that it makes for those to point to."""


@cache
def layout_of(cls: type) -> Layout:
    """Where each field lies. As in a dataclass, the code is generated, since a loop takes three times as long."""
    fields, codes, expressions = [], "", []
    for name, annotation in get_type_hints(cls, include_extras=True).items():
        if not name.startswith("_"):
            own, expression = _words(annotation, f"self.{name}")
            fields.append(Field(name, annotation, 8 * len(codes)))
            codes += own
            expressions.append(expression)
    scope = globals() | {"pack": struct.Struct(codes).pack}
    return Layout(fields, eval(f"lambda self, kept: pack({', '.join(expressions)})", scope))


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


def _words(annotation: Any, value: str) -> tuple[str, str]:
    """A field as words of eight bytes: their codes for the `struct` module, and the expressions that give them."""
    origin, items = get_origin(annotation), get_args(annotation)
    if annotation in (float, int, bool):
        return "d" if annotation is float else "q", value
    if annotation is complex:
        return "dd", f"{value}.real, {value}.imag"
    if struct_class(annotation):
        return "q", f"0 if {value} is None else {value}.address"
    if kind := array_kind(annotation):
        return "q" * (1 + 2 * kind.dimensions), f"*_array_words({value}, {kind.dtype.name!r}, {kind.dimensions})"
    if origin is Sequence:
        words = f"array('d', {value})" if items[0] is float else f"addresses({value})"
        return "qqq", f"*(_sequence_words({words}, kept) if len({value}) else (0, 0, 8))"
    if origin is tuple:
        codes, expressions = zip(*(_words(item, f"{value}[{place}]") for place, item in enumerate(items)), strict=True)
        return "".join(codes), ", ".join(expressions)
    raise TypeError(f"a struct cannot have a field of the type {annotation}")


def _array_words(values: NDArray[Any], dtype: str, dimensions: int) -> Sequence[int]:
    ArrayKind(np.dtype(dtype), dimensions).check(values)
    return values.ctypes.data, *values.shape, *values.strides


def _sequence_words(items: "array[Any]", kept: list[object]) -> Sequence[int]:
    """Those of an array with one dimension."""
    kept.append(items)
    return *items.buffer_info(), 8
