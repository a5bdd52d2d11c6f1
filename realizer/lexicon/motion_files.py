"""A motion file among a user's units. It is imported when it is first named, so one that is not costs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from realizer.base.limits import limits
from realizer.base.xml import Element, read_file, read_xml
from realizer.formats.motion_reader import READABLE, ReadOptions, read_motion
from realizer.lexicon.faces import FacePose, weights_of
from realizer.lexicon.importers.motion_files import import_face, import_motion


@dataclass(frozen=True, slots=True)
class MotionFile(Element):
    """It stands among the documents of its folder."""

    _imported: dict[bool, Element] = field(default_factory=dict, compare=False)

    @classmethod
    def at(cls, path: Path) -> "MotionFile":
        """Nothing is read yet."""
        return cls(path.suffix, "", {}, (), 1, str(path))

    def imported(self, poses: Mapping[str, FacePose], *, face: bool) -> Element:
        """Its face as a `<FaceInterpolator>`, or its body as a `<ProcAnimation>`."""
        if face not in self._imported:
            self._imported[face] = imported(read_file(Path(str(self.file))), str(self.file), poses, face=face)
        return self._imported[face]


def is_motion_file_name(name: str) -> bool:
    """Whether it ends as that of a motion file does."""
    return name.lower().endswith(READABLE)


def imported(data: bytes, file: str, poses: Mapping[str, FacePose], *, face: bool) -> Element:
    """The document that `realizer convert` makes of a file, with no options."""
    taken = read_motion(data, file, ReadOptions(longest=limits().clip_seconds), weights_of(poses))
    return read_xml(import_face(taken.motion, file) if face else import_motion(taken.motion, file)[0], file)
