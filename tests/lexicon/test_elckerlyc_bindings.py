"""Bindings as Elckerlyc's users wrote them."""

import sys

import numpy as np
import pytest
from stage import Stage, block, speech

from realizer import BmlError, Config, RealizerError
from realizer.bml.namespaces import BMLT

FINGER = """<ProcAnimation prefDuration="2"><Parameter sid="a" value="0.2"/>
<Rotation target="r_index1" rotation="a;0;0"/></ProcAnimation>"""
JAW = '<ProcAnimation><Rotation target="temporomandibular" rotation="a * t;0;0"/></ProcAnimation>'
POSE = '<SkeletonPose parts="r_index1" encoding="R" rotationEncoding="axisangles">1 0 0 0.3</SkeletonPose>'
SMIRK = """<FACSConfiguration><AU number="12" side="LEFT" value="0.5"/><AU number="55" side="NONE" value="0"/>
</FACSConfiguration>"""
BEND = """<CompoundController><required><Controller id="elbow" class="hmi.HingeJointController">
<parameter name="joint" value="l_elbow"/><parameter name="ks" value="60"/><parameter name="ds" value="4"/>
</Controller></required></CompoundController>"""
UNITS = {"anim/finger": FINGER, "anim/jaw": JAW, "poses/finger": POSE, "faces/smirk": SMIRK, "physics/bend": BEND}


def spec(unit, kind='type="gesture"', element="MotionUnit", defaults=(), mapped=(), **constraints):
    def group(name, item, key, value, pairs):
        return f"<{name}>" + "".join(f'<{item} {key}="{k}" {value}="{v}"/>' for k, v in pairs) + f"</{name}>"

    groups = group("constraints", "constraint", "name", "value", constraints.items())
    groups += group("parameterdefaults", "parameterdefault", "name", "value", dict(defaults).items())
    groups += group("parametermap", "parameter", "src", "dst", dict(mapped).items())
    return f"\n<{element}Spec {kind}>{groups}<{element} {unit}/></{element}Spec>"


@pytest.fixture
def world(tmp_path):
    """Units and bindings share one folder."""

    def make(*entries, root="gesturebinding", fps=5):
        for name, text in {**UNITS, "binding": f"<{root}>{''.join(entries)}</{root}>"}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / f"{name}.xml").write_text(text)
        return Stage(Config(motion_units=tmp_path, bindings=tmp_path), fps=fps)

    return make


def at(stage, behavior, time=1.4):
    stage.play(block(behavior), seconds=time).assert_clean()
    return stage.frames[-1]


def lift(frame):
    return 2 * np.arcsin(frame.rotation("r_index1")[0])


GESTURE = '<gesture id="g" lexeme="MINE"/>'
FILE = "Humanoids/shared/anim/finger.xml"


@pytest.mark.parametrize(
    ("entry", "behavior", "expected"),
    [
        (spec(f'type="ProcAnimation" file="{FILE}"', defaults={"unused": 1}, lexeme="MINE"), GESTURE, 0.2),
        (
            spec('type="Gesture" class="a.b.ProcAnimationGestureMU"', defaults={"file": FILE}, lexeme="MINE"),
            GESTURE,
            0.2,
        ),
        (
            spec('type="Keyframe" file="poses/finger.xml"', f'type="keyframe" namespace="{BMLT}"', name="curl"),
            '<bmlt:keyframe id="k" name="curl" end="2"/>',
            0.3,
        ),
        (
            spec(
                f'type="ProcAnimation" file="{FILE}"',
                f'type="procanimation" namespace="{BMLT}"',
                defaults={"a": 0.4},
                name="x",
                hand="LEFT",
            ),
            '<bmlt:procanimation id="k" name="x"><bmlt:parameter name="hand" value="LEFT"/></bmlt:procanimation>',
            0.4,
        ),
        (
            spec('type="SkeletonPose" file="poses/finger.xml"', "", "RestPose", stance="STANDING", ARMS="MINE"),
            '<postureShift id="p" end="1"><stance type="STANDING"/><pose part="ARMS" lexeme="MINE"/></postureShift>',
            0.3,
        ),
    ],
    ids=["resource path", "gesture class", "keyframe", "constraint on a parameter", "pose in a stance"],
)
def test_each_kind_of_entry_is_performed(world, entry, behavior, expected):
    assert lift(at(world(entry), behavior)) == pytest.approx(expected, abs=1e-3)


