"""The kinds of anticipator that can be made by name."""

from collections.abc import Callable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

from realizer.base.errors import RealizerError, unknown
from realizer.base.plugins import FAILURES, find_plugin
from realizer.listening.beats import Metronome, TempoTracker
from realizer.listening.turns import TurnEnd
from realizer.timing.anticipators import Anticipator, check_source

KINDS: Mapping[str, Callable[..., Anticipator]] = {
    "metronome": Metronome,
    "tempo-tracker": TempoTracker,
    "turn-end": TurnEnd,
}
ENTRY_POINTS = "realizer.anticipators"


def make_anticipator(kind: str, options: Mapping[str, Any], folder: Path | None = None) -> Anticipator:
    """One of a shipped kind, of an entry point's name, or of a `module:Class`."""
    make = find_plugin(kind, ENTRY_POINTS, KINDS, folder)
    for name in options:
        if kind in KINDS and name not in signature(make).parameters:
            raise RealizerError(unknown(f"option of a {kind}", name, signature(make).parameters))
    try:
        made: Anticipator = make(**options)
    except RealizerError:
        raise
    except FAILURES as error:
        raise RealizerError(f"cannot make a '{kind}' of these options: {type(error).__name__}: {error}") from error
    check_source(made)
    return made
