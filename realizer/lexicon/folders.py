"""A user's folders of units and bindings, and the last version of each file that could be used."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from realizer.base.errors import RealizerError
from realizer.base.files import read_file
from realizer.base.xml import Element
from realizer.body.standard import STANDARD
from realizer.body.unit import MotionUnit
from realizer.lexicon.faces import check_face_file
from realizer.lexicon.lexicon import BINDING_ROOTS, Lexicon, shipped_lexicon, xml_files
from realizer.lexicon.library import FACE_ROOTS, Folder
from realizer.lexicon.motion_files import MotionFile, is_motion_file_name
from realizer.lexicon.spelling import read_document
from realizer.motion.clip import bake

Stamps = Mapping[Path, tuple[int, int, int]]
"""For each file, what changes when it is saved."""
_Changes = dict[Path, Element | None]
"""None is a file that has gone."""


class UserFolders:
    """Keeps a `lexicon` in step with folders of units and bindings. A file's root element says which it is."""

    def __init__(
        self,
        units: Sequence[Path],
        bindings: Sequence[Path],
        user_units: Mapping[str, MotionUnit],
        validate: Callable[[Lexicon], object],
        *,
        at_once: bool = True,
    ) -> None:
        """Raises the first fault. `validate` raises for a new lexicon that a world could not take.

        Unless the files are read `at_once`, they are left to the first `reload`, which passes over the faulty ones.
        """
        self._units, self._bindings, self._user_units, self._validate = units, bindings, user_units, validate
        # A link that leads out is left for `reload` to tell of.
        self._stamps: Stamps = {}
        self._usable: dict[Path, Element] = {}
        if at_once:
            self._stamps = {path: stamp for path, stamp in self.stamps().items() if self._is_inside(path)}
            paths = [path for folder in (*units, *bindings) for path in self._files(folder)]
            self._usable = {path: _read(path) for path in paths if self._is_inside(path)}
        self._pending: _Changes = {}
        """Changes that could not be used. A later one may mend that, as when a binding is saved before its unit."""
        self._reported: dict[Path, str] = {}
        self.lexicon = self._lexicon(self._usable) if self._usable or user_units else shipped_lexicon()

    def stamps(self) -> Stamps:
        """The stamps of the files as they are now."""
        stamps = {}
        for folder in (*self._units, *self._bindings):
            with suppress(RealizerError, OSError):  # It is being moved.
                for path in self._files(folder):
                    with suppress(OSError):
                        status = path.stat()
                        stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return stamps

    def reload(self, stamps: Stamps) -> tuple[list[Path], list[RealizerError]]:
        """Take in what has changed. Returns the files that `lexicon` now follows, and the faults that are new."""
        changed = [path for path in {**self._stamps, **stamps} if stamps.get(path) != self._stamps.get(path)]
        self._stamps = stamps
        faults: dict[Path, RealizerError] = {}
        for path in changed:
            self._reported.pop(path, None)
            self._pending.pop(path, None)
            try:
                if not self._is_inside(path):
                    raise RealizerError("this link leads out of the configured folders", file=str(path))
                self._pending[path] = _read(path) if path in stamps else None
            except RealizerError as error:
                faults[path] = error
        changes = dict(self._pending) if changed else {}
        while changes and (fault := self._apply(changes)):
            # A change may break a file that stayed as it was; then it is the one without which that is mended.
            faulty = [path for path in changes if str(path) == fault.file] or self._causes(changes, fault)
            faults |= dict.fromkeys(faulty, fault)
            changes = {path: root for path, root in changes.items() if path not in faulty}
        unreported = {str(fault): fault for path, fault in faults.items() if self._reported.get(path) != str(fault)}
        self._reported |= {path: str(fault) for path, fault in faults.items()}
        return list(changes), list(unreported.values())

    def _files(self, folder: Path) -> list[Path]:
        below = sorted(folder.rglob("*")) if folder in self._units else []
        motion_files = (path for path in below if is_motion_file_name(path.name) and not path.name.startswith("."))
        return [*xml_files(folder).values(), *motion_files]

    def _is_inside(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(os.path.realpath(folder)) for folder in (*self._units, *self._bindings))

    def _apply(self, changes: _Changes) -> RealizerError | None:
        """Use these changes; or none of them, and say why."""
        try:
            self._usable, self.lexicon = self._with_changes(changes)
        except RealizerError as error:
            return error
        self._pending = {path: root for path, root in self._pending.items() if path not in changes}
        return None

    def _causes(self, changes: _Changes, fault: RealizerError) -> Collection[Path]:
        for candidate in changes:
            try:
                self._with_changes({path: root for path, root in changes.items() if path != candidate})
            except RealizerError as error:
                if str(error) == str(fault):
                    continue
            return [candidate]
        return changes

    def _with_changes(self, changes: _Changes) -> tuple[dict[Path, Element], Lexicon]:
        documents = {path: root for path, root in sorted({**self._usable, **changes}.items()) if root is not None}
        lexicon = self._lexicon(documents)
        for root in changes.values():
            if root is None:
                continue
            if root.name in FACE_ROOTS:
                check_face_file(root, lexicon.library.face_poses)
            elif root.name not in BINDING_ROOTS and not isinstance(root, MotionFile):
                bake(lexicon.library.read(root), STANDARD)  # A formula may fail only at some time.
        self._validate(lexicon)
        return documents, lexicon

    def _lexicon(self, documents: Mapping[Path, Element]) -> Lexicon:
        def inside(folder: Path, *, bindings: bool) -> Folder:
            return {
                (path if isinstance(root, MotionFile) else path.with_suffix("")).relative_to(folder).as_posix(): root
                for path, root in documents.items()
                if path.is_relative_to(folder) and self._is_binding(path, root) == bindings
            }

        units = [inside(folder, bindings=False) for folder in self._units]
        return Lexicon(units, [inside(folder, bindings=True) for folder in self._bindings], self._user_units)

    def _is_binding(self, path: Path, root: Element) -> bool:
        """What lies only among the bindings is read as one, so that a wrong root element is an error."""
        return root.name in BINDING_ROOTS or not any(path.is_relative_to(folder) for folder in self._units)


def _read(path: Path) -> Element:
    return MotionFile.at(path) if is_motion_file_name(path.name) else read_document(read_file(path), str(path))
