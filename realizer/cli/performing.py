"""`realizer run`, and `realizer say` with no service."""

import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from realizer.base.errors import RealizerError
from realizer.bml.namespaces import CORE
from realizer.bml.problems import BmlError
from realizer.cli.audio import lend_audio
from realizer.cli.printing import print_message
from realizer.cli.progress import progress_bar
from realizer.cli.sources import read_source
from realizer.engine.api import Realizer, world_of
from realizer.engine.results import Tick
from realizer.export import outputs
from realizer.export.recording import Recording
from realizer.formats.clip_writing import Style


def check_outputs(paths: Sequence[Path]) -> None:
    """A name that we cannot write is wrong usage."""
    for path in paths:
        try:
            outputs.check_name(path)
        except RealizerError as error:
            raise typer.BadParameter(str(error), param_hint="-o") from None


def perform_files(
    realizer: Realizer,
    files: Sequence[str],
    paths: Sequence[Path],
    format: str,
    character: str | None,
    style: Style,
    together: bool,
) -> bool:
    """Perform each file when the one before has ended, or all `together`. Returns whether none was refused."""
    _prepare(realizer, paths, character)
    ticks: list[Tick] = []
    refused = 0
    for number, (name, source) in enumerate([(name, read_source(name)) for name in files], 1):
        lend_audio(world_of(realizer).assets, name, source)
        try:
            realizer.perform(source)
        except BmlError as error:
            print(RealizerError(error.message, file=name, line=error.line), file=sys.stderr)
            refused += 1
        if not together or number == len(files):
            ticks += _run(realizer, format, keeping=bool(paths))
    if paths and refused < len(files):
        _write(realizer, ticks, paths, character, style)
    return not refused


def perform_text(realizer: Realizer, text: str, paths: Sequence[Path], format: str, *, auto: bool) -> None:
    """Say a text, and write the performance."""
    _prepare(realizer, paths, None)
    realizer.say(text, id="say", auto=auto, character=world_of(realizer).first_character.id)
    _write(realizer, _run(realizer, format, keeping=True), paths, None, Style())


def _prepare(realizer: Realizer, paths: Sequence[Path], character: str | None) -> None:
    for path in paths:
        outputs.check_tools(path)
    world = world_of(realizer)
    avatar = (world.first_character if character is None else world.character(character)).avatar
    for warning in avatar.warnings:
        print(f"{avatar.title}: warning: {warning}", file=sys.stderr)


def _run(realizer: Realizer, format: str, *, keeping: bool) -> list[Tick]:
    ticks: list[Tick] = []
    for tick in realizer.run():
        ticks += [tick] if keeping else []
        for message in tick.feedback:
            if format != "xml":
                print_message(message.to_dict(), format)
            elif message.namespace == CORE:
                print(message.to_xml(), flush=True)
    return ticks


def _write(realizer: Realizer, ticks: list[Tick], paths: Sequence[Path], character: str | None, style: Style) -> None:
    recording = Recording.of(world_of(realizer), ticks, character)
    for path in paths:
        with progress_bar(str(path)) as progress:
            outputs.write(recording, path, outputs.among(style, paths), progress)
        print(f"wrote {path}", file=sys.stderr)
