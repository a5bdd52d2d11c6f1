"""`realizer convert`: what the input holds and how the output's name ends choose the conversion."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

import typer

from realizer.base.errors import RealizerError, naming_file
from realizer.base.files import check_outputs, open_text, read_file, tracking_inputs, write_files, write_folder
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.parser import parse_block
from realizer.bml.standard import write_block
from realizer.cli.convert_motion import OUTPUTS, Options, convert_motion
from realizer.cli.output import print_line
from realizer.cli.sources import read_source
from realizer.formats.motion_files import is_motion_file
from realizer.lexicon.greta.lexicon import GRETA_ROOTS, import_greta
from realizer.motion.procanimation_xml import UNIT_ROOTS

_XML = (".xml", ".bml")
_LOG = "converted-1"
"""The folder of the checksums of what was written. It ends in the version of its layout."""


class _Input(StrEnum):
    """What can be converted, as errors list it."""

    BML = "any BML to BML 1.0 (IN OUT.xml, .bml)"
    MOTION = f"BVH, GLB, VRMA, BAP, FAP, RZC, MURML or a unit (IN OUT{', '.join(OUTPUTS)})"
    GRETA = "Greta's gestuary, hand shapes and face library to a folder (IN... OUT/)"


_BY_ROOT = {
    **dict.fromkeys(("bml", "act", "fml", "fml-apml"), _Input.BML),
    **dict.fromkeys(map(str.lower, (*UNIT_ROOTS, "FaceInterpolator")), _Input.MOTION),
    **dict.fromkeys(map(str.lower, GRETA_ROOTS), _Input.GRETA),
}
_COMMENT_OR_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?([\w-]+)[\s>/]", re.DOTALL)


def convert_files(names: Sequence[str], out: Path, options: Options) -> None:
    """Write `out` whole, or leave it as it was. Only a folder can be made of several inputs."""
    sources = {file: data for name in names for file, data in _read(name).items()}
    kind, ending = _common_kind(sources), out.suffix.lower()
    endings = {_Input.BML: _XML, _Input.MOTION: tuple(OUTPUTS), _Input.GRETA: ("",)}
    if ending not in endings[kind] or (len(sources) > 1 and kind is not _Input.GRETA):
        raise typer.BadParameter(f"this input converts as: {kind}", param_hint="OUT")
    meaningful = OUTPUTS[ending] if kind is _Input.MOTION else ()
    for option, value in asdict(options).items():
        if value is not None and option not in meaningful:
            title = f"{kind.partition(' (')[0]}, with OUT{ending or '/'}"
            raise typer.BadParameter(f"it has no meaning for {title}", param_hint=f"--{option.replace('_', '-')}")
    if kind is _Input.GRETA:
        files, notes = import_greta(sources)
        write_folder(out, files)
    else:
        ((name, data),) = sources.items()
        content, notes = convert_bml(data, name) if kind is _Input.BML else convert_motion(name, data, ending, options)
        _write(out, content)
    for note in notes:
        print_line(note, sys.stderr)


def convert_bml(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """The block in BML 1.0, and the warnings of the parser. A block that it refuses is not written."""
    with naming_file(name):
        _, problems = parse_block(data)
    warnings = (RealizerError(f"warning: {p.message}", file=name, line=p.line) for p in problems.reported)
    return write_block(translate(read_block(data, name)).root), list(map(str, warnings))


def _read(name: str) -> dict[str, bytes]:
    """A file by its name; or the files of Greta's lexicon in a folder, in the order of their names."""
    if name == "-" or not os.path.isdir(name):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        return {name: read_source(name)}
    every = {str(path): read_file(path) for path in sorted(Path(name).glob("[!.]*.[xX][mM][lL]"))}
    if found := {file: data for file, data in every.items() if _kind_of(data) is _Input.GRETA}:
        return found
    raise RealizerError(f"no XML file in this folder can be converted; what can is: {'; '.join(_Input)}", file=name)


def _kind_of(data: bytes) -> _Input | None:
    """XML goes by the first tag that we know. It need not be well-formed, so that its reader can name the fault."""
    if is_motion_file(data):
        return _Input.MOTION
    for found in _COMMENT_OR_TAG.finditer(open_text(data).read(1_000_000)):
        if found[1] and found[1].lower() in _BY_ROOT:
            return _BY_ROOT[found[1].lower()]
    return None


def _common_kind(sources: Mapping[str, bytes]) -> _Input:
    kinds: set[_Input] = set()
    for name, data in sources.items():
        if not data:
            raise RealizerError("the file is empty", file=name)
        if (kind := _kind_of(data)) is None or kinds - {kind}:
            raise RealizerError(f"this cannot be converted; what can is: {'; '.join(_Input)}", file=name)
        kinds.add(kind)
    return kinds.pop()


def _write(out: Path, content: bytes) -> None:
    """With `convert *.xml`, or with `OUT` forgotten, `out` was meant as an input. So a file that could be one is
    replaced only if we wrote it. Most formats have no place for a mark, so the user's folder of application data
    holds the SHA-256 of each output, in a file named after the SHA-256 of its path.
    """
    check_outputs([out])
    log = Path(typer.get_app_dir("realizer", roaming=False), _LOG)
    entry = log / sha256(os.fsencode(os.path.realpath(out))).hexdigest()
    if out.is_file():
        with tracking_inputs():  # Looking at it does not make it an input.
            old = read_file(out)
        is_xml = out.suffix.lower() in _XML or open_text(old).read(1000).lstrip().startswith("<")
        if (is_xml or is_motion_file(old)) and old not in (b"", content) and not _is_logged(entry, old):
            cause = "it is there already, and is not as `realizer convert` wrote it"
            raise RealizerError(f"{cause}; remove it first, or name another output", file=str(out))
    write_files({out: content})
    with suppress(OSError):  # With no entry, the output is guarded like any other file.
        log.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(sha256(content).digest())


def _is_logged(entry: Path, content: bytes) -> bool:
    with suppress(OSError):
        return entry.read_bytes() == sha256(content).digest()
    return False
