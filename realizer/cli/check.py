"""`realizer check`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from realizer.base.errors import RealizerError, naming_file
from realizer.base.jit.kernels import interpreted
from realizer.base.xml import Element
from realizer.bml.dialects.tree import WELL_KNOWN
from realizer.bml.feedback import WarningFeedback
from realizer.bml.problems import BmlError
from realizer.bml.standard import violations
from realizer.cli.audio import add_audio_assets
from realizer.cli.output import print_line, warning_text
from realizer.cli.settings import check_voices
from realizer.cli.sources import read_source
from realizer.engine.api import Realizer, world_of
from realizer.engine.config import Config, read_config
from realizer.formats.avatar import is_avatar, load_avatar
from realizer.lexicon.bindings import Bindings, read_aliases, read_bindings
from realizer.lexicon.faces import check_face_file
from realizer.lexicon.lexicon import BINDING_ROOTS
from realizer.lexicon.library import FACE_ROOTS
from realizer.lexicon.mood_binding import MOOD_ROOT
from realizer.lexicon.motion_files import is_motion_file_name
from realizer.lexicon.postures import resting
from realizer.lexicon.spelling import read_document
from realizer.lexicon.text import TEXT_ROOT, TextBinding
from realizer.lexicon.visemes import VISEME_ROOTS, bound_visemes
from realizer.motion.inspection import faults_of, unit_warnings
from realizer.motion.procanimation_xml import UNIT_ROOTS
from realizer.physics.controllers import COMPOUND, read_compound

_Finding = tuple[RealizerError, bool]
"""Something to print, and whether it makes the file unusable."""


def check_files(names: Sequence[str], config: Config, strict: bool = False) -> bool:
    """Print `file:line: message` for all that is wrong. Returns whether every file can be used."""
    all_usable = True
    for name in names:
        findings: list[_Finding] = []
        try:
            with naming_file(name), interpreted():  # One frame is not worth loading numba for.
                for finding in _check(name, config, strict):
                    findings.append(finding)
        except RealizerError as error:
            findings.append((error, True))
        for message, fatal in findings or [(RealizerError("ok", file=name), False)]:
            print_line(str(message))
            all_usable &= not fatal
    return all_usable


def _check(name: str, config: Config, strict: bool) -> Iterator[_Finding]:
    if name.lower().endswith(".toml"):
        _check_settings(name)
        return
    data = read_source(name)
    if is_avatar(name, data):
        avatar = load_avatar(data, name)
        for line in [*avatar.report(), *(f"warning: {warning}" for warning in avatar.warnings)]:
            yield RealizerError(line, file=name), False
        return
    if is_motion_file_name(name):
        raise RealizerError("this is a motion file; `realizer convert` reads it, and draws it if OUT is a .png")
    root, realizer = read_document(data, name, WELL_KNOWN), Realizer(config)
    if root.name in (*UNIT_ROOTS, COMPOUND, *FACE_ROOTS, *BINDING_ROOTS):
        yield from _check_lexicon_file(root, realizer)
        return
    if strict:
        yield from ((violation, True) for violation in violations(data, name))
    add_audio_assets(world_of(realizer).assets, name, data)
    with suppress(BmlError):  # The feedback tells of it.
        realizer.perform(data)
    for message in realizer.step().feedback:
        if isinstance(message, WarningFeedback):
            text = warning_text(message.to_dict())
            yield RealizerError(text, file=name, line=message.line), message.dropped == "block"


def _check_settings(name: str) -> None:
    config = read_config(Path(name))
    try:
        Realizer(config)
        check_voices(config)
    except RealizerError as error:
        raise (error if error.file == name else RealizerError(str(error), file=name)) from None


def _check_lexicon_file(root: Element, realizer: Realizer) -> Iterator[_Finding]:
    lexicon = world_of(realizer).lexicon
    if root.name in UNIT_ROOTS:
        unit, rest = lexicon.library.read(root), resting(lexicon, realizer.skeleton())
        for line, message in unit_warnings(unit, rest.skeleton, rest.rotations):
            yield RealizerError(f"warning: {message}", file=root.file, line=line or root.line), False
    elif root.name == COMPOUND:
        read_compound(root)
    elif root.name in FACE_ROOTS:
        check_face_file(root, lexicon.library.face_poses)
    elif root.name == TEXT_ROOT:
        lexicon.check_tags(TextBinding([root]))
    elif root.name == MOOD_ROOT:
        lexicon.moods_in(root)
    elif root.name in VISEME_ROOTS:
        bound_visemes([root], lexicon.library)
    else:
        for entry in read_bindings(root):
            try:
                (entry,) = lexicon.checked([entry])
                for fault in [entry.fault] if entry.fault else faults_of(entry.inline) if entry.inline else ():
                    message = f"warning: {fault.message}{'; this entry is passed over' if entry.fault else ''}"
                    yield RealizerError(message, file=fault.file, line=fault.line), False
            except RealizerError as error:
                yield error, True
        Bindings([*read_bindings(root), *lexicon.bindings.entries], {}, read_aliases(root))
