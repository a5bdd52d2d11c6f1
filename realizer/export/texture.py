"""The base colour textures of a glTF file, decoded and sampled with mipmaps."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.formats.glb import Glb, pick

Floats = NDArray[np.float32]

GAMMA = 2.2
_LARGEST_SIDE = 2048
_MOST_PIXELS = 8192 * 8192
_CLAMP = 33071
_TO_LINEAR = np.array([GAMMA, GAMMA, GAMMA, 1], np.float32)


@dataclass(frozen=True, eq=False)
class Texture:
    """An RGBA image with its origin at the top left."""

    image: Image.Image
    repeats: tuple[bool, bool]

    @cached_property
    def _levels(self) -> list[NDArray[np.uint8]]:
        levels = [self.image.split()]  # Apart, since Pillow would blacken what is transparent.
        while min(levels[-1][0].size) > 8:
            levels.append(tuple(band.reduce(2) for band in levels[-1]))
        return [np.asarray(Image.merge("RGBA", bands)) for bands in levels]

    def sample(self, uv: Floats, step: float) -> Floats:
        """Linear RGBA (n, 4) at `uv` (n, 2), blurred for samples that are `step` apart in it."""
        texels_per_pixel = step * np.sqrt(self.image.width * self.image.height)
        level = int(np.clip(np.log2(max(texels_per_pixel, 1.0)), 0, len(self._levels) - 1))
        height, width, _ = self._levels[level].shape
        texels = self._levels[level].reshape(-1, 4)
        (x0, x1, fx), (y0, y1, fy) = (
            _neighbours(uv[:, axis], size, self.repeats[axis]) for axis, size in enumerate((width, height))
        )
        a, b, c, d = (texels.take(y * width + x, axis=0).astype(np.float32) for y in (y0, y1) for x in (x0, x1))
        top, bottom = a + (b - a) * fx, c + (d - c) * fx
        return np.asarray(((top + (bottom - top) * fy) / 255) ** _TO_LINEAR)


def read_texture(glb: Glb, index: int, images: dict[int, Image.Image]) -> Texture | None:
    """A file's texture, if it has an image that we read. `images` has those that are decoded, and gains this one."""
    texture = pick(glb.document.textures, index, "texture")
    source = texture.webp_source if texture.source is None else texture.source
    if source is None:
        return None
    if source not in images:
        images[source] = _decode(glb.image(source), source)
    if texture.sampler is None:
        return Texture(images[source], (True, True))
    sampler = pick(glb.document.samplers, texture.sampler, "sampler")
    return Texture(images[source], (sampler.wrap_s != _CLAMP, sampler.wrap_t != _CLAMP))


def _decode(data: memoryview, index: int) -> Image.Image:
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as stored:
            if stored.width * stored.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            image = stored.convert("RGBA")
    except Image.DecompressionBombError:
        raise RealizerError(f"image {index} has more pixels than 8192 x 8192") from None
    except (OSError, ValueError, SyntaxError):
        raise RealizerError(f"image {index} is not a readable PNG, JPEG or WebP") from None
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    return image


def _neighbours(at: Floats, size: int, repeats: bool) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
    place = (at - np.floor(at) if repeats else np.clip(at, 0, 1)) * size - 0.5
    floor = np.floor(place)
    first = floor.astype(np.int32)
    low, high = (n % size if repeats else np.clip(n, 0, size - 1) for n in (first, first + 1))
    return low, high, (place - floor)[:, None]
