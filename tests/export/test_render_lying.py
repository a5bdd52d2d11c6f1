import numpy as np
import pytest
from stage import Stage, block, forward

from realizer.export.camera import View, cameras
from realizer.export.model import Model
from realizer.export.rasterizer import rasterize
from realizer.formats.avatar import default_avatar


@pytest.fixture(scope="module")
def frames():
    """Standing, and lying."""
    frames = (
        Stage(fps=2).play(seconds=0.5).play(block('<postureShift id="p"><stance type="LYING"/></postureShift>')).frames
    )
    return [frames[0], frames[-1]]


@pytest.mark.parametrize("angle", ["front", "three-quarter", "side"])
def test_one_who_lies_down_stays_in_the_picture(frames, angle):
    camera = cameras(frames, View("body", angle), (100, 140))[-1]
    left, top, right, bottom = rasterize(Model(default_avatar()).pose(frames[-1]), camera).getchannel(3).getbbox()
    assert min(left, top, 100 - right, 140 - bottom) > 0


def test_the_close_up_is_taken_from_before_the_face(frames):
    for frame, camera in zip(frames, cameras(frames, View("face"), (80, 80)), strict=True):
        assert np.dot(camera.axes[:, 2], forward(frame, "skullbase")) > 0.95
