"""What a client sends on `/characters/{id}/picture`: the live picture of a face, with its landmarks."""

import base64
import io
from typing import Annotated

from fastapi import WebSocket
from pydantic import Base64Bytes, Field, ValidationError
from starlette.exceptions import HTTPException

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError
from realizer.engine.commands import Number
from realizer.server import wire
from realizer.server.command_models import Body
from realizer.server.problems import socket_error
from realizer.server.rate_limit import RateLimit
from realizer.server.served_world import ServedWorld

PICTURES_A_SECOND = 20
IMAGE_BYTES = 24_000
IMAGE_SIDE = 256
"""[pixels]"""
MESSAGE_CHARACTERS = 40_000

_Coordinate = Annotated[Number, Field(ge=-2, le=2)]


class _Picture(Body):
    image: Base64Bytes | None
    landmarks: list[tuple[_Coordinate, _Coordinate, _Coordinate]] = Field(default_factory=list)


class PictureSocket:
    """The picture lasts no longer than the socket. A message that is refused gets an error, and changes nothing."""

    def __init__(self, websocket: WebSocket, served: ServedWorld, character: str) -> None:
        self._websocket = websocket
        self._served = served
        self._character = character
        self._rate_limit = RateLimit(PICTURES_A_SECOND)

    async def listen(self) -> None:
        """Until the client leaves, or sends for a character that has been removed."""
        try:
            while (message := await self._websocket.receive())["type"] != "websocket.disconnect":
                try:
                    await self._take(message.get("text"))
                except (RealizerError, ValidationError, HTTPException) as error:
                    await self._websocket.send(socket_error(error, None))
                    if isinstance(error, NotFoundError):
                        return
        finally:
            self._served.pictures.remove(self, self._character)

    async def _take(self, text: str | None) -> None:
        picture = _parse(text)
        if picture.image is None:
            self._served.pictures.remove(self, self._character)
            return
        self._rate_limit.take_message()
        _check_image(picture.image)
        if len(picture.landmarks) != len(wire.PICTURE_LANDMARKS):
            raise RealizerError(f"landmarks: a picture has {len(wire.PICTURE_LANDMARKS)}, not {len(picture.landmarks)}")
        await self._served.until_free()
        if self._character not in self._served.world.characters:
            raise NotFoundError(f"the character '{self._character}' has been removed")
        image, landmarks = base64.b64encode(picture.image).decode(), [list(each) for each in picture.landmarks]
        self._served.pictures.show(self, wire.PictureMessage(self._character, image, landmarks))


def _parse(text: str | None) -> _Picture:
    if text is None:
        raise RealizerError("a picture is sent as JSON text, with its image in Base64")
    if len(text) > MESSAGE_CHARACTERS:
        raise TooLargeError(
            f"a message may have at most {MESSAGE_CHARACTERS} characters, its image {IMAGE_BYTES} bytes"
        )
    return _Picture.model_validate_json(text)


def _check_image(image: bytes) -> None:
    """Only its header is read. A small file could otherwise make each viewer decode a huge image."""
    from PIL.JpegImagePlugin import JpegImageFile

    if len(image) > IMAGE_BYTES:
        raise TooLargeError(f"image: it may have at most {IMAGE_BYTES} bytes, not {len(image)}")
    try:
        width, height = JpegImageFile(io.BytesIO(image)).size
    except (OSError, SyntaxError, ValueError):
        raise RealizerError("image: it is not a JPEG file") from None
    if max(width, height) > IMAGE_SIDE:
        raise TooLargeError(f"image: it may have at most {IMAGE_SIDE} pixels a side, not {width} by {height}")
