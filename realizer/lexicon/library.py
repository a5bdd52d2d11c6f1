"""The motion units, face poses and frames of the face in some folders, by name."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element
from realizer.bml.namespaces import MURML_ROOT
from realizer.body.quaternion import Array
from realizer.body.unit import MotionUnit
from realizer.lexicon.faces import FacePose, face_frames, facs_configuration, morph_targets, read_face_poses
from realizer.lexicon.motion_files import MotionFile, is_motion_file_name
from realizer.motion.keyposes.reader import read_key_poses
from realizer.motion.murml.hand_shapes import HandShapes
from realizer.motion.murml.reader import read_murml
from realizer.motion.murml.unit import FaceFrames, face_of
from realizer.motion.procanimation_xml import read_procanimation
from realizer.physics.controllers import COMPOUND

Folder = Mapping[str, Element]
"""Documents by their paths in a folder, without `.xml`. A motion file keeps its ending."""

FACE_ROOTS = ("FacePoses", "FACSConfiguration", "FaceInterpolator")
RESOURCES = "Humanoids/"
"""How the paths in Elckerlyc's bindings begin. Its users seldom have all of that tree."""

HANDS = "hands/"
"""The folder of the hand shapes that key poses name."""

_Root = TypeVar("_Root", bound=Element)


class MissingError(RealizerError):
    """The library has nothing of that name."""


class Library:
    """Units by name, which is never a path. Later folders lie over earlier ones, and units in Python over all."""

    def __init__(self, folders: Sequence[Folder], user_units: Mapping[str, MotionUnit]) -> None:
        every = [item for folder in folders for item in folder.items()]
        self._motion_files = {name: root for name, root in every if isinstance(root, MotionFile)}
        every = [(name, root) for name, root in every if name not in self._motion_files]
        self._documents = {name: root for name, root in every if root.name not in (*FACE_ROOTS, COMPOUND)}
        self.controllers = {name: root for name, root in every if root.name == COMPOUND}
        self._face_frames = {name: root for name, root in every if root.name == "FaceInterpolator"}
        self._user_units = user_units
        self._units = dict(user_units)
        self.used_files: set[Path] = set()
        """Those of the units and motion files that have been asked for."""
        self.names = list(dict.fromkeys([*self._documents, *user_units]))
        """Every unit's name."""
        self.face_poses = read_face_poses(root for _, root in every if root.name == "FacePoses")
        self._configurations = {name: root for name, root in every if root.name == "FACSConfiguration"}

    def share(self, lowest: "Library") -> None:
        """Take the units that `lowest` has read from our lowest folder, unless we put anything in the place of one."""
        kept = (self._documents.get(name) is root for name, root in lowest._documents.items())
        if all(kept) and self._user_units.keys().isdisjoint(lowest.names):
            self._units |= lowest._units

    def unit(self, name: str) -> MotionUnit:
        """The unit of this name. The folders may be left out of it, and `.xml` left on."""
        name = _full_name("motion unit", name, [*self.names, *self._motion_files])
        if name not in self._units:
            self._units[name] = self.read(self.document(name))
        return self._units[name]

    def read(self, document: Element) -> MotionUnit:
        """A unit from elsewhere, which may include those of the library."""
        if document.name == "KeyPoses":
            return read_key_poses(document, self._hand_shape)
        if document.name == MURML_ROOT:
            return read_murml(document, HandShapes(self._hand_names, self._hand_shape), self._morph_targets)
        return read_procanimation(document, self.document)

    def document(self, name: str) -> Element:
        """The file of a unit."""
        if is_motion_file_name(name) and name not in self._documents:
            return self._motion_file(name).imported(self.face_poses, face=False)
        return self._used(self._documents[_full_name("motion unit", name, self._documents)])

    def controller(self, name: str) -> Element:
        """The compound controller of this name."""
        return self.controllers[_full_name("controller", name, self.controllers)]

    def description(self, name: str) -> str:
        """What the unit's author says that it is."""
        name = _full_name("motion unit", name, [*self.names, *self._motion_files])
        if name in self._user_units:
            return getattr(self._user_units[name], "description", "")
        return self.document(name).string("description", "")

    def face_pose(self, name: str) -> FacePose:
        """The pose of this id, or that in a `<FACSConfiguration>` file."""
        if name in self.face_poses:
            return self.face_poses[name]
        try:
            root = self._configurations[_full_name("face pose", name, self._configurations)]
        except MissingError:
            if name.startswith(RESOURCES):
                raise
            raise MissingError(unknown("face pose", name, [*self._configurations, *self.face_poses])) from None
        return FacePose(facs_configuration(root, self.face_poses), "")

    def face_frames(self, name: str, kind: str = "MORPH") -> FaceFrames:
        """Those of a `<FaceInterpolator>` with this `kind` of parts, a motion file or MURML."""
        if is_motion_file_name(name):
            root = self._motion_file(name).imported(self.face_poses, face=True)
            return FaceFrames(*face_frames(root, kind, self.face_poses))
        in_murml = (other for other, root in self._documents.items() if root.name == MURML_ROOT)
        name = _full_name("FaceInterpolator", name, [*in_murml, *self._face_frames])
        if name in self._face_frames:
            return FaceFrames(*face_frames(self._face_frames[name], kind, self.face_poses))
        return face_of(self.unit(name))

    @cached_property
    def _morph_targets(self) -> dict[str, Array]:
        return morph_targets(self.face_poses)

    def _motion_file(self, name: str) -> MotionFile:
        return self._used(self._motion_files[_full_name("motion file", name, self._motion_files)])

    def _used(self, root: _Root) -> _Root:
        if root.file:
            self.used_files.add(Path(root.file))
        return root

    @property
    def _hand_names(self) -> list[str]:
        return [name.removeprefix(HANDS) for name in self._documents if name.startswith(HANDS)]

    def _hand_shape(self, name: str) -> MotionUnit:
        full = f"{HANDS}{name}".removesuffix(".xml")
        if full not in self._documents:
            raise RealizerError(unknown("hand shape", name, self._hand_names))
        if (kind := self._documents[full].name) in ("KeyPoses", MURML_ROOT):
            raise RealizerError(f"the hand shape '{name}' must turn the fingers' joints, which <{kind}> does not")
        return self.unit(full)


def _full_name(what: str, name: str, names: Collection[str]) -> str:
    """The last of `names` that ends in `name`. A path of Elckerlyc's also finds one that has lost its first folders."""
    name = name.removesuffix(".xml")
    steps = name.split("/")
    tails = ["/".join(steps[first:]) for first in range(len(steps) if name.startswith(RESOURCES) else 1)]
    for tail in tails:
        if tail in names:
            return tail
        found = [full for full in names if full.endswith(f"/{tail}")]
        if found and (tail == name or "/" in tail):
            return found[-1]
    if name.startswith(RESOURCES):
        raise MissingError(f"'{name[:200]}.xml' is in none of the folders that `motion_units` names")
    raise MissingError(unknown(what, name, names))
