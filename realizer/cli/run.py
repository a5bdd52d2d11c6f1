"""`realizer run`, and `realizer say` with no service."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from realizer.base.errors import RealizerError
from realizer.base.files import note_inputs, write_files
from realizer.bml.feedback import BlockProgress, PredictionFeedback
from realizer.bml.namespaces import CORE
from realizer.bml.problems import BmlError
from realizer.cli.audio import add_audio_assets, audio_paths
from realizer.cli.output import print_line, print_message, print_xml, progress_bar
from realizer.cli.sources import read_source
from realizer.engine.api import Realizer, world_of
from realizer.engine.results import Tick
from realizer.export.outputs import Outputs, check_name
from realizer.formats.motion_files import WriteOptions


def check_names(paths: Sequence[Path]) -> None:
    """Raise a usage error for an output whose name we cannot write."""
    for path in paths:
        try:
            check_name(path)
        except RealizerError as error:
            raise typer.BadParameter(str(error), param_hint="-o") from None


def perform_files(
    realizer: Realizer,
    files: Sequence[str],
    paths: Sequence[Path],
    format: str,
    character: str | None,
    style: WriteOptions,
    together: bool,
) -> bool:
    """Perform each file when the one before has ended, or all `together`. Returns whether none was refused."""
    sources = [(name, read_source(name)) for name in files]
    if paths:
        for name, source in sources:
            note_inputs(audio_paths(name, source).values())
    outputs = Outputs(realizer, paths, style, character)
    _warn_of_avatar(realizer, character)
    refused: list[str] = []

    def performed() -> Iterator[Tick]:
        for number, (name, source) in enumerate(sources, 1):
            add_audio_assets(world_of(realizer).assets, name, source)
            try:
                realizer.perform(source)
            except BmlError as error:
                print(RealizerError(error.message, file=name, line=error.line), file=sys.stderr)
                refused.append(name)
            if not together or number == len(sources):
                yield from _printed(_within_length(realizer.run(), outputs), format)

    if paths:
        ticks = outputs.needed(performed())
        if len(refused) < len(sources):
            _write(outputs, ticks)
    else:
        for _ in performed():
            pass
    return not refused


def perform_piece(
    realizer: Realizer, piece: Mapping[str, Any], paths: Sequence[Path], format: str, style: WriteOptions, *, auto: bool
) -> None:
    """Call `say` with these arguments, and write the performance."""
    outputs = Outputs(realizer, paths, style)
    _warn_of_avatar(realizer, None)
    realizer.say(**piece, id="say", auto=auto, character=world_of(realizer).first_character.id)
    _write(outputs, outputs.needed(_printed(_within_length(realizer.run(), outputs), format)))


def _warn_of_avatar(realizer: Realizer, character: str | None) -> None:
    world = world_of(realizer)
    avatar = (world.first_character if character is None else world.character(character)).avatar
    for warning in avatar.warnings:
        print(f"{avatar.title}: warning: {warning}", file=sys.stderr)


def _within_length(ticks: Iterable[Tick], outputs: Outputs) -> Iterator[Tick]:
    """The ticks, until the predictions show that the performance will be too long for the files."""
    ends: dict[str, float] = {}
    for tick in ticks:
        for message in tick.feedback:
            if isinstance(message, PredictionFeedback):
                ends[message.id] = message.global_end or 0.0
            elif isinstance(message, BlockProgress):
                ends.pop(message.id.removesuffix(":end"), None)
        # Only the first end is sure, since that block may yet interrupt the others.
        outputs.check_length(min(ends.values(), default=0.0))
        yield tick


def _printed(ticks: Iterable[Tick], format: str) -> Iterator[Tick]:
    for tick in ticks:
        for message in tick.feedback:
            if format != "xml":
                print_message(message.to_dict(), format)
            elif message.namespace == CORE:
                print_xml(message.to_xml())
        yield tick


def _write(outputs: Outputs, ticks: list[Tick]) -> None:
    recording, files = outputs.record(ticks), {}
    for path in outputs.paths:
        with progress_bar(str(path)) as progress:
            files[path] = outputs.encode(recording, path, progress)
    write_files(files)
    for line in (*outputs.warnings(recording), *(f"wrote {path}" for path in files)):
        print_line(line, sys.stderr)
