"""Writing a GLB file with one animation: a new file, or an avatar's."""

import json
import struct
from typing import Any

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.formats.glb import chunks_of, read_glb

GENERATOR = "realizer"
TRANSFORM = ("translation", "rotation", "scale")

_FLOAT = 5126
_TYPES = {"rotation": "VEC4", "translation": "VEC3", "weights": "SCALAR"}
_STILL = 1e-7


class AnimatedGlb:
    """Its JSON is `document`. The animation takes the place of any that it had, since players take the first."""

    def __init__(self, times: Array, data: bytes | None = None) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0"}}
        self._buffer = bytearray()
        if data is not None:
            self.document = json.loads(bytes(chunks_of(data)[b"JSON"]).rstrip(b"\0"))
            starts = [self._append(bytes(buffer)) for buffer in read_glb(data).buffers]
            for view in self.document.get("bufferViews", ()):
                view["byteOffset"], view["buffer"] = starts[view["buffer"]] + view.get("byteOffset", 0), 0
        self.document["asset"]["generator"] = GENERATOR
        self._animation: dict[str, Any] = {"name": "performance", "samplers": [], "channels": []}
        self.document["animations"] = [self._animation]
        self._times = times.astype(np.float32)
        self._inputs: dict[int, int] = {}

    def add(self, kind: str, item: dict[str, Any]) -> int:
        """Append to one of the document's lists. Returns the item's index."""
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def animate(self, node: int, path: str, values: Array) -> None:
        """Give a node's `rotation`, `translation` or `weights` a row for each time."""
        if path == "rotation":  # Not every player goes the short way by itself.
            values = quat.unflipped(values)
        rows = np.unique([0, len(values) - 1]) if np.ptp(values, axis=0).max() < _STILL else np.arange(len(values))
        if len(rows) not in self._inputs:
            times = self._times[rows]
            self._inputs[len(rows)] = self._accessor(times, "SCALAR", min=[float(times[0])], max=[float(times[-1])])
        output = self._accessor(values[rows].ravel() if path == "weights" else values[rows], _TYPES[path])
        samplers = self._animation["samplers"]
        self._animation["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self._inputs[len(rows)], "output": output})

    def data(self) -> bytes:
        """The file."""
        self.document["buffers"] = [{"byteLength": len(self._buffer)}]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._buffer))
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _append(self, data: bytes) -> int:
        start = len(self._buffer)
        self._buffer += data + bytes(-len(data) % 4)
        return start

    def _accessor(self, values: Any, kind: str, **bounds: list[float]) -> int:
        data = values.astype("<f4").tobytes()
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": self._append(data), "byteLength": len(data)})
        layout = {"bufferView": view, "componentType": _FLOAT, "count": len(values), "type": kind}
        return self.add("accessors", layout | bounds)
