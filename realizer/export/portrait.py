"""Pictures of a character, with no browser or graphics card."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from realizer.body.frame import Frame
from realizer.export.camera import Camera, Size, View, cameras
from realizer.export.lighting import backdrop
from realizer.export.markers import mark
from realizer.export.rasterizer import rasterize
from realizer.export.skinning import Model, Posed
from realizer.formats.avatar import Avatar

Painter = Callable[[Sequence[Posed], Camera], Image.Image]
"""Draws lit surfaces on a transparent ground, as premultiplied `RGBa`."""

_WHOLE_BODY = View()


class PortraitRenderer:
    """Draws frames on one avatar, whose meshes and textures it decodes once."""

    def __init__(self, avatar: Avatar, painter: Painter = rasterize) -> None:
        self._model = Model(avatar)
        self._painter = painter

    def picture(
        self,
        frame: Frame,
        view: View = _WHOLE_BODY,
        size: Size = (300, 420),
        targets: Mapping[str, ArrayLike] | None = None,
    ) -> Image.Image:
        """An RGB picture of `frame`, with a marker at each of the `targets`' positions in the world [m]."""
        return self.shoot(frame, cameras([frame], view, size)[0], targets)

    def shoot(self, frame: Frame, camera: Camera, targets: Mapping[str, ArrayLike] | None = None) -> Image.Image:
        """The same through a given camera, for a series of pictures that are to be compared."""
        surfaces = self._model.pose(frame)
        picture = backdrop(camera, surfaces)
        markers = {name: np.asarray(position, dtype=np.float64) for name, position in (targets or {}).items()}
        toward_camera = camera.axes[:, 2]
        behind = {name: at for name, at in markers.items() if (at - frame.root) @ toward_camera < 0}
        mark(picture, camera, behind)
        figure = self._painter(surfaces, camera).convert("RGBA")
        picture.paste(figure, mask=figure)
        mark(picture, camera, {name: at for name, at in markers.items() if name not in behind})
        return picture