HINGE = 'type="PhysicalController" class="hmi.physics.controller.HingeJointController"'
ELBOW = {"joint": "l_elbow", "ks": 60, "ds": 4, "angle": -1.4}
CONTROLLER = f'type="controller" namespace="{BMLT}"'
POSTURE = '<posture id="c" end="2">{}<pose part="ARMS" lexeme="MINE"/></posture>'


@pytest.mark.parametrize(
    ("entry", "behavior"),
    [
        (
            spec(HINGE, CONTROLLER, defaults=ELBOW | {"angle": 0}, mapped={"bend": "angle"}, **{"class": "Mine"}),
            '<bmlt:controller id="c" class="Mine" end="2"><bmlt:parameter name="bend" value="-1.4"/></bmlt:controller>',
        ),
        (
            spec(
                'type="CompoundController" file="Humanoids/armandia/physics/bend.xml"',
                CONTROLLER,
                defaults={"elbow:angle": -1.4},
                **{"class": "CompoundController", "name": "leftarmhang"},
            ),
            '<bmlt:controller id="c" class="CompoundController" name="leftarmhang" end="2"/>',
        ),
        (spec(HINGE, defaults=ELBOW, lexeme="BEAT"), '<gesture id="c" lexeme="BEAT" ready="0" end="2"/>'),
        (spec(HINGE, 'type="posture"', defaults=ELBOW, ARMS="MINE"), POSTURE.format("")),
        (
            spec(HINGE, 'type="posture"', defaults=ELBOW, stance="STANDING", ARMS="MINE"),
            POSTURE.format('<stance type="STANDING"/>'),
        ),
    ],
    ids=["a class of one's own", "compound", "gesture", "pose", "pose in a stance"],
)
def test_a_bound_controller_moves_the_physical_body_until_its_behavior_ends(world, entry, behavior):
    stage = world(entry)
    frame = at(stage, behavior)
    assert frame.physical == {"l_arm"}
    assert 2 * np.arcsin(frame.rotation("l_elbow")[0]) == pytest.approx(-1.4, abs=0.1)
    stage.play(seconds=1).assert_clean()
    assert (stage.at("bml1:c:end"), stage.frames[-1].physical) == (2, set())
    assert "STANDING" in [posture["name"] for posture in stage.lexicon()["postures"]]


def test_our_own_controller_stands_in_for_one_whose_file_is_missing(world):
    entry = spec('type="CompoundController" file="Humanoids/gone/hang.xml"', CONTROLLER, name="rightarmhang")
    assert at(world(entry), '<bmlt:controller id="c" name="rightarmhang"/>').physical == {"r_arm"}


def test_entries_for_what_is_built_in_change_nothing(world):
    entries = [
        spec('type="class" class="asap.DynamicPointingMU"', 'type="pointing"', mapped={"mode": "hand"}),
        spec('type="class" class="asap.TweedGazeMU"', 'type="gaze"', influence="NECK"),
        spec('type="class" class="asap.DynamicRestGaze"', "", "RestGaze"),
    ]
    behaviors = '<pointing id="p" target="bluebox"/><gaze id="z" target="bluebox"/>'
    assert at(world(*entries), behaviors).rotations == pytest.approx(at(Stage(fps=5), behaviors).rotations)


@pytest.mark.parametrize(
    ("unit", "cause"),
    [
        ('type="class" class="planted.Unit"', "unknown class 'Unit'; choose from ProcAnimationGestureMU"),
        ('type="ProcAnimation" file="Humanoids/greta/beat.xml"', "is in none of the folders"),
    ],
)
def test_an_entry_that_cannot_be_used_is_passed_over_and_says_why_when_it_is_asked_for(
    world, tmp_path, monkeypatch, unit, cause
):
    (tmp_path / "planted.py").write_text("class Unit: pass")
    monkeypatch.syspath_prepend(tmp_path)
    stage = world(spec(unit, lexeme="MINE"), spec(unit, lexeme="BEAT"))
    with pytest.raises(BmlError, match=f"binding.xml:2: .*{cause}"):
        stage.perform(block(GESTURE))
    assert stage.perform(block('<gesture id="g" lexeme="BEAT"/>')).warnings == []
    assert "MINE" not in [entry["name"] for entry in stage.lexicon()["gestures"]]
    assert "planted" not in sys.modules


