"""Times and sync references: `1.5`, `500ms`, `g1:stroke`, `g1:stroke:2 - 0.1`, `b1:s1:mark + 200ms`."""

import re
from math import isfinite

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.base.record import record
from realizer.base.xml import finite, no_number

UNIT = r"(?i:ms|(?:msec|millisecond|sec|second|min|minute)s?|s)"
_WITH_UNIT = re.compile(rf"(.*[0-9.])\s*({UNIT})")

_OFFSET = re.compile(rf"[+-]\s*([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?(\s*{UNIT})?$")
_USUAL = re.compile(r"(\w+):(\w+)([+-][0-9]+\.?[0-9]*)?")
_SIGN = re.compile(r"^([+-])\s+")


def split_unit(text: str) -> tuple[str, float]:
    """The number as it is written, and the seconds in its unit: 1 if it has none."""
    if not (found := _WITH_UNIT.fullmatch(text.strip())):
        return text, 1.0
    unit = found[2].lower()
    if unit.startswith("min"):
        return found[1], 60.0
    return found[1], 0.001 if unit.startswith("m") else 1.0


def seconds_in(text: str) -> float | None:
    """The time that `text` spells, if it spells one."""
    number, unit = split_unit(text)
    value = finite(number)
    return value * unit if value is not None and isfinite(value * unit) else None


@record
class Reference:
    """A point in time, as the author wrote it."""

    path: tuple[str, ...]
    """`(behavior, point)` or `(block, behavior, point)`; empty for a time since the block's start."""
    offset: float = 0.0
    """Seconds after that point."""

    @property
    def exact(self) -> str:
        """As text that reads back as the same reference."""
        number = f"{self.offset:+.9f}".rstrip("0").rstrip(".")
        name = ":".join(self.path)
        if not name:
            return number.removeprefix("+")
        return name + number if self.offset or _OFFSET.search(name) else name

    def __str__(self) -> str:
        if not self.path:
            return f"{self.offset:g}"
        return ":".join(self.path) + (f"{self.offset:+g}" if self.offset else "")


def parse_reference(text: str) -> Reference:
    """Read a sync reference. A numbered stroke is one point, `stroke:2`; `stroke:1` is `stroke`."""
    if len(text) > limits().reference_characters:
        raise RealizerError(f"a sync reference is longer than {limits().reference_characters} characters")
    text = text.strip()
    if (reference := _parsed(text)) is None or abs(reference.offset) > limits().seconds:
        raise RealizerError(f"'{text}' is more than {limits().seconds:g} s away")
    return reference


def _parsed(text: str) -> Reference | None:
    """None if its number is not finite."""
    if usual := _USUAL.fullmatch(text):
        return Reference(usual.group(1, 2), float(usual[3] or 0))
    if ":" in text:
        offset = _OFFSET.search(text)
        seconds = _seconds("".join(offset[0].split())) if offset else 0.0
        path = _path(text[: offset.start()] if offset else text, text)
    else:
        seconds = _seconds(_SIGN.sub(r"\1", text))
        path = _path(text, text) if seconds is None else ()
    return None if seconds is None else Reference(path, seconds)


def _seconds(text: str) -> float | None:
    if (seconds := seconds_in(text)) is None:
        number, _ = split_unit(text)
        if finite(number.replace(",", ".")) is not None:
            raise RealizerError(f"'{number}' {no_number(number)}")
    return seconds


def _path(text: str, whole: str) -> tuple[str, ...]:
    path = list(map(str.strip, text.split(":")))
    if len(path) > 2 and path[-2] == "stroke" and re.fullmatch("[0-9]+", path[-1]):
        path[-2:] = ["stroke" if int(path[-1]) == 1 else f"stroke:{int(path[-1])}"]
    if len(path) not in (2, 3) or not all(path):
        raise RealizerError(
            f"'{whole}' is not a sync reference; write seconds ('1.5'), 'behavior:point' or "
            "'block:behavior:point', with an offset if needed ('g1:stroke-0.2')"
        )
    return tuple(path)
