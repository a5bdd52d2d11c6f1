"""The errors that bad input raises."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_LISTED_CHOICES = 120


class RealizerError(Exception):
    """Input that cannot be used, with its cause and, where known, its file and line."""

    def __init__(self, message: str, *, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.message if self.line is None else f"line {self.line}: {self.message}"
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class NotFoundError(RealizerError):
    """A call named a block, target or the like that the world does not have."""


class TooLargeError(RealizerError):
    """Input is past one of the limits."""


class TooManyError(RealizerError):
    """There is no room for one more."""


@contextmanager
def naming_file(file: str) -> Iterator[None]:
    """An error inside the `with` that names no file is raised as one of `file`."""
    try:
        yield
    except RealizerError as error:
        error.file = error.file or file
        raise


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A message that `name` is no known `what`, with the nearest valid name and then the others."""
    name = name[:80]
    names = list(dict.fromkeys(choices))
    if not names:
        return f"unknown {what} '{name}'; there are none"
    by_lower_case = {choice.lower(): choice for choice in names}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    hint = f" (did you mean '{by_lower_case[nearest[0]]}'?)" if nearest else ""
    listed = ", ".join(names[:_LISTED_CHOICES])
    more = f" and {len(names) - _LISTED_CHOICES} more" if len(names) > _LISTED_CHOICES else ""
    return f"unknown {what} '{name}'{hint}; choose from {listed}{more}"
