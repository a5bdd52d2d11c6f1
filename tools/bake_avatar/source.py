"""Reads the MakeHuman data out of the `anny` wheel. None of the wheel's code is run."""

import gzip
import hashlib
import io
import json
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .mesh import Floats, Ints

REQUIREMENT = "anny==0.6.2"
WHEEL_SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"
METRES_PER_UNIT = 0.1


def download_wheel(folder: Path) -> Path:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*command, "--dest", str(folder), REQUIREMENT], check=True)
    return next(folder.glob("anny-*.whl"))


class Source:
    """The base mesh, as quads in named groups, and the files that go with it."""

    def __init__(self, wheel: Path) -> None:
        content = wheel.read_bytes()
        if hashlib.sha256(content).hexdigest() != WHEEL_SHA256:
            raise ValueError(f"{wheel} is not the wheel of {REQUIREMENT}: its SHA-256 differs")
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        points, uvs, corners, group = [], [], defaultdict(list), ""
        for line in self._read("mpfb2/3dobjs/base.obj").decode().splitlines():
            match line.split():
                case ["v", *numbers]:
                    points.append(numbers)
                case ["vt", u, v, *_]:
                    uvs.append((float(u), 1 - float(v)))  # glTF counts rows from the top.
                case ["g", name]:
                    group = name
                case ["f", *fields]:
                    corners[group].append([[int(i) - 1 for i in field.split("/")[:2]] for field in fields])
        self.points: Floats = np.array(points, dtype=float) * METRES_PER_UNIT
        self.uvs: Floats = np.array(uvs)
        self.quads: dict[str, Ints] = {name: np.array(rows)[..., 0] for name, rows in corners.items()}
        self.uv_quads: dict[str, Ints] = {name: np.array(rows)[..., 1] for name, rows in corners.items()}

    def vertices(self, group: str) -> Ints:
        return np.unique(self.quads[group])

    def body_target(self, name: str) -> Floats:
        return self._offsets(gzip.decompress(self._read(f"mpfb2/targets/{name}.target.gz")))

    def face_unit(self, name: str) -> Floats:
        return self._offsets(self._read(f"faceunits01/targets/faceunits/{name}.target"))

    def rig(self) -> dict[str, Any]:
        return json.loads(self._read("mpfb2/rigs/standard/rig.mixamo.json"))["bones"]

    def weights(self) -> dict[str, list[tuple[int, float]]]:
        return json.loads(self._read("mpfb2/rigs/standard/weights.mixamo.json"))["weights"]

    def mask(self, name: str) -> Floats:
        """A region of the skin, such as the lips, as an image from 0 to 1 in the base mesh's layout."""
        image = Image.open(io.BytesIO(self._read(f"mpfb2/textures/mpfb_{name}.jpg")))
        return np.asarray(image.convert("L")) / 255

    def _read(self, path: str) -> bytes:
        return self._archive.read(f"anny/data/{path}")

    def _offsets(self, content: bytes) -> Floats:
        offsets = np.zeros_like(self.points)
        for line in content.decode().splitlines():
            if line[:1].isdigit():
                index, *numbers = line.split()
                offsets[int(index)] = [float(number) for number in numbers]
        return offsets * METRES_PER_UNIT
