"""`realizer list`."""

import sys
from typing import Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from realizer.base.errors import RealizerError, unknown
from realizer.base.spellings import folded
from realizer.speech.system import system_voices
from realizer.speech.voice import SYSTEM

_LONG_LISTS = ("voices", "elements")
"""Given by their names alone, unless they are asked for."""


def print_lexicon(lexicon: dict[str, list[dict[str, Any]]], kind: str | None) -> None:
    """Print one kind of entry, or all. A kind may be given in the singular, and in any case."""
    wanted = folded(kind or "").removesuffix("s")
    kinds = [name for name in lexicon if kind is None or name.lower().removesuffix("s") == wanted]
    if not kinds:
        raise typer.BadParameter(unknown("kind", kind or "", lexicon), param_hint="KIND")
    if kinds == ["voices"]:
        lexicon = {"voices": [*lexicon["voices"], *_system_voices()]}
    console = Console(highlight=False)
    for name in kinds:
        if kind is None:
            console.print(Text(name, style="bold"))
        if kind is None and name in _LONG_LISTS:
            console.print(Text(" ".join(entry["name"] for entry in lexicon[name])))
        else:
            console.print(_table(lexicon[name]))
        if kind is None:
            console.print()


def _system_voices() -> list[dict[str, Any]]:
    """Asking the system for them is slow, so only this list has them."""
    try:
        voices = system_voices()
    except RealizerError as error:
        print(f"the system's voices are left out: {error}", file=sys.stderr)
        return []
    plain: dict[str, Any] = {"parameters": {}, "syncPoints": []}
    return [{"name": f"{SYSTEM}:{name}", "description": language, **plain} for name, language in voices.items()]


def _table(entries: list[dict[str, Any]]) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(no_wrap=True)
    settings = [[f"{name}={value:g}" for name, value in entry["parameters"].items()] for entry in entries]
    shared = [one for one in settings[0] if all(one in own for own in settings)] if len(settings) > 1 else []
    for entry, own in zip(entries, settings, strict=True):
        parameters = ", ".join(one for one in own if one not in shared)
        about = entry["description"] or " ".join([*entry.get("attributes", ()), *entry["syncPoints"]])
        table.add_row(Text(entry["name"]), Text(f"{about} ({parameters})" if parameters else about))
    if shared:
        table.add_row("", Text(f"All of them take {', '.join(shared)}"))
    return table
