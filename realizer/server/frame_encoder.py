"""The messages that one viewer of `/frames` gets, in the format that it has asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pydantic_core import to_json

from realizer.body.frame import Frame
from realizer.engine.character import Character
from realizer.engine.world import World
from realizer.formats.compact.parameters import Coding
from realizer.formats.compact.stream import Encoder
from realizer.server import wire
from realizer.server.face_pictures import FacePictures, Picture
from realizer.speech.audio_mixer import sample_at

Format = Literal["binary", "json", "pcm", "compact"]


@dataclass(frozen=True, slots=True)
class FrameOptions:
    """The query of `/frames`. With no `character`, all are sent."""

    format: Format
    fps: float
    character: str | None
    targets: bool
    physical: bool
    quality: int
    sound: bool
    pictures: bool


class FrameEncoder:
    """It remembers what its viewer has been told, and tells it again only when that changes."""

    def __init__(self, options: FrameOptions, pictures: FacePictures) -> None:
        self._options = options
        self._pictures = pictures
        self._sent_pictures: dict[str, Picture | None] = {}
        self._coding = Coding.at(options.quality) if options.format == "compact" else None
        self._compact: list[Encoder] = []
        self._characters: list[Character] | None = None
        self._targets_version: int | None = None
        self._physical: dict[str, list[str]] | None = None

    def messages(self, world: World, time: float, frames: Mapping[str, Frame]) -> list[str | bytes]:
        """For the frames at this time [s], and for what has changed before them."""
        options, messages = self._options, list[str | bytes]()
        characters = [
            world.characters[name] for name in frames if options.character in (None, name) and name in world.characters
        ]
        if characters != self._characters:
            self._characters = characters
            self._sent_pictures.clear()
            messages.append(self._header(characters))
        if options.targets and world.targets.version != self._targets_version:
            self._targets_version = world.targets.version
            messages.append(_text(wire.TargetsMessage(wire.target_data(world))))
        if options.physical:
            parts = {each.id: sorted(frames[each.id].physical) for each in characters}
            if parts != self._physical:
                self._physical = parts
                messages.append(_text(wire.PhysicalMessage(parts)))
        if options.pictures:
            for each in characters:
                if (picture := self._pictures.get(each.id)) is not self._sent_pictures.get(each.id):
                    self._sent_pictures[each.id] = picture
                    messages.append(picture.text if picture else _text(wire.PictureMessage(each.id, None, [])))
        if options.format == "pcm" and characters:
            messages.append(wire.mixed_pcm([frames[each.id] for each in characters]))
        for place, character in enumerate(characters):
            frame = frames[character.id]
            if options.format == "binary":
                messages.append(wire.binary_frame(time, place, frame))
            elif options.format == "json":
                messages.append(to_json(wire.json_frame(time, character.id, frame)).decode())
            elif options.format == "compact":
                messages += self._compact[place].packets(sample_at(time), frame, sound=options.sound)
        return messages

    def _header(self, characters: list[Character]) -> str:
        """Each compact stream begins anew after it."""
        if self._coding:
            self._compact = [Encoder(self._coding, place) for place in range(len(characters))]
        return _text(replace(wire.header_of(characters, self._options.fps), coding=self._coding))


def _text(message: object) -> str:
    return to_json(wire.to_json(message)).decode()
