"""`realizer convert` on files in the formats of Greta's lexicon, written for these tests."""

from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer import Config
from realizer.base.files import data_folder

AXES = ("horizontalLocation", "verticalLocation", "frontalLocation")


def hand(side, place=None, shape=None, more=""):
    kind = "symbolicPosition" if place and place[0] == "X" else "uniformPosition"
    axes = "".join(f'<{axis} value="{value}"/>' for axis, value in zip(AXES, (place or "").split(), strict=False))
    position, named = f"<{kind}>{axes}</{kind}>" if place else "", f'<handShape value="{shape}"/>' if shape else ""
    return f'\n<hand side="{side}" openness="0.5">{position}{named}{more}</hand>'


def gesture(key, *phases):
    category, name = key.split("=")
    return f'<gesture category="{category}" id="{name}">{"".join(f"<phase>{p}</phase>" for p in phases)}</gesture>'


PALM_UP = '<wristOrientation global="true" x="{}" y="{}" z="{}" w="{}"/>'.format(
    *Rotation.from_euler("yx", [-90, -90], degrees=True).as_quat()
)
GIVE = gesture("iconic=Give_R", hand("RIGHT", "XC YCC ZNear", "FORM_FIST", PALM_UP), hand("RIGHT", "0.5 0.25 0.8"))
FILES = {
    "gestuary.xml": "<gestuary>"
    + GIVE
    + gesture("beat=Beat", hand("LEFT", "XP YCC ZMiddle", "form_point1"))
    + gesture("adaptor=../../Chin", hand("RIGHT", more='<touchPosition value="chin_R"/><trajectory type="circle"/>'))
    + gesture("rest=Folded", hand("LEFT", "XC YLowerC ZNear") + hand("RIGHT", "XC YLowerC ZNear"))
    + gesture("empty=empty")
    + "</gestuary>",
    "HandShape.xml": '<HandShapes><HandShape id="form_fist"><r_index1 x="10" y="20" z="70"/></HandShape></HandShapes>',
    "facelibrary.xml": """<facelibrary><expression class="faceexp" instance="wry">
<action name="AU2" side="LEFT" intensity="0.6"/><action name="AU55"/></expression></facelibrary>""",
    "notes.xml": "<other/>",
}


@pytest.fixture
def convert(realizer):
    def run(files=FILES, status=0):
        Path("in").mkdir(exist_ok=True)
        for name, text in files.items():
            Path("in", name).write_text(text)
        return realizer("convert", "in", "out/", status=status).stderr

    return run


def played(behavior):
    stage = Stage(Config(motion_units="out", bindings="out"), fps=20).play(block(behavior))
    stage.assert_clean()
    return stage


def arm_lengths(frame, side):
    """Where a wrist is in Greta's gesture space."""
    skeleton, upper = frame.skeleton, frame.skeleton.length("l_elbow")
    origin = skeleton.centre("l_shoulder") * [0, 1, 1] - [0, upper, 0]
    return (frame.position(f"{side}_wrist") - origin) / (upper + skeleton.length("l_wrist"))


def test_a_gesture_keeps_its_places_its_palm_and_its_hand_shape(convert):
    assert "converted 1 hand shapes, 4 gestures and rest poses, 1 expressions" in convert()
    stage = played('<gesture id="g" lexeme="iconic=give_r"/>')
    first, last = (stage.frame_at(stage.at(f"bml1:g:{point}")) for point in ("strokeStart", "stroke"))
    assert arm_lengths(first, "r") == pytest.approx([-0.25, 0.25, 0.4], abs=0.12)
    assert arm_lengths(last, "r") == pytest.approx([-0.5, 0.25, 0.8], abs=0.12)
    assert Rotation.from_quat(last.orientation("r_wrist")).apply([1, 0, 0])[1] > 0.9
    finger = Rotation.from_quat(last.rotation("r_index1")).as_euler("xyz", degrees=True)
    assert finger == pytest.approx([10, 20, 70], abs=1)


def test_a_left_handed_gesture_stays_so_and_our_lexemes_stay_ours(convert):
    assert "the hand shape 'form_point1' is not among the inputs; our 'index' stands in" in convert()
    theirs, ours = played('<gesture id="g" lexeme="beat=Beat"/>'), played('<gesture id="g" lexeme="BEAT"/>')
    assert np.ptp(theirs.path("l_wrist")[:, 1]) > 0.2 > 0.01 > np.ptp(theirs.path("r_wrist")[:, 1])
    assert np.ptp(ours.path("r_wrist")[:, 1]) > 0.1


def test_touches_rest_poses_and_faces(convert):
    notes = convert()
    assert all(part in notes for part in ("a trajectory is not converted", "shows AU55", "'empty' moves no hand"))
    touch = played('<gesture id="g" lexeme="../../Chin"/>')
    frame = touch.frame_at(touch.at("bml1:g:stroke"))
    assert np.linalg.norm(frame.position("r_middle3") - frame.position("skullbase")) < 0.2
    rest = played('<postureShift id="p"><pose part="ARMS" lexeme="Folded"/></postureShift>').frames[-1]
    assert arm_lengths(rest, "l") == pytest.approx([0.25, 0, 0.4], abs=0.12)
    face = played('<faceLexeme id="f" lexeme="wry" amount="1"/>').frame_at(1).face
    assert (face["browOuterUpLeft"], face["browOuterUpRight"]) == pytest.approx((0.6, 0))


def test_all_that_is_written_lies_in_the_folder_and_is_valid(convert):
    convert()
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out"]
    for path in Path("out").rglob("*.xml"):
        schema = "binding.xsd" if path.parent.name == "bindings" else "motion_unit.xsd"
        etree.XMLSchema(file=str(data_folder("bml_schemas") / schema)).assertValid(etree.parse(path))


def test_a_later_file_lies_over_an_earlier_one(convert):
    convert(
        {**FILES, "gestuary_ada.xml": f"<gestuary>{GIVE.replace('RIGHT', 'LEFT').replace('Give', 'GIVE')}</gestuary>"}
    )
    assert np.ptp(played('<gesture id="g" lexeme="Give_R"/>').path("l_wrist")[:, 1]) > 0.2


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"g.xml": FILES["gestuary.xml"].replace("YCC", "YCCC")},
            "g.xml:2: on <verticalLocation>: unknown value 'YCCC'",
        ),
        ({"g.xml": FILES["gestuary.xml"].replace('"0.8"', '"far"')}, 'g.xml:3: value="far"'),
        ({"g.xml": FILES["gestuary.xml"][:-4]}, "not well-formed"),
        ({"h.xml": FILES["HandShape.xml"].replace("r_index1", "r_toe")}, "h.xml:1: in <HandShape>: unknown element"),
        ({"t.xml": '<touchpoints><touchpoint id="chin"/></touchpoints>'}, "touch points are not needed"),
        ({"notes.xml": "<other/>"}, "no XML file in this folder can be converted"),
    ],
    ids=lambda case: str(case)[-20:],
)
def test_a_refusal_names_its_cause_and_writes_nothing(convert, files, message):
    assert message in convert(files, status=1)
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_a_folder_that_holds_anything_is_left_alone(convert, realizer):
    convert()
    Path("out/greta/faces.xml").write_text("mine")
    assert "it is there already" in convert(status=1)
    assert Path("out/greta/faces.xml").read_text() == "mine"
    assert "no meaning for Greta" in realizer("convert", "in", "other", "--start", 1, status=2).stderr
