"""Users' motion units, face poses and bindings, laid over the shipped ones."""

import numpy as np
import pytest

from realizer import Config, Realizer, RealizerError
from realizer.bml.namespaces import BMLT

RAISE = """<ProcAnimation prefDuration="2" description="mine"><Parameter sid="lift" value="0.2"/>
<Rotation target="r_index1" rotation="lift; 0; 0"/><Rotation target="r_ring1" rotation="lift; 0; 0"/></ProcAnimation>"""
POSES = """<FacePoses><FacePose id="AU77"><Shape name="eyeBlinkLeft" weight="0.8"/></FacePose>
<FacePose id="leer"><Pose ref="AU77" side="RIGHT" weight="0.5"/></FacePose></FacePoses>"""
WINK = """<facebinding><FaceUnitSpec type="faceLexeme"><constraints><constraint name="lexeme" value="WINK"/>
</constraints><FaceUnit type="FacePose" name="leer"/></FaceUnitSpec></facebinding>"""
DEFAULT = '<parameterdefaults><parameterdefault name="lift" value="0.4"/></parameterdefaults>'
MAP = '<parametermap><parameter src="amount" dst="lift"/></parametermap>'


def binding(more="", file="mine/raise.xml", lexeme="NOD"):
    constraints = f'<constraints><constraint name="lexeme" value="{lexeme}"/></constraints>'
    unit = f'<MotionUnit type="ProcAnimation" file="{file}"/>'
    return f'<gesturebinding><MotionUnitSpec type="head">{constraints}\n{more}{unit}</MotionUnitSpec></gesturebinding>'


def parameter(name, value):
    return f'<bmlt:parameter name="{name}" value="{value}"/>'


@pytest.fixture
def world(tmp_path):
    def make(files):
        for name, text in {"units/mine/raise.xml": RAISE, "bindings/own.xml": binding(), **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        config = Config(motion_units=tmp_path / "units", bindings=tmp_path / "bindings")
        return Realizer(config, fps=5, idle=False, physics=False)

    return make


def midway(realizer, behavior):
    assert realizer.perform(f'<bml xmlns:bmlt="{BMLT}" id="b">{behavior}</bml>').warnings == []
    return list(realizer.run(1.2))[-1].frames["default"]


def lift(frame, joint="r_index1"):
    return 2 * np.arcsin(frame.rotation(joint)[0])


@pytest.mark.parametrize(
    ("more", "given", "expected"),
    [("", "", 0.2), (DEFAULT, "", 0.4), (DEFAULT + MAP, "", 0.6), (DEFAULT + MAP, parameter("lift", 0.8), 0.8)],
    ids=["the unit's", "the binding's", "a mapped attribute", "given by name"],
)
def test_an_own_binding_comes_first_and_sets_parameters(world, more, given, expected):
    realizer = world({"bindings/own.xml": binding(more)})
    frame = midway(realizer, f'<head id="h" lexeme="nod" amount="0.6">{given}</head>')
    assert lift(frame) == pytest.approx(expected, abs=1e-3)


def test_mirror_and_joints_select_what_moves(world):
    realizer = world({})
    rest = realizer.step().frames["default"]
    settings = parameter("mirror", "true") + parameter("joints", "l_index1")
    frame = midway(realizer, f'<bmlt:procanimation id="a" name="raise">{settings}</bmlt:procanimation>')
    assert lift(frame, "l_index1") == pytest.approx(0.2, abs=1e-3)
    for joint in ("r_index1", "l_ring1"):
        assert frame.rotation(joint) == pytest.approx(rest.rotation(joint))


def test_an_own_unit_replaces_the_shipped_one_of_its_name_in_that_world_alone(world):
    def shake(realizer):
        return next(entry["description"] for entry in realizer.lexicon()["heads"] if entry["name"] == "SHAKE")

    assert shake(world({"units/head/shake.xml": RAISE})) == "mine"
    assert shake(Realizer()) != "mine"


@pytest.mark.parametrize(
    ("behavior", "eyes"),
    [('<faceLexeme id="f" lexeme="WINK" amount="1"/>', (0, 0.4)), ('<faceFacs id="f" au="77"/>', (0.4, 0))],
)
def test_own_face_poses_are_lexemes_and_action_units(world, behavior, eyes):
    face = midway(world({"units/poses.xml": POSES, "bindings/wink.xml": WINK}), behavior).face
    assert (face["eyeBlinkLeft"], face["eyeBlinkRight"]) == pytest.approx(eyes, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bindings/own.xml", binding(file="mine/rise.xml"), "did you mean 'mine/raise'"),
        ("bindings/own.xml", binding(file="../bindings/own.xml"), "unknown motion unit"),
        ("bindings/own.xml", binding("<constraints/>"), "only one <constraints>"),
        ("bindings/own.xml", binding().replace('"ProcAnimation"', '"Keyfram"'), "did you mean 'Keyframe'"),
        ("bindings/own.xml", '\n<gesturebinding version="2"/>', "version '2'"),
        ("bindings/wink.xml", WINK, "unknown face pose 'leer'"),
        ("units/poses.xml", POSES.replace('ref="AU77"', 'ref="later"'), "unknown face pose 'later'"),
        ("units/mine/raise.xml", RAISE.replace("lift;", "lift +;"), "a value is expected"),
        ("units/mine/raise.xml", "<ProcAnimation>\n<", "not well-formed"),
        ("units/mine/raise.xml", '<ProcAnimation>\n<Include file="raise"/></ProcAnimation>', "files deep"),
    ],
    ids=lambda case: case[:20],
)
def test_a_faulty_file_is_named_with_its_line(world, tmp_path, name, text, cause):
    with pytest.raises(RealizerError, match=cause) as caught:
        world({name: text})
    assert (caught.value.file, caught.value.line) == (str(tmp_path / name), 2)


def test_a_binding_for_no_known_behavior_is_refused(world):
    with pytest.raises(RealizerError, match="did you mean 'head'"):
        world({"bindings/own.xml": binding().replace('"head"', '"haed"')})


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(RealizerError, match="nowhere: no such folder"):
        Realizer(Config(motion_units=tmp_path / "nowhere"))


def test_folders_in_a_settings_file_are_taken_from_its_own(world, tmp_path):
    world({"realizer.toml": 'motion_units = ["units"]\nbindings = "bindings"'})
    assert "mine/raise" in [entry["name"] for entry in Realizer(tmp_path / "realizer.toml").lexicon()["motionUnits"]]


def test_a_shipped_unit_includes_the_own_hand_shape_that_replaces_ours(world):
    wave, spread = '<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND"/>', RAISE.replace('"0.2"', '"0.3"')
    assert lift(midway(world({}), wave)) != pytest.approx(0.3, abs=0.05)
    assert lift(midway(world({"units/hands/spread.xml": spread}), wave)) == pytest.approx(0.3, abs=1e-3)


def test_a_file_s_ending_may_be_in_capitals(world):
    realizer = world({"units/loud.XML": RAISE, "bindings/more.XML": binding(DEFAULT, "loud.xml", "MINE")})
    assert lift(midway(realizer, '<head id="h" lexeme="MINE"/>')) == pytest.approx(0.4, abs=1e-3)
