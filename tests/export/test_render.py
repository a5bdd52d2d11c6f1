import io

import numpy as np
import pytest
from formats.avatar_files import frame_of, stick_figure
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.export.camera import Camera, View, cameras
from realizer.export.model import Model
from realizer.export.portrait import PortraitRenderer
from realizer.export.rasterizer import rasterize
from realizer.formats.avatar import default_avatar

RED, GREEN, BLUE = range(3)


def paint(*rgba, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": list(rgba)}, **more}


def textured(figure, data, **more):
    image = figure.add("images", {"bufferView": figure.add_view(data)})
    use = {"index": figure.add("textures", {"source": image})}
    return {"pbrMetallicRoughness": {"baseColorTexture": use}, **more}


def png(rows):
    stream = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8).repeat(16, 0).repeat(16, 1)).save(stream, "PNG")
    return stream.getvalue()


def close_up(figure, **degrees):
    """The head from the front, with a square of `add_square` over the middle 20 of 40 pixels."""
    avatar = figure.load()
    frame = frame_of(avatar, **degrees)
    camera = Camera(frame.position("skullbase") + np.array([0, 0, 2.2]), np.eye(3), 5.0, (40, 40))
    return np.asarray(rasterize(Model(avatar).pose(frame), camera).convert("RGBA"))


def corners(figure, face=None, **degrees):
    avatar = figure.load()
    frame = frame_of(avatar, face, **degrees)
    return [posed.positions - frame.position("skullbase") for posed in Model(avatar).pose(frame)]


def test_a_square_covers_exactly_its_pixels_without_a_seam():
    figure = stick_figure()
    figure.add_square()
    expected = np.zeros((40, 40))
    expected[10:30, 10:30] = 255
    assert (close_up(figure)[..., 3] == expected).all()


def test_slanted_edges_are_smoothed():
    figure = stick_figure()
    figure.add_square()
    alpha = close_up(figure, skullbase=(0, 0, 20))[..., 3]
    assert ((alpha > 0) & (alpha < 255)).sum() > 30
    assert alpha.sum() / 255 == pytest.approx(400, rel=0.01)


@pytest.mark.parametrize(("red_z", "winner"), [(0.199, GREEN), (0.201, RED)])
def test_the_nearer_surface_hides_the_further(red_z, winner):
    figure = stick_figure()
    figure.add_square(z=red_z, material=paint(1, 0, 0, 1))
    figure.add_square(material=paint(0, 1, 0, 1))
    assert close_up(figure)[20, 20, :3].argmax() == winner


@pytest.mark.parametrize("double_sided", [False, True])
def test_backs_are_seen_only_where_double_sided(double_sided):
    figure = stick_figure()
    figure.add_square(material={"doubleSided": double_sided})
    back = close_up(figure, skullbase=(0, 180, 0))[20, 20]
    assert back.tolist() == (close_up(figure)[20, 20].tolist() if double_sided else [0, 0, 0, 0])


def test_a_texture_is_upright_and_its_holes_show_what_is_behind():
    figure = stick_figure()
    image = png([[(255, 0, 0, 255), (0, 255, 0, 255)], [(255, 0, 0, 0), (255, 0, 0, 255)]])
    figure.add_square(material=textured(figure, image, alphaMode="MASK"))
    figure.add_square(z=0.1, material=paint(0, 0, 1, 1))
    assert close_up(figure)[15:26:10, 15:26:10, :3].argmax(axis=2).tolist() == [[RED, GREEN], [BLUE, RED]]


@pytest.mark.parametrize(("mode", "alpha"), [("BLEND", 128), ("OPAQUE", 255)])
def test_alpha_counts_only_where_the_material_blends(mode, alpha):
    figure = stick_figure()
    figure.add_square(material=paint(1, 1, 1, 0.5, alphaMode=mode))
    assert close_up(figure)[20, 20, 3] == alpha


