"""The live pictures of people's faces in one world. Only the latest of each character is kept, while it is shown."""

import asyncio
from collections.abc import Container
from dataclasses import dataclass

from pydantic_core import to_json
from starlette.exceptions import HTTPException

from realizer.server import wire

PICTURES_IN_WORLD = 8
SECONDS_SHOWN = 1.0
"""A sender can fall silent and leave its socket open, as on a broken line."""


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """One that looks like the last is still a new one: by that, a viewer knows that its line has not stalled."""

    sender: object
    text: str
    """Its `PictureMessage` as JSON, which all viewers share."""
    expiry: asyncio.TimerHandle


class FacePictures:
    """For the event loop only. A `sender` is any object that stands for one client."""

    def __init__(self) -> None:
        self._by_character: dict[str, Picture] = {}

    def get(self, character: str) -> Picture | None:
        return self._by_character.get(character)

    def show(self, sender: object, message: wire.PictureMessage) -> None:
        """In the place of that sender's last one."""
        character = message.character_id
        last = self._by_character.get(character)
        if last and last.sender is not sender:
            raise HTTPException(409, f"another client is showing a picture on the character '{character}'")
        if not last and len(self._by_character) >= PICTURES_IN_WORLD:
            raise HTTPException(409, f"at most {PICTURES_IN_WORLD} characters of a world may show a picture at once")
        self.remove(sender, character)
        expiry = asyncio.get_running_loop().call_later(SECONDS_SHOWN, self.remove, sender, character)
        self._by_character[character] = Picture(sender, to_json(wire.to_json(message)).decode(), expiry)

    def remove(self, sender: object, character: str) -> None:
        """Another sender's picture stays."""
        if (picture := self._by_character.get(character)) and picture.sender is sender:
            self._by_character.pop(character).expiry.cancel()

    def keep_only(self, characters: Container[str]) -> None:
        for character in [each for each in self._by_character if each not in characters]:
            self._by_character.pop(character).expiry.cancel()
