import contextlib
import copy
import json
import struct
import subprocess
import sys

import numpy as np
import pytest
from formats.avatar_files import frame_of, stick_figure
from hypothesis import given, settings
from hypothesis import strategies as st

from realizer.base.errors import RealizerError
from realizer.body.face import SHAPES
from realizer.export.portrait import PortraitRenderer
from realizer.formats.avatar import default_avatar, load_avatar

MAPPING = stick_figure().load().rig.nodes


def test_the_default_avatar_has_hands_eyes_and_a_face():
    avatar = default_avatar()
    assert avatar.rig.nodes.keys() >= MAPPING.keys()
    assert avatar.warnings == ()
    assert any(line.startswith("  l_wrist: ") and line.endswith("LeftHand") for line in avatar.report())


def test_loading_needs_no_imaging_or_scipy():
    script = (
        "import sys; from realizer.formats.avatar import default_avatar; default_avatar();"
        "print([name for name in ('PIL', 'scipy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize(
    "spell", ["mixamorig:{}".format, "mixamorig_{}_07".format, "Girl{}".format, str.upper, str.lower]
)
def test_mixamo_names_are_found_with_any_prefix_and_case(spell):
    figure = stick_figure()
    figure.add_node("Spine2", name="Forehead")
    for node in figure.nodes:
        node["name"] = spell(node["name"])
    assert figure.load().rig.nodes == MAPPING


@pytest.mark.parametrize("version", [0, 1])
def test_vrm_bones_are_found_by_the_map(version):
    assert stick_figure().as_vrm(version).load().rig.nodes == MAPPING


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("spelling", ["{side}{bone}", "J_Bip_{letter}_{bone}", "{bone}.{letter}"])
def test_vrm_bones_are_found_by_name(version, spelling):
    figure = stick_figure()
    for name, node in figure.vrm_bones(version).items():
        side = next((side for side in ("left", "right") if name.startswith(side)), "")
        figure.nodes[node]["name"] = spelling.format(side=side, letter=side[:1].upper(), bone=name[len(side) :])
    assert figure.load().rig.nodes == MAPPING


def test_hanim_names_are_found():
    figure = stick_figure()
    for joint, node in MAPPING.items():
        figure.nodes[node]["name"] = "Joe_" + joint.replace("l_wrist", "l_radiocarpal")
    assert figure.load().rig.nodes == MAPPING


@pytest.mark.parametrize(("scale", "kept"), [(0.7, 0.7), (1.2, 1.2), (100, 1), (1000, 1), (0.01, 1)])
def test_plausible_heights_are_kept_and_other_units_converted(scale, kept):
    scaled, original = stick_figure().wrap(scale=[scale] * 3).load(), stick_figure().load()
    assert scaled.skeleton.offsets == pytest.approx(kept * original.skeleton.offsets)


@pytest.mark.parametrize("scale", [1e-5, 4, 3e6])
def test_absurd_sizes_become_human(scale):
    assert 1.4 < stick_figure().wrap(scale=[scale] * 3).load().skeleton.centre("skullbase")[1] < 1.7


@pytest.mark.parametrize(
    ("hidden", "warning"),
    [
        (("Thumb", "Index", "Middle", "Ring", "Pinky"), "no finger bones on either side"),
        (("LeftHandRing", "RightHandIndex3"), "the left ring and right index will not bend"),
        (("LeftHand",), "no hand bone on the left"),
        (("Eye",), "the eyes will not turn"),
        (("Shoulder",), "shrugs will not show"),
        (("Neck",), "the neck will not bend"),
        (("Foot",), "no foot bone on either side"),
    ],
)
def test_missing_bones_give_one_warning(hidden, warning):
    figure = stick_figure().hide(*hidden)
    figure.add_square(shapes=[shape for shape in SHAPES if "Look" not in shape or hidden != ("Eye",)])
    (only,) = figure.load().warnings
    assert warning in only


