"""Draws docs/pictures/stride.png: one stride of a walk, from the side and the front."""

from pathlib import Path

from PIL import Image

from realizer import Realizer
from realizer.export.camera import View, cameras
from realizer.export.portrait import PortraitRenderer
from realizer.formats.avatar import default_avatar

BLOCK = '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b"><locomotion id="w" target="0,9"/></bml>'
WIDTH, HEIGHT = 150, 230

if __name__ == "__main__":
    realizer = Realizer(idle=False)
    realizer.perform(BLOCK)
    frames = [tick.frames["default"] for tick in realizer.run(4)][-66::8][:8]
    sheet, renderer = Image.new("RGB", (WIDTH * len(frames), 2 * HEIGHT)), PortraitRenderer(default_avatar())
    for row, view in enumerate((View("body", "side"), View("body", "front"))):
        for column, (frame, camera) in enumerate(zip(frames, cameras(frames, view, (WIDTH, HEIGHT)), strict=True)):
            sheet.paste(renderer.render(frame, camera), (column * WIDTH, row * HEIGHT))
    sheet.quantize(192).save(Path(__file__).parents[1] / "docs/pictures/stride.png", optimize=True)
