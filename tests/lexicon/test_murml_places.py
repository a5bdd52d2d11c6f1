"""MURML wherever a unit can stand, and SAIBA's scenarios A13 to A16."""

import codecs

import numpy as np
import pytest
from lxml import etree
from murml import (
    NAMESPACE,
    at,
    description,
    dynamic,
    gesture,
    keyframes,
    off,
    palm_and_fingers,
    parallel,
    place,
    segment,
    static,
)
from samples import corpus_folder
from stage import FACE, GESTURE, SmoothStage, Stage, block, ms

from realizer import Config, Realizer, RealizerError
from realizer.base.files import data_folder
from realizer.bml.standard import violations
from realizer.cli.convert import convert_bml

HIGH, AT_HIGH = static(at="LocNeck LocPeripheryRight LocFar"), place(0.44, -35, 0.3)
LOW, AT_LOW = static(at="LocStomach LocPeripheryRight LocFar"), place(0.08, -35, 0.3)
JAW = keyframes({0.5: "(jawOpen 1 80)", 1: "(jawOpen 1 0)"})
BLINKS = {0.5 * n: f"Humanoid (Body_NG-mesh-morpher-yeux_NG01-1 1 {100 * (n % 2)})" for n in range(1, 5)}
LIFTS = {0.5 * n: f"Humanoid (l_shoulder 3 {100 * (n % 2)} 0 0)" for n in range(1, 5)}
OURS = {
    "murmlfacekeyframe": gesture(keyframes(BLINKS), 'id="face1" start="2"', "murmlface"),
    "murmlbodykeyframe": gesture(keyframes(LIFTS), 'id="gesture1" start="2"'),
    "murmlpalmorientation": gesture(dynamic("palm", segment(start="DirLU", end="DirU")), 'id="gesture1"'),
    "murmlrelativepalmorientation": gesture(dynamic("palm", segment(start="PalmLU", end="PalmU")), 'id="gesture1"'),
}
scenario = pytest.mark.parametrize(
    "bml",
    [
        lambda name: block(OURS[name]),
        lambda name: (corpus_folder() / f"conformance/bml-1/murml/{name}.xml").read_bytes(),
    ],
    ids=["ours", "the suite's"],
)


def performed(bml, name, points):
    stage = SmoothStage().play(bml)
    stage.assert_clean()
    stage.assert_blocks("bml1")
    stage.assert_order(f"bml1:{name}", points)
    return stage


@scenario
def test_a13_a_face(bml):
    stage = performed(bml("murmlfacekeyframe"), "face1", FACE)
    assert (stage.at("bml1:face1:start"), stage.at("bml1:face1:end")) == ms((2, 4))
    shut = np.array([frame.face.get("eyeBlinkLeft", 0) > 0.9 for frame in stage.frames])
    assert (shut[1:] & ~shut[:-1]).sum() == 2


@scenario
def test_a14_keyframes_of_the_body(bml):
    stage = performed(bml("murmlbodykeyframe"), "gesture1", GESTURE)
    assert (stage.at("bml1:gesture1:start"), stage.at("bml1:gesture1:relax")) == pytest.approx((2, 4), abs=0.01)
    raised = stage.path("l_wrist")[:, 1] > stage.path("l_shoulder")[:, 1]
    assert (raised[1:] & ~raised[:-1]).sum() == 2


@scenario
@pytest.mark.parametrize("name", ["murmlpalmorientation", "murmlrelativepalmorientation"])
def test_a15_and_a16_a_palm_turns_up(bml, name):
    stage = performed(bml(name), "gesture1", GESTURE)
    first, last = (stage.frame_at(stage.at(f"bml1:gesture1:{point}")) for point in ("strokeStart", "strokeEnd"))
    assert palm_and_fingers(first)[0][1] < 0.85 < 0.94 < palm_and_fingers(last)[0][1]


def assert_raises_the_hand(stage, body, side="r", point="stroke"):
    stage.play(block(body)).assert_clean()
    assert off(at(stage, point), AT_HIGH * [1 if side == "r" else -1, 1, 1], side) < 0.015


def assert_opens_the_jaw(stage, body):
    stage.play(block(body)).assert_clean()
    assert max(frame.face.get("jawOpen", 0) for frame in stage.frames) == pytest.approx(0.8, abs=0.02)


def described(kind, inside):
    return f'<description priority="1" type="{kind}">{inside}</description>'


@pytest.mark.parametrize(
    "body",
    [
        gesture(HIGH).replace(NAMESPACE, ""),
        gesture(HIGH).replace("murmlgesture", "MurmlGesture").replace("static slot", "Static Slot"),
        gesture(HIGH, 'id="g" bmla:priority="50"'),
        f'<murml:murmlgesture id="g"><murml:murml-description>{HIGH}</murml:murml-description></murml:murmlgesture>',
        f'<bmlt:procanimationgesture id="g">{description(HIGH)}</bmlt:procanimationgesture>',
        f'<gesture id="g" lexeme="BEAT">{described("murmlgesture", gesture(HIGH, ""))}</gesture>',
    ],
)
def test_in_a_block_and_in_its_conversion(body):
    assert_raises_the_hand(Stage(), body)
    converted, warnings = convert_bml(block(body).encode(), "block.xml")
    stage = Stage().play(converted)
    assert (warnings, off(at(stage, "stroke"), AT_HIGH) < 0.015) == ([], True)


