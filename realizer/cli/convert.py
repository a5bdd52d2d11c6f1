"""`realizer convert`: what the input holds and how the output's name ends choose the conversion."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from hashlib import sha256
from pathlib import Path

import typer

from realizer.base.errors import RealizerError
from realizer.base.files import check_outputs, open_text, read_file, tracking_inputs, write_files, write_folder
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError
from realizer.bml.standard import written
from realizer.cli.convert_motion import OUTPUTS, Options, convert_motion, is_motion_or_unit
from realizer.cli.output import print_line
from realizer.cli.sources import read_source
from realizer.formats.motion_files import is_motion_file
from realizer.lexicon.greta.lexicon import import_greta, is_greta_lexicon

FOLDER = "/"
_XML = (".xml", ".bml")
_BML_OPENING = re.compile(r"<(\w+:)?(bml|act|fml[\w-]*)[\s>/]", re.IGNORECASE)
Sources = Mapping[str, bytes]
"""The inputs, by their names."""
Converted = tuple[bytes | Mapping[str, bytes], Sequence[str]]
"""A file's bytes, or those of a folder's files by their paths; and what the user should know."""

_FOLDER = "converted-1"
"""It ends in the version of this layout."""


@dataclass(frozen=True, slots=True)
class Conversion:
    """One row."""

    title: str
    reads: Callable[[bytes], bool]
    ending: str
    """That of the output's name, or `FOLDER`. Only a folder can be made of several inputs."""
    convert: Callable[[Sources, Options], Converted]
    options: tuple[str, ...] = ()


def _from_motion(ending: str, sources: Sources, options: Options) -> Converted:
    ((name, data),) = sources.items()
    return convert_motion(name, data, ending, options)


def _from_greta(sources: Sources, options: Options) -> Converted:
    return import_greta(sources)


def _is_bml(data: bytes) -> bool:
    """Whether it is meant as a block, be it well-formed or not."""
    return bool(_BML_OPENING.search(open_text(data).read(20_000)))


def _from_bml(sources: Sources, options: Options) -> Converted:
    ((name, data),) = sources.items()
    return convert_bml(data, name)


def convert_bml(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """The block in BML 1.0, and the warnings of the parser. A block that it refuses is not written."""
    try:
        _, problems = parse_block(data)
    except BmlError as error:
        raise RealizerError(error.message, file=name, line=error.line) from None
    warnings = (RealizerError(f"warning: {p.message}", file=name, line=p.line) for p in problems.reported)
    return written(translate(read_block(data, name)).root), list(map(str, warnings))


CONVERSIONS = (
    *(Conversion("any BML to BML 1.0", _is_bml, ending, _from_bml) for ending in _XML),
    *(
        Conversion(
            "BVH, GLB, VRMA, BAP, FAP, RZC or a unit", is_motion_or_unit, end, partial(_from_motion, end), options
        )
        for end, options in OUTPUTS.items()
    ),
    Conversion("Greta's gestuary, hand shapes and face library to a folder", is_greta_lexicon, FOLDER, _from_greta),
)


def convert_files(names: Sequence[str], out: Path, options: Options) -> None:
    """Write `out` whole, or leave it as it was."""
    sources = {file: data for name in names for file, data in _read(name).items()}
    conversion = _conversion_for(sources, out)
    for option in fields(options):
        if getattr(options, option.name) is not None and option.name not in conversion.options:
            flag = f"--{option.name.replace('_', '-')}"
            raise typer.BadParameter(f"it has no meaning for {_listed([conversion])}", param_hint=flag)
    content, notes = conversion.convert(sources, options)
    if isinstance(content, bytes):
        check_outputs([out])
        _check_replaceable(out, content)
        write_files({out: content})
        log_output(out, content)
    else:
        write_folder(out, content)
    for note in notes:
        print_line(note, sys.stderr)


def _check_replaceable(out: Path, content: bytes) -> None:
    """The last name is the output, so with `convert *.xml`, or with `OUT` forgotten, it was meant as an input."""
    if not out.is_file():
        return
    with tracking_inputs():  # Looking at it does not make it an input.
        old = read_file(out)
    could_be_input = (
        out.suffix.lower() in _XML or is_motion_file(old) or open_text(old).read(1000).lstrip().startswith("<")
    )
    if could_be_input and old not in (b"", content) and not is_own_output(out, old):
        cause = "it is there already, and is not as `realizer convert` wrote it"
        raise RealizerError(f"{cause}; remove it first, or name another output", file=str(out))


def _read(name: str) -> Sources:
    """A file; or those in a folder that can be converted, in the order of their names."""
    if name == "-" or not os.path.isdir(name):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        return {name: read_source(name)}
    every = {str(path): read_source(str(path)) for path in sorted(Path(name).glob("[!.]*.[xX][mM][lL]"))}
    of_many = [conversion for conversion in CONVERSIONS if conversion.ending == FOLDER]
    if found := {file: data for file, data in every.items() if any(each.reads(data) for each in of_many)}:
        return found
    raise RealizerError(f"no XML file in this folder can be converted; what can is: {_listed(CONVERSIONS)}", file=name)


def _conversion_for(sources: Sources, out: Path) -> Conversion:
    fitting = list(CONVERSIONS)
    for name, data in sources.items():
        if not data:
            raise RealizerError("the file is empty", file=name)
        if not (fitting := [conversion for conversion in fitting if conversion.reads(data)]):
            raise RealizerError(f"this cannot be converted; what can is: {_listed(CONVERSIONS)}", file=name)
    for conversion in fitting:
        if conversion.ending == (out.suffix.lower() or FOLDER) and (conversion.ending == FOLDER or len(sources) == 1):
            return conversion
    raise typer.BadParameter(f"this input converts as: {_listed(fitting)}", param_hint="OUT")


def _listed(conversions: Sequence[Conversion]) -> str:
    endings: dict[str, list[str]] = {}
    for each in conversions:
        inputs = "IN..." if each.ending == FOLDER else "IN"
        endings.setdefault(f"{each.title} ({inputs} OUT", []).append(each.ending)
    return "; ".join(f"{title}{', '.join(own)})" for title, own in endings.items())


def log_output(path: Path, content: bytes) -> None:
    """If the log cannot be written, the output is only guarded like any other file."""
    with suppress(OSError):
        (entry := _entry(path)).parent.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(sha256(content).digest())


def is_own_output(path: Path, content: bytes) -> bool:
    """Whether `content` is what was last written to `path`."""
    with suppress(OSError):
        return _entry(path).read_bytes() == sha256(content).digest()
    return False


def _entry(path: Path) -> Path:
    name = sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    return Path(typer.get_app_dir("realizer", roaming=False), _FOLDER, name)
