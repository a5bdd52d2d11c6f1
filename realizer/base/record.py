"""Dataclasses that never change, for what is made anew for each behavior of each block."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    """A dataclass that only the type checker keeps frozen. One that Python does takes five times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)  # type: ignore[return-value]
