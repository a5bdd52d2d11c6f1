"""Files that were handed to one world, for its BML and calls to name."""

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.body.unit import MotionUnit
from realizer.formats.avatar import Avatar, is_avatar, load_avatar
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.motion_files import imported, is_motion_file_name
from realizer.lexicon.spelling import read_document
from realizer.physics.controllers import COMPOUND, read_compound
from realizer.speech.sound import Sound, is_sound

Asset = Avatar | MotionUnit | Sound | Element


class Assets:
    """One world's avatars, motion units, sounds and controllers, by name. A bad one is refused when it is added."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.avatars: dict[str, Avatar] = {}
        self.units: dict[str, MotionUnit] = {}
        self.sounds: dict[str, Sound] = {}
        self.controllers: dict[str, Element] = {}
        self.sizes: dict[str, int] = {}
        self.lexicon = lexicon
        """The world's, which is replaced when its files change."""

    def add(self, name: str, data: bytes) -> None:
        """Keep audio, an avatar or a motion unit, in place of any asset of that name."""
        self.check_room(name, len(data))
        self.keep(name, self.read(name, data), len(data))

    def check_room(self, name: str, size: int) -> None:
        """Raise if an asset of this name and size [bytes] cannot be kept."""
        if not 0 < len(name) <= limits().id_characters:
            raise RealizerError(f"an asset needs a name of 1 to {limits().id_characters} characters")
        others = [taken for other, taken in self.sizes.items() if other != name]
        if len(others) >= limits().assets_in_world or sum(others) + size > limits().asset_bytes_in_world:
            most = f"{limits().assets_in_world} assets of {limits().asset_bytes_in_world} bytes in all"
            raise TooLargeError(f"a world may have at most {most}", file=name)

    def read(self, name: str, data: bytes) -> Asset:
        """The slow part of `add`. It changes nothing, so any thread may do it."""
        if is_motion_file_name(name) and not name.lower().endswith(".glb"):  # That is an avatar.
            return self.lexicon.library.read(imported(data, name, self.lexicon.library.face_poses, face=False))
        limit = limits().asset_bytes if is_avatar(name, data) or is_sound(name, data) else limits().block_bytes
        if len(data) > limit:
            raise TooLargeError(f"this kind of asset may have at most {limit} bytes", file=name)
        if is_avatar(name, data):
            return load_avatar(data, name)
        if is_sound(name, data):
            return Sound.of(name, data).checked()
        root = read_document(data, name)
        if root.name != COMPOUND:
            return self.lexicon.library.read(root)
        read_compound(root)
        return root

    def keep(self, name: str, asset: Asset, size: int) -> None:
        """Store what `read` has made of `size` bytes."""
        self.check_room(name, size)
        self._forget(name)
        if isinstance(asset, Avatar):
            self.avatars[name] = asset
        elif isinstance(asset, Sound):
            self.sounds[name] = asset
        elif isinstance(asset, Element):
            self.controllers[name] = asset
        else:
            self.units[name] = asset
        self.sizes[name] = size

    def add_unit(self, name: str, unit: MotionUnit) -> None:
        """Keep a motion unit that is written in Python, in place of any asset of that name."""
        self._forget(name)
        self.units[name], self.sizes[name] = unit, 0

    def remove(self, name: str) -> None:
        """Forget an asset. What is using it goes on."""
        if name not in self.sizes:
            raise NotFoundError(unknown("asset", name, self.sizes))
        self._forget(name)

    def avatar(self, name: str) -> Avatar:
        """The avatar of this name."""
        if name not in self.avatars:
            raise NotFoundError(unknown("avatar asset", name, self.avatars))
        return self.avatars[name]

    def _forget(self, name: str) -> None:
        for by_name in (self.avatars, self.units, self.sounds, self.controllers, self.sizes):
            by_name.pop(name, None)
