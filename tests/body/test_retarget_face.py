import pytest
from formats.avatar_files import pose_of, stick_figure

from realizer.base.files import data_folder
from realizer.base.xml import read_xml_file
from realizer.body.face import SHAPES

VISEMES = [f"viseme_{name}" for name in ("sil", "PP", "FF", "TH", "aa", "E", "I", "O", "U")]
LOOKS = [shape for shape in SHAPES if "eyeLook" in shape]


def with_shapes(shapes, *hidden):
    figure = stick_figure().hide(*hidden)
    figure.add_square(shapes=shapes)
    return figure


def shown(figure, names, face=None, **degrees):
    avatar = figure.load()
    weights = zip(avatar.rig.description.morphs, pose_of(avatar, face, **degrees).morphs, strict=True)
    return {names[morph.target]: round(float(weight), 3) for morph, weight in weights if weight > 1e-6}


@pytest.mark.parametrize(
    "spell",
    [
        str,
        str.upper,
        "blendShape1.{}".format,
        lambda shape: shape.replace("Left", "_L").replace("Right", "_R"),
    ],
)
def test_each_arkit_shape_follows_its_own_weight(spell):
    shapes = SHAPES[::-1]
    figure = with_shapes([spell(shape) for shape in shapes])
    face = {shape: (place + 1) / 100 for place, shape in enumerate(SHAPES)}
    assert shown(figure, shapes, face) == face
    assert figure.load().warnings == ()


def test_arkit_shapes_win_over_visemes():
    names = [*VISEMES, *SHAPES]
    assert shown(with_shapes(names), names, {"jawOpen": 0.5}) == {"jawOpen": 0.5}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [*((v, v) for v in ("aa", "E", "PP", "FF", "TH")), ("ih", "I"), ("oh", "O"), ("ou", "U")],
)
def test_each_of_our_visemes_shows_mostly_as_its_oculus_namesake(ours, theirs):
    poses = read_xml_file(data_folder("motion_units") / "face" / "visemes.xml")
    (pose,) = (pose for pose in poses if pose.string("id") == ours)
    weights = shown(with_shapes(VISEMES), VISEMES, {s.string("name"): s.number("weight") for s in pose})
    own = weights.pop(f"viseme_{theirs}")
    assert 0.5 < own <= 1
    assert sum(weights.values()) < own


def vrm(version, presets):
    figure = with_shapes([f"morph{n}" for n in range(len(presets))])
    if version == 1:
        node = figure.index("square")
        binds = {p: {"morphTargetBinds": [{"node": node, "index": n, "weight": 0.5}]} for n, p in enumerate(presets)}
        more = {"expressions": {"preset": binds}}
    else:
        groups = [{"presetName": p, "binds": [{"mesh": 0, "index": n, "weight": 50}]} for n, p in enumerate(presets)]
        more = {"blendShapeMaster": {"blendShapeGroups": groups}}
    return figure.as_vrm(version, without=("leftEye", "rightEye"), **more)


@pytest.mark.parametrize(
    ("version", "presets"),
    [
        (0, ["a", "joy", "blink", "blink_l", "blink_r", "lookleft", "lookup"]),
        (1, ["aa", "happy", "blink", "blinkLeft", "blinkRight", "lookLeft", "lookUp"]),
    ],
)
def test_vrm_expressions_speak_smile_wink_and_look(version, presets):
    figure, names = vrm(version, presets), ["aa", "happy", "blink", "left lid", "right lid", "left", "up"]
    assert shown(figure, names, {"jawOpen": 0.5}).keys() == {"aa"}
    assert shown(figure, names, {"mouthSmileLeft": 1, "mouthSmileRight": 1}).keys() == {"happy"}
    assert shown(figure, names, {"eyeBlinkLeft": 1}) == {"left lid": 0.5}
    assert shown(figure, names, l_eyeball_joint=(0, 20, 0), r_eyeball_joint=(0, 20, 0)).keys() == {"left"}
    assert shown(figure, names, l_eyeball_joint=(-20, 0, 0)).keys() == {"up"}
    assert not any("eye bone" in warning for warning in figure.load().warnings)


def test_without_eye_bones_both_eyes_look_the_same_way_by_shapes():
    turn = {"l_eyeball_joint": (0, 20, 0), "r_eyeball_joint": (0, 20, 0)}
    assert shown(with_shapes(LOOKS, "Eye"), LOOKS, **turn).keys() == {"eyeLookOutLeft", "eyeLookInRight"}
    assert shown(with_shapes(LOOKS), LOOKS, **turn) == {}


def test_an_eyeball_with_a_bone_is_not_turned_twice():
    figure = stick_figure()
    figure.add_square(shapes=LOOKS, name="EyeballMesh")
    assert shown(figure, LOOKS, {"eyeLookDownLeft": 1}) == {}


def test_missing_shapes_give_one_warning():
    (few,) = with_shapes([s for s in SHAPES if s not in ("cheekPuff", "tongueOut")]).load().warnings
    assert "cheekPuff or tongueOut" in few
    (many,) = with_shapes(VISEMES).load().warnings
    assert "eyelids, brows, cheeks and nose will not move" in many
    (none,) = with_shapes([]).load().warnings
    assert "the face and lips will not move" in none