def test_a_face_in_a_description():
    face = described("murmlface", gesture(JAW, "", "murmlface"))
    assert_opens_the_jaw(Stage(), f'<faceLexeme id="g" lexeme="SMILE">{face}</faceLexeme>')


def test_a_description_that_cannot_be_used_leaves_the_behavior():
    wrong = described("murmlgesture", gesture(static(at="LocFoot"), ""))
    stage = Stage(fps=5).play(block(f'<gesture id="g" lexeme="BEAT">{wrong}</gesture>'))
    assert ["'LocFoot'" in w["message"] and "description is not used" in w["message"] for w in stage.warnings] == [True]
    stage.assert_order("bml1:g", GESTURE)


@pytest.mark.parametrize(
    ("part", "words"), [(HIGH, "no MURML keyframes of the face"), (parallel(HIGH, JAW), "only the face")]
)
def test_murmlface_says_what_it_cannot_play(part, words):
    stage = Stage(fps=5).play(block(gesture(part, element="murmlface") + '<head id="h" lexeme="NOD"/>'))
    assert [words in warning["message"] for warning in stage.warnings] == [True]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "high.xml").write_text(description(HIGH))
    (tmp_path / "jaw.xml").write_text(description(JAW))
    return tmp_path


@pytest.mark.parametrize("as_asset", [False, True])
def test_by_name(folder, as_asset):
    def stage():
        made = Stage(None if as_asset else Config(motion_units=folder))
        for path in folder.glob("*.xml") if as_asset else ():
            made.add_asset(path.stem, path.read_bytes())
        return made

    for element in ("murmlgesture", "bmlt:procanimationgesture"):
        assert_raises_the_hand(stage(), f'<{element} id="g" name="high"/>')
    faces = ["murmlface", "murmlgesture", "bmlt:procanimation", *([] if as_asset else ["bmlt:facekeyframe"])]
    for element in faces:
        assert_opens_the_jaw(stage(), f'<{element} id="g" name="jaw"/>')


def binding(root, spec, unit, kind, constraint="lexeme"):
    asked = f'<constraints><constraint name="{constraint}" value="MINE"/></constraints>'
    return f"<{root}><{spec}Spec {kind}>{asked}\n<{spec} type='MURML' {unit}</{spec}></{spec}Spec></{root}>"


@pytest.mark.parametrize("inline", [False, True])
def test_in_bindings(folder, inline):
    def stage(root, spec, name, *rest):
        unit = f">{(folder / name).read_text()}" if inline else f'file="{name}">'
        (folder / "binding.xml").write_text(text := binding(root, spec, unit, *rest))
        etree.XMLSchema(file=str(data_folder("bml_schemas") / "binding.xsd")).assertValid(etree.fromstring(text))
        return Stage(Config(motion_units=folder, bindings=folder))

    for spec in ("TimedMotionUnit", "MotionUnit"):
        bound = stage("gesturebinding", spec, "high.xml", 'type="gesture"')
        assert_raises_the_hand(bound, '<gesture id="g" lexeme="MINE" mode="LEFT_HAND"/>', "l")
        assert "MINE" in [entry["name"] for entry in bound.lexicon()["gestures"]]
    bound = stage("gesturebinding", "RestPose", "high.xml", "", "ARMS")
    assert_raises_the_hand(bound, '<posture id="g"><pose part="ARMS" lexeme="MINE"/></posture>', point="relax")
    bound = stage("facebinding", "FaceUnit", "jaw.xml", 'type="faceLexeme"')
    assert_opens_the_jaw(bound, '<faceLexeme id="g" lexeme="MINE" amount="1"/>')


@pytest.mark.parametrize(
    ("unit", "words"),
    [('file="none.xml">', "unknown motion unit 'none'"), (">", "needs a file"), (f">{description('<no/>')}", "'no'")],
)
def test_an_entry_that_cannot_be_used_is_passed_over(tmp_path, unit, words):
    (tmp_path / "mine.xml").write_text(binding("gesturebinding", "TimedMotionUnit", unit, 'type="gesture"'))
    stage = Stage(Config(bindings=tmp_path), fps=5).play(block('<gesture id="g" lexeme="MINE"/><wait id="w" end="1"/>'))
    assert [w["message"].startswith("mine.xml:2: ") and words in w["message"] for w in stage.warnings] == [True]


def test_a_fault_in_a_file_names_that_and_its_line(tmp_path):
    (tmp_path / "odd.xml").write_text(description(parallel(HIGH, "\n\n", static(palm="$up"))))
    stage = Stage(Config(motion_units=tmp_path), fps=5).play(block('<murmlgesture id="g" name="odd"/>'))
    assert [warning["message"][:16] for warning in stage.warnings] == ["odd.xml:3: '$up'"]


