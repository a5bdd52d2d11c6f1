"""Draws docs/pictures/hello.png from a performance of examples/hello.xml: `python -m tools.readme_picture`."""

from pathlib import Path

from PIL import Image

from realizer import Config, Realizer
from realizer.export.camera import View
from realizer.export.portrait import PortraitRenderer
from realizer.formats.avatar import default_avatar

_ROOT = Path(__file__).parents[1]
_SIZE = (440, 500)
_MOMENTS = (("wave", "strokeEnd", "upper"), ("nod", "start", "face"), ("show", "stroke", "upper"))


def main() -> None:
    with Realizer(Config(voice="en-us")) as realizer:
        times = realizer.perform((_ROOT / "examples/hello.xml").read_bytes()).prediction.behaviors
        ticks = list(realizer.run())
    renderer = PortraitRenderer(default_avatar())
    strip = Image.new("RGB", (_SIZE[0] * len(_MOMENTS), _SIZE[1]))
    for place, (behavior, point, framing) in enumerate(_MOMENTS):
        tick = next(tick for tick in ticks if tick.time >= times[behavior][point])
        strip.paste(renderer.picture(tick.frames["default"], View(framing), _SIZE), (place * _SIZE[0], 0))
    strip.save(_ROOT / "docs/pictures/hello.png", optimize=True)


if __name__ == "__main__":
    main()
