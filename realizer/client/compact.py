"""Frames from the messages of `/frames?format=compact`."""

import json

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE, Frame
from realizer.body.joints import JOINTS
from realizer.body.skeleton import Skeleton
from realizer.engine.results import Tick
from realizer.formats.compact.parameters import Coding
from realizer.formats.compact.stream import Decoder


class CompactDecoder:
    """Give it every message of one socket, in order."""

    def __init__(self) -> None:
        self._decoder: Decoder | None = None
        self._characters: list[tuple[str, Skeleton]] = []

    def decode(self, message: str | bytes) -> Tick | None:
        """A tick with one character's frame, if this message completes one.

        A damaged or missing packet raises a `RealizerError`; frames come again with the next intra frame.
        """
        if isinstance(message, str):
            self._read_text(message)
            return None
        if self._decoder is None:
            raise RealizerError("the compact stream must begin with its header")
        if (decoded := self._decoder.decode(message)) is None:
            return None
        name, skeleton = self._characters[decoded.place]
        frame = Frame(skeleton, decoded.root, decoded.rotations, decoded.face, decoded.audio)
        return Tick(decoded.sample / SAMPLE_RATE, [], {name: frame})

    def _read_text(self, text: str) -> None:
        try:
            if (header := json.loads(text))["type"] != "header":
                return
            self._decoder = None
            self._characters = [
                (each["id"], Skeleton(np.array(each["skeleton"]["offsets"], dtype=np.float64).reshape(len(JOINTS), 3)))
                for each in header["characters"]
            ]
            coding = header["coding"]
            known = Coding(coding["version"], coding["quality"], coding["steps"], coding["groups"])
            self._decoder = Decoder(known, len(self._characters))
        except (ValueError, LookupError, TypeError):
            raise RealizerError("this is not the header of a compact stream; ask for /frames?format=compact") from None
