"""Reading TOML."""

import re
import tomllib
from typing import Any

from realizer.base.errors import RealizerError

_ADVICE = "text stands in quotes, never curly quotes, and a path with a \\ in single quotes"
_ESCAPED_PATH = re.compile(r'^[^#\n\']*"[A-Za-z]:\\[^\\]', re.MULTILINE)
"""In `"C:\\new"` there is a line break, which is valid and never meant."""


def read_toml(text: str, file: str) -> dict[str, Any]:
    """The table that `text` spells. A fault is raised with its line."""
    if path := _ESCAPED_PATH.search(text):
        line = text.count("\n", 0, path.start()) + 1
        raise RealizerError("write a path with / or in single quotes, since \\ is an escape here", file=file, line=line)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.count("\n") + 1
        raise RealizerError(f"not valid TOML: {error}; {_ADVICE}", file=file, line=line) from None