def test_vertex_colours_may_be_normalized_integers():
    floats, integers = stick_figure(), stick_figure()
    floats.add_square()["attributes"]["COLOR_0"] = floats.add_array([(0, 0.2, 0)] * 4)
    colours = integers.add_array([(0, 51, 0, 255)] * 4, "uint8", normalized=True)
    integers.add_square()["attributes"]["COLOR_0"] = colours
    assert close_up(integers)[20, 20, :3].argmax() == GREEN
    assert (close_up(integers) == close_up(floats)).all()


def test_interleaved_positions_and_a_sparse_morph_are_read():
    figure = stick_figure()
    primitive = figure.add_square(shapes=["jawOpen"])
    rows = np.arange(20, dtype="<f4").reshape(4, 5) / 100
    layout = {"componentType": 5126, "count": 4, "type": "VEC3"}
    strided = {"bufferView": figure.add_view(rows.tobytes(), byteStride=20), "byteOffset": 8}
    primitive["attributes"]["POSITION"] = figure.add("accessors", layout | strided)
    sparse = {
        "count": 1,
        "indices": {"bufferView": figure.add_view(b"\2"), "componentType": 5121},
        "values": {"bufferView": figure.add_view(np.array([0, 0, 1], "<f4").tobytes())},
    }
    primitive["targets"] = [{"POSITION": figure.add("accessors", layout | {"sparse": sparse})}]
    expected = rows[:, 2:].copy()
    expected[2, 2] += 0.25
    assert corners(figure, {"jawOpen": 0.25})[0] == pytest.approx(expected, abs=1e-6)


def test_each_mesh_follows_its_own_skin_or_its_parent():
    figure = stick_figure()
    for bone in ("Head", "Neck"):
        attributes = figure.add_square("Hips", name=f"on {bone}")["attributes"]
        attributes["JOINTS_0"] = figure.add_array([(1, 0, 0, 0)] * 4, "uint16")
        attributes["WEIGHTS_0"] = figure.add_array([(255, 0, 0, 0)] * 4, "uint8", normalized=True)
        figure.node(f"on {bone}")["skin"] = figure.add("skins", {"joints": [0, figure.index(bone)]})
    figure.add_square("Head")
    centres = np.array([points.mean(axis=0) for points in corners(figure, skullbase=(0, 90, 0))])
    assert centres == pytest.approx(np.array([(0.2, 0, 0), (0, -0.12, 0.2), (0.2, 0, 0)]), abs=1e-6)


def test_a_broken_texture_is_named():
    figure = stick_figure()
    figure.add_square(material=textured(figure, png([[(1, 2, 3, 4)]])[:45]))
    with pytest.raises(RealizerError, match=r"test\.glb: image 0 is not a readable"):
        PortraitRenderer(figure.load())


@pytest.mark.parametrize("angle", ["front", "three-quarter", "side"])
def test_the_whole_body_fits_and_fills_the_picture(angle):
    avatar = default_avatar()
    frame = frame_of(avatar, r_shoulder=(-170, 0, 0), l_shoulder=(-40, 0, 40))
    (camera,) = cameras([frame], View("body", angle), (100, 140))
    left, top, right, bottom = rasterize(Model(avatar).pose(frame), camera).getchannel(3).getbbox()
    assert min(left, top, 100 - right, 140 - bottom) > 0
    assert bottom - top > 110


def test_the_close_up_shows_the_mouth_open_below_its_middle():
    avatar = default_avatar()
    shut, opened = (
        np.asarray(PortraitRenderer(avatar).picture(frame_of(avatar, {"jawOpen": w}), View("face"), (80, 80)), int)
        for w in (0, 0.7)
    )
    rows, _ = np.nonzero(np.abs(shut - opened).max(axis=2) > 40)
    assert len(rows) > 40
    assert np.median(rows) > 48


def test_a_target_on_the_characters_left_is_marked_on_the_right():
    avatar = stick_figure().load()
    picture = PortraitRenderer(avatar).picture(frame_of(avatar), targets={"bluebox": (0.4, 1.0, 0.3)})
    pixels = np.asarray(picture, int)
    _, columns = np.nonzero(pixels[..., BLUE] - pixels[..., RED] > 100)
    assert columns.min() > 180
