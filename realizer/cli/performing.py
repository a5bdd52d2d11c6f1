"""`realizer run`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import Progress

from realizer.base.errors import RealizerError
from realizer.bml.namespaces import CORE
from realizer.bml.problems import BmlError
from realizer.cli.audio import lend_audio
from realizer.cli.printing import print_message
from realizer.cli.sources import read_source
from realizer.engine.api import Realizer, world_of
from realizer.engine.results import Tick
from realizer.export import outputs
from realizer.export.recording import Recording


def check_outputs(paths: Sequence[Path]) -> None:
    """A name that we cannot write is wrong usage."""
    for path in paths:
        try:
            outputs.check_name(path)
        except RealizerError as error:
            raise typer.BadParameter(str(error), param_hint="-o") from None


def perform_files(realizer: Realizer, files: Sequence[str], paths: Sequence[Path], format: str) -> bool:
    """Perform each file when the one before has ended. Returns whether none was refused."""
    for path in paths:
        outputs.check_tools(path)
    world = world_of(realizer)
    avatar = world.character().avatar
    for warning in avatar.warnings:
        print(f"{avatar.title}: warning: {warning}", file=sys.stderr)
    ticks: list[Tick] = []
    refused = 0
    for name, source in [(name, read_source(name)) for name in files]:
        lend_audio(world.assets, name, source)
        try:
            realizer.perform(source)
        except BmlError as error:
            print(RealizerError(error.message, file=name, line=error.line), file=sys.stderr)
            refused += 1
        for tick in realizer.run():
            ticks += [tick] if paths else []
            for message in tick.feedback:
                if format != "xml":
                    print_message(message.to_dict(), format)
                elif message.namespace == CORE:
                    print(message.to_xml(), flush=True)
    if refused < len(files):
        targets = {name: target.position for name, target in world.targets.by_id.items()}
        _write(Recording(avatar, round(world.fps), ticks, targets), paths)
    return not refused


def _write(recording: Recording, paths: Sequence[Path]) -> None:
    console = Console(stderr=True)
    for path in paths:
        # Only video is slow enough for a bar, and only video reports its progress.
        with Progress(console=console, disable=path.suffix.lower() != ".mp4") as progress:
            task = progress.add_task("video", total=len(recording.ticks))
            outputs.write(recording, path, partial(progress.advance, task))
        print(f"wrote {path}", file=sys.stderr)