def test_a_hand_shape_of_ones_own_wins(tmp_path):
    (tmp_path / "hands").mkdir()
    (tmp_path / "hands/ASL5.xml").write_text(
        '<ProcAnimation><Rotation target="r_index2" rotation="0; 0; 1"/></ProcAnimation>'
    )
    stage = Stage(Config(motion_units=tmp_path)).play(block(gesture(static(shape="ASL5"))))
    assert at(stage, "stroke").rotation("r_index2")[2] == pytest.approx(np.sin(0.5), abs=0.02)


SEVERAL = (
    '<?xml version="1.0"{}?>\n<!-- höher -->\n' + description(LOW) + '\n<?xml version="1.0"?>\n' + description(HIGH)
)


@pytest.mark.parametrize(
    "data",
    [
        SEVERAL.format("").encode(),
        SEVERAL.format("").replace("\n", "\r\n").encode("utf-8-sig"),
        SEVERAL.format(' encoding="ISO-8859-1"').encode("latin-1"),
        SEVERAL.format(' encoding="UTF-16"').encode("utf-16"),
        codecs.BOM_UTF16_BE + SEVERAL.format("").encode("utf-16-be"),
        SEVERAL.format(' encoding="UTF-16LE"').encode("utf-16-le"),
        SEVERAL.format("").replace("\n<murml", "\n<!DOCTYPE murml-description>\n<murml").encode(),
        f"{description(LOW)}\n".encode("utf-8-sig") + description(HIGH).encode("utf-8-sig"),
        None,
    ],
    ids=["plain", "windows", "latin-1", "utf-16", "big-endian", "unmarked", "doctypes", "joined", "inline"],
)
def test_several_descriptions_play_in_turn(data):
    stage = Stage()
    stage.add_asset("two", data or description(HIGH).encode())
    inside = "" if data else description(LOW) + description(HIGH)
    stage.play(block(f'<murmlgesture id="g" name="two">{inside}</murmlgesture>')).assert_clean()
    assert max(off(at(stage, "stroke", 0.25), AT_LOW), off(at(stage, "strokeEnd", -0.25), AT_HIGH)) < 0.01


def test_a_later_description_keeps_its_lines():
    world = Realizer()
    world.add_asset("two", SEVERAL.format("").replace("LocNeck", "LocKnee").encode())
    (warning,) = world.perform(block('<murmlgesture id="g" name="two"/>')).warnings
    assert warning.message.startswith("two:5: unknown location 'LocKnee'")


def test_a_later_description_that_is_not_closed_is_named():
    with pytest.raises(RealizerError, match=r"^two:5: not well-formed XML: .* line 5"):
        Realizer().add_asset("two", SEVERAL.format("").removesuffix("</murml-description>").encode())


def test_a_nod_that_is_bound_to_head_is_repeated_in_full(tmp_path):
    nod = description(keyframes({0.3: "(vc2 3 0 10 0)", 0.6: "(vc2 3 0 0 0)"}))
    (tmp_path / "mine.xml").write_text(binding("gesturebinding", "MotionUnit", f">{nod}", 'type="head"'))
    stage = SmoothStage(Config(bindings=tmp_path)).play(block('<head id="g" lexeme="MINE" repetition="2"/>'))
    pitches = [np.degrees(2 * at(stage, point).rotation("vc2")[0]) for point in ("start", "stroke", "stroke:2")]
    assert np.diff(pitches) == pytest.approx([10, 0], abs=0.5)


@pytest.mark.parametrize(
    ("entry", "body"),
    [
        (("facebinding", "FaceUnit", 'type="faceLexeme"'), '<faceLexeme id="g" lexeme="MINE"/>'),
        (("gesturebinding", "RestPose", "", "ARMS"), '<posture id="g"><pose part="ARMS" lexeme="MINE"/></posture>'),
    ],
)
def test_a_face_and_a_posture_tell_what_they_leave_out(tmp_path, entry, body):
    unit = f">{description(parallel(HIGH, JAW, '<no/>'))}"
    (tmp_path / "mine.xml").write_text(binding(*entry[:2], unit, *entry[2:]))
    first, second = Stage(Config(bindings=tmp_path), fps=5).play(block(body)).warnings
    assert first["message"].startswith("mine.xml:2: unknown element 'no'")
    assert "the face of its unit" in second["message"]


def test_the_schema_takes_the_public_files_and_refuses_wrong_ones(corpus):
    schema = etree.XMLSchema(file=str(data_folder("bml_schemas") / "murml_description.xsd"))
    for path in (corpus / "murml").glob("*.xml"):
        schema.assertValid(etree.parse(path, etree.XMLParser(recover=True)))
    assert violations(block(gesture(HIGH)).encode(), "a.xml") == []
    for wrong in ("<repeat/>", '<static slot="Elbow"/>', keyframes({"soon": ""})):
        assert len(violations(block(gesture(wrong)).encode(), "a.xml")) == 1
