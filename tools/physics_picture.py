"""Draws docs/pictures/physics.png, one performance without physics and with it: `python -m tools.physics_picture`."""

from pathlib import Path

from PIL import Image

from realizer import Frame, Realizer
from realizer.bml.namespaces import CORE
from realizer.export.camera import View, cameras
from realizer.export.portrait import PortraitRenderer
from realizer.formats.avatar import default_avatar

_SIZE = (150, 300)
_BEAT = f'<bml xmlns="{CORE}" id="b"><gesture id="g" lexeme="BEAT" mode="BOTH_HANDS" stroke="0.6"/></bml>'
_PUSHED_AT = 2.5
_MOMENTS = (0.45, 0.65, 0.95, 2.5, 2.65, 2.8, 3.2, 3.8)


def _frames(physics: bool) -> list[Frame]:
    with Realizer(idle=False, physics=physics) as realizer:
        realizer.perform(_BEAT)
        ticks = list(realizer.run(_PUSHED_AT))
        realizer.push((0, 0, -55))
        ticks += realizer.run(2)
    return [ticks[round(60 * time) - 1].frames["default"] for time in _MOMENTS]


def main() -> None:
    frames, renderer = [*_frames(physics=False), *_frames(physics=True)], PortraitRenderer(default_avatar())
    camera = cameras(frames, View("body", "side"), _SIZE)[0]
    sheet = Image.new("RGB", (_SIZE[0] * len(_MOMENTS), 2 * _SIZE[1]))
    for place, frame in enumerate(frames):
        row, column = divmod(place, len(_MOMENTS))
        sheet.paste(renderer.render(frame, camera), (column * _SIZE[0], row * _SIZE[1]))
    sheet.save(Path(__file__).parents[1] / "docs/pictures/physics.png", optimize=True)


if __name__ == "__main__":
    main()
