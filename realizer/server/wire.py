"""The messages of `/frames`. `docs/reference/service.md` describes them for those who write a decoder."""

import struct
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar

import numpy as np

from realizer.bml.feedback import camel_case
from realizer.body.face import SHAPES
from realizer.body.frame import SAMPLE_RATE, Frame
from realizer.body.joints import JOINTS, PARENT_INDEX
from realizer.engine.character import Character
from realizer.engine.world import World
from realizer.formats.compact.parameters import Coding
from realizer.speech.audio_mixer import sample_at

VERSION = 1
_FIXED = struct.Struct("<dQII")
"""Time, the index of the first sample, the character's place in the header, the number of samples."""
_FLOAT32, _INT16 = np.dtype("<f4"), np.dtype("<i2")

PICTURE_OUTLINE = (10, 297, 284, 389, 454, 361, 397, 379, 400, 152, 176, 150, 172, 132, 234, 162, 54, 67)
PICTURE_LANDMARKS = (
    *PICTURE_OUTLINE,
    *(33, 133, 362, 263),  # The corners of the eyes.
    *(151, 105, 334, 168, 4, 2, 129, 358, 205, 425),  # Forehead, brows, nose and cheeks.
    *(61, 291, 0, 81, 13, 311, 178, 14, 402, 17),  # The lips.
)
"""The points of MediaPipe's face mesh that come with a picture, in their order."""


@dataclass(frozen=True, slots=True)
class SkeletonData:
    """Parents come before their children. An offset is from the parent [m]."""

    names: list[str]
    parents: list[int]
    offsets: list[list[float]]


@dataclass(frozen=True, slots=True)
class CharacterData:
    """`avatar` changes whenever the file at `characters/{id}/avatar` does."""

    id: str
    skeleton: SkeletonData
    avatar: str


@dataclass(frozen=True, slots=True)
class Header:
    """Sent first, and again when it changes."""

    type: ClassVar[str] = "header"

    version: int
    fps: float
    sample_rate: int
    face_names: list[str]
    characters: list[CharacterData]
    coding: Coding | None = field(default=None, metadata={"optional": True})
    """That of `format=compact`."""


@dataclass(frozen=True, slots=True)
class TargetData:
    """In metres."""

    position: list[float]
    size: list[float] | None


@dataclass(frozen=True, slots=True)
class TargetsMessage:
    """All targets. Sent to those who ask for it, at first and when one changes."""

    type: ClassVar[str] = "targets"

    targets: dict[str, TargetData]


@dataclass(frozen=True, slots=True)
class PhysicalMessage:
    """Each character's `Frame.physical`. Sent to those who ask for it, at first and when it changes."""

    type: ClassVar[str] = "physical"

    parts: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class PictureMessage:
    """The live picture of a face, for those who ask for it. With no `image` it is gone, as all are after a header."""

    type: ClassVar[str] = "picture"

    character_id: str
    image: str | None
    """A JPEG file in Base64."""
    landmarks: list[list[float]]
    """`PICTURE_LANDMARKS` as MediaPipe gives them: x and z in widths of the image, y in heights, from its top left."""


def header_of(characters: list[Character], fps: float) -> Header:
    """The header for these characters."""
    data = []
    for character in characters:
        avatar = character.avatar
        skeleton = SkeletonData(list(JOINTS), PARENT_INDEX.tolist(), avatar.skeleton.offsets.tolist())
        data.append(CharacterData(character.id, skeleton, avatar.digest))
    return Header(VERSION, fps, SAMPLE_RATE, list(SHAPES), data)


def target_data(world: World) -> dict[str, TargetData]:
    """The world's targets by id."""
    return {
        name: TargetData(target.position.tolist(), None if target.size is None else target.size.tolist())
        for name, target in world.targets.by_id.items()
    }


def to_json(value: Any) -> Any:
    """One of these messages as JSON data, with its names in camel case."""
    if is_dataclass(value):
        data = {"type": value.type} if hasattr(value, "type") else {}
        for each in fields(value):
            item = getattr(value, each.name)
            if item or not each.metadata.get("optional"):
                data[camel_case(each.name)] = to_json(item)
        return data
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return [to_json(item) for item in value] if isinstance(value, list) else value


def binary_frame(time: float, place: int, frame: Frame) -> bytes:
    """The fixed part; root, rotations and face as float32; then the samples as int16. All little-endian."""
    fixed = _FIXED.pack(time, sample_at(time) - len(frame.audio), place, len(frame.audio))
    return fixed + pose_bytes(frame) + frame.audio.astype(_INT16, copy=False).tobytes()


def pose_bytes(frame: Frame) -> bytes:
    """Root, rotations and face, as little-endian float32."""
    return np.concatenate((frame.root, frame.rotations.ravel(), frame.weights), dtype=_FLOAT32).tobytes()


def json_frame(time: float, name: str, frame: Frame) -> dict[str, Any]:
    """The same as JSON data."""
    return {
        "type": "frame",
        "characterId": name,
        "time": time,
        "sample": sample_at(time) - len(frame.audio),
        "root": frame.root.round(6).tolist(),
        "rotations": frame.rotations.round(6).tolist(),
        "face": frame.weights.round(4).tolist(),
        "audio": frame.audio.tolist(),
    }


def mixed_pcm(frames: list[Frame]) -> bytes:
    """The sound of them all. They end together, but a newcomer's may begin later."""
    mix = np.zeros(max(len(frame.audio) for frame in frames), np.int32)
    for frame in frames:
        mix[len(mix) - len(frame.audio) :] += frame.audio
    return mix.clip(-(2**15), 2**15 - 1).astype(_INT16).tobytes()