def refusal(data):
    with pytest.raises(RealizerError) as caught:
        load_avatar(data, "bad.glb")
    assert caught.value.file == "bad.glb"
    return caught.value.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n" * 9, "not a GLB"),
        (b'{"buffers": [{"uri": "body.bin"}]}', ".gltf"),
        (b"glTF\2\0", "cut short"),
        (stick_figure().data()[:-40], "cut short"),
        (b"glTF\1" + stick_figure().data()[5:], "version 1"),
        (stick_figure().data().replace(b'"nodes":', b'"nodes";'), "Invalid JSON"),
        (stick_figure().data().replace(b'"version"', b'"edition"'), "asset.version"),
        (struct.pack("<4sIII4s", b"glTF", 2, 100_020, 100_000, b"JSON") + b"[" * 100_000, "Invalid JSON"),
        (stick_figure().data().replace(b'"version"', b'"edition"'), "asset.version"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_glb_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


def square(figure):
    return figure.json["meshes"][0]["primitives"][0]


def skinned(figure, joint):
    square(figure)["attributes"]["JOINTS_0"] = figure.add_array([(joint, 0, 0, 0)] * 4, "uint8")
    square(figure)["attributes"]["WEIGHTS_0"] = figure.add_array([(1, 0, 0, 0)] * 4)
    figure.node("square")["skin"] = figure.add("skins", {"joints": [0]})


@pytest.mark.parametrize(
    ("cause", "damage"),
    [
        ("no humanoid skeleton", lambda f: f.hide("")),
        ("left forearm", lambda f: f.hide("LeftForeArm")),
        ("cycle", lambda f: f.node("Head")["children"].append(0)),
        ("two parents", lambda f: f.node("Head")["children"].append(f.index("Spine"))),
        ("node 999", lambda f: f.node("Head")["children"].append(999)),
        ("finite", lambda f: f.node("Head").update(translation=[0, float("nan"), 0])),
        ("no length", lambda f: f.node("LeftHand").update(translation=[0, 0, 0])),
        ("scaled to nothing", lambda f: f.node("Spine").update(scale=[0, 0, 0])),
        ("mirrored", lambda f: f.wrap(scale=[-1, 1, 1])),
        ("Draco", lambda f: f.json.update(extensionsUsed=["KHR_draco_mesh_compression"])),
        ("meshopt", lambda f: f.json.update(extensionsRequired=["EXT_meshopt_compression"])),
        ("ACME_hair", lambda f: f.json.update(extensionsRequired=["ACME_hair"])),
        ("external file 'skin.png'", lambda f: f.json.update(images=[{"uri": "skin.png"}])),
        ("external file 'body.bin'", lambda f: f.json.update(buffers=[{"uri": "body.bin"}])),
        ("past the end", lambda f: f.json["accessors"][1].update(byteOffset=4)),
        ("past the end", lambda f: f.json["bufferViews"][1].update(byteLength=10**6)),
        ("vertex index out of range", lambda f: square(f).update(indices=f.add_array([0, 1, 4], "uint8"))),
        ("joint index out of range", lambda f: skinned(f, joint=1)),
        ("finite", lambda f: square(f)["attributes"].update(POSITION=f.add_array([[np.inf] * 3] * 4))),
        ("material 3", lambda f: square(f).update(material=3)),
    ],
)
def test_a_damaged_avatar_is_refused_with_its_cause(cause, damage):
    figure = stick_figure()
    figure.add_square()
    damage(figure)
    assert cause in refusal(figure.data())


def small_vrm():
    figure = stick_figure()
    figure.add_square(shapes=["jawOpen"], material={"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
    skinned(figure, joint=0)
    binds = [{"node": figure.index("square"), "index": 0, "weight": 1}]
    return figure.as_vrm(1, expressions={"preset": {"blink": {"morphTargetBinds": binds}}})


SMALL_VRM = small_vrm()
ODD_VALUES = [None, -1, 0, 1, 3, 10**6, 2**70, 1e14, 1e-300, 0.5, "x", [], {}, [0], [[]], True]


@settings(max_examples=200)
@given(st.randoms(use_true_random=False), st.sampled_from(ODD_VALUES))
def test_any_wrong_value_is_refused_or_survived(random, value):
    figure = copy.copy(SMALL_VRM)
    figure.json = holder = json.loads(json.dumps(figure.json))
    holder.pop("buffers", None)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or not holder[key] or random.random() < 0.1:
            break
        holder = holder[key]
    holder[key] = value
    with contextlib.suppress(RealizerError):
        avatar = figure.load()
        assert np.isfinite(avatar.skeleton.offsets).all()
        PortraitRenderer(avatar).picture(frame_of(avatar), size=(20, 28))