def face_spec(unit, **defaults):
    return spec(unit, 'type="faceLexeme"', "FaceUnit", defaults, {"amount": "intensity"}, lexeme="MINE")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (face_spec('type="AU"', au=2, side="LEFT"), {"browOuterUpLeft": 0.8, "browOuterUpRight": 0}),
        (
            face_spec('type="Morph"', targetname="jawOpen, AU1", targetweights="0.5,1"),
            {"jawOpen": 0.4, "browInnerUp": 0.8},
        ),
        (face_spec('type="Morph"', targetname="Body_NG-mesh-morpher-yeux_NG01-1"), {"eyeBlinkLeft": 0.8}),
        (face_spec('type="Plutchik"', angle=315, activation=2.7), {"mouthSmileLeft": 0.4, "browDownLeft": 0}),
        (face_spec('type="Plutchik"', angle=-90, activation=2.7), {"mouthSmileLeft": 0.2, "browDownLeft": 0.257}),
        (face_spec('type="FACS" filename="Humanoids/faces/smirk.xml"'), {"mouthSmileLeft": 0.4, "mouthSmileRight": 0}),
    ],
    ids=["AU", "Morph", "Armandia's morph", "joy", "between anger and joy", "FACS"],
)
def test_each_kind_of_face_unit_is_performed(world, entry, expected):
    face = at(world(entry, root="facebinding"), '<faceLexeme id="f" lexeme="MINE" amount="0.8"/>', 1).face
    assert {shape: face[shape] for shape in expected} == pytest.approx(expected, abs=0.03)


def jaw_spec(number, angle):
    defaults = f'<parameterdefaults><parameterdefault name="a" value="{angle}"/></parameterdefaults>'
    return f'<VisimeSpec visime="{number}">{defaults}<MotionUnit type="ProcAnimation" file="jaw.xml"/></VisimeSpec>'


@pytest.mark.parametrize(
    ("root", "entries", "shape"),
    [
        (
            "VisemeToMorphMapping",
            '<Mapping viseme="2" target="cheekPuff"/><Mapping viseme="21" target="PP"/>',
            "cheekPuff",
        ),
        ("VisemeToMorphMapping", '<Mapping viseme="11" target="cheekPuff,aa"/>', "cheekPuff"),
        ("VisemeToMorphMapping", '<Mapping viseme="aa" target="cheekPuff" intensity="0.9"/>', "cheekPuff"),
        ("VisemeToFACSMapping", f'<Mapping viseme="11">{SMIRK.replace("0.5", "1")}</Mapping>', "mouthSmileLeft"),
        ("speechbinding", jaw_spec(11, 0.35), "jawOpen"),
    ],
    ids=["Disney", "IKP", "by name", "FACS", "jaw"],
)
def test_a_viseme_binding_shapes_its_sound_alone(world, root, entries, shape):
    def most(stage, text):
        return max(frame.face[shape] for frame in stage.play(block(speech(text))).frames)

    assert most(world(entries, root=root, fps=20), "Ah.") > most(Stage(fps=20), "Ah.") + 0.2
    assert most(world(entries, root=root, fps=20), "See.") == pytest.approx(most(Stage(fps=20), "See."))


@pytest.mark.parametrize(
    ("root", "entry", "cause"),
    [
        ("facebinding", face_spec('type="AU"', au=77), "unknown action unit '77'"),
        ("facebinding", face_spec('type="Morph"', targetname="jawopen"), "did you mean 'jawOpen'"),
        ("facebinding", face_spec('type="Plutchik"'), "'angle' needs a number"),
        ("gesturebinding", spec('type="Gesture" class="ProcAnimationGestureMU"'), "needs the attribute 'file'"),
        ("gesturebinding", spec('type="Keyframe" file="poses/finger"', 'type="faceLexeme"'), "cannot bind"),
        ("VisemeToMorphMapping", '\n<Mapping viseme="ah" target="aa"/>', "unknown viseme 'ah'"),
        ("VisemeToMorphMapping", '\n<Mapping viseme="2" target="Mouth_A"/>', "unknown shape or face pose 'Mouth_A'"),
        ("speechbinding", "\n" + jaw_spec(1, 1).replace("jaw.xml", "anim/finger"), "must turn the joint"),
    ],
    ids=lambda case: case[-20:],
)
def test_a_fault_is_named_with_its_line(world, root, entry, cause):
    with pytest.raises(RealizerError, match=f"binding.xml:2: .*{cause}"):
        world(entry, root=root)
