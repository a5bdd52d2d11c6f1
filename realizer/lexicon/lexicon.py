"""Everything that a character can do: the shipped library and bindings, with the user's laid over them."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from realizer.base.data import data_folder
from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import read_xml_file
from realizer.body.face import VISEMES
from realizer.body.quaternion import Array
from realizer.lexicon.bindings import Binding, Bindings, read_bindings
from realizer.lexicon.library import Library, xml_files


class Lexicon:
    """Loading it checks that every binding names a unit that can be read."""

    def __init__(self, unit_folders: tuple[Path, ...] = (), binding_folders: tuple[Path, ...] = ()) -> None:
        self.library = Library((data_folder("motion_units"), *unit_folders))
        folders = (*reversed(binding_folders), data_folder("bindings"))
        files = [path for folder in folders for path in xml_files(folder)]
        self.bindings = Bindings(entry for path in files for entry in read_bindings(read_xml_file(path)))
        for entry in self.bindings.entries:
            self.description(entry)

    def description(self, entry: Binding) -> str:
        """What the unit of `entry` is said to be. Raises if there is no such unit, or it cannot be read."""
        try:
            if entry.source.name != "FaceUnit":
                self.library.unit(entry.unit)
                return self.library.description(entry.unit)
            if entry.unit not in self.library.face_poses:
                raise RealizerError(unknown("face pose", entry.unit, self.library.face_poses))
            return self.library.face_poses[entry.unit].description
        except RealizerError as error:
            raise (error if error.file else entry.source.error(error.message)) from None

    @cached_property
    def visemes(self) -> Array:
        """(15, 52): each viseme as face weights."""
        return np.array([self.library.face_poses[viseme].weights for viseme in VISEMES])

    @cached_property
    def action_units(self) -> dict[int, str]:
        """The ids of the face poses that are action units, by number."""
        names = (name for name in self.library.face_poses if name.startswith("AU") and name[2:].isdecimal())
        return {int(name[2:]): name for name in names}


@cache
def shipped_lexicon() -> Lexicon:
    """The lexicon with no folders of the user's. All worlds share it, and so its baked tracks."""
    return Lexicon()
