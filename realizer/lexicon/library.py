"""The motion units and face poses in some folders, by name."""

from collections.abc import Sequence
from pathlib import Path

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element, read_xml_file
from realizer.body.unit import MotionUnit
from realizer.lexicon.faces import read_face_poses
from realizer.motion.keyposes.reading import read_key_poses
from realizer.motion.procanimation_xml import read_procanimation

_HANDS = "hands/"
"""The folder of the hand shapes that key poses name."""


def xml_files(folder: Path) -> list[Path]:
    """The XML files in and below `folder`, in a fixed order."""
    if not folder.is_dir():
        raise RealizerError("no such folder", file=str(folder))
    return sorted(folder.rglob("*.xml"))


class Library:
    """A unit's name is its path in its folder, without `.xml`. Later folders lie over earlier ones.

    The folders are listed once, so a name from a request never reaches the file system.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._documents: dict[str, Element] = {}
        faces = []
        for folder in folders:
            for path in xml_files(folder):
                root = read_xml_file(path)
                if root.name == "FacePoses":
                    faces.append(root)
                else:
                    self._documents[path.relative_to(folder).with_suffix("").as_posix()] = root
        self.face_documents = faces
        self.face_poses = read_face_poses(faces)
        self._units: dict[str, MotionUnit] = {}

    @property
    def names(self) -> list[str]:
        """Every unit's name."""
        return list(self._documents)

    def unit(self, name: str) -> MotionUnit:
        """The unit of this name. The folders may be left out of it, and `.xml` left on."""
        name = self._full_name(name)
        if name not in self._units:
            self._units[name] = self.read(self._documents[name])
        return self._units[name]

    def read(self, document: Element) -> MotionUnit:
        """A unit from elsewhere, which may include those of the library."""
        if document.name == "KeyPoses":
            return read_key_poses(document, self._hand_shape)
        return read_procanimation(document, lambda name: self._documents[self._full_name(name)])

    def description(self, name: str) -> str:
        """What the unit's author says that it is."""
        return self._documents[self._full_name(name)].string("description", "")

    def _hand_shape(self, name: str) -> MotionUnit:
        full = f"{_HANDS}{name}".removesuffix(".xml")
        if full not in self._documents:
            shapes = (other.removeprefix(_HANDS) for other in self._documents if other.startswith(_HANDS))
            raise RealizerError(unknown("hand shape", name, shapes))
        if self._documents[full].name == "KeyPoses":
            raise RealizerError(f"the hand shape '{name}' must turn the fingers' joints, which <KeyPoses> does not")
        return self.unit(full)

    def _full_name(self, name: str) -> str:
        name = name.removesuffix(".xml")
        if name in self._documents:
            return name
        found = next((full for full in reversed(self._documents) if full.endswith(f"/{name}")), None)
        if found is None:
            raise RealizerError(unknown("motion unit", name, self._documents))
        return found
