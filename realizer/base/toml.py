"""Reading TOML, with the cause of a fault in words that its author can act on."""

import re
import tomllib
from typing import Any

from realizer.base.errors import RealizerError

_SLIPS = {
    r"^\s*(```|~~~)": "take the Markdown fence away",
    r"=[\s\[]*[“”„‘’]|[“”’][\s\]]*$": "curly quotes must be straight ones, \" or '",
    "\u00a0": "a no-break space must be an ordinary one",
    "\r.": "its lines must end in LF or CRLF",
    r'"[^"]*\\': "write a path with / or in single quotes, since \\ is an escape between double ones",
    r"=\s*[+-]?[0-9]+,[0-9]+\s*$": "write decimals with a point",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*(?!true|false)[^\W\d]": "text must stand in quotes",
    r"^\s*[\w-]+\s*:": "write = between a setting and its value",
}
_ESCAPED_PATH = re.compile(r'^[^#\n\']*"[A-Za-z]:\\[^\\]', re.MULTILINE)
"""In `"C:\\new"` there is a line break, which is valid and never meant."""


def read_toml(text: str, file: str) -> dict[str, Any]:
    """Its table."""
    try:
        table = tomllib.loads(text)
        if not (path := _ESCAPED_PATH.search(text)):
            return table
        said, line = "", text.count("\n", 0, path.start()) + 1
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        said, line = str(error), int(place[1]) if place else text.count("\n") + 1
    written = text.split("\n")[line - 1][:1000]
    cause = next((cause for sign, cause in _SLIPS.items() if re.search(sign, written)), said)
    raise RealizerError(f"not valid TOML: {cause}", file=file, line=line)
