"""Every shipped gesture, posture and hand shape, with each hand, on a short and a tall body."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from formats.avatar_files import AvatarFile, stick_figure
from stage import block

from realizer import Realizer, step_all
from realizer.body.skeleton import forward_kinematics
from realizer.engine.api import world_of
from realizer.formats.avatar import default_avatar
from realizer.motion.inspection import inspect_frames

LEXICON = Realizer().lexicon()
GESTURES = [entry["name"] for entry in LEXICON["gestures"]]
SHAPES = [entry["name"].removeprefix("hands/") for entry in LEXICON["motionUnits"] if "hands/" in entry["name"]]
MODES = ("RIGHT_HAND", "LEFT_HAND", "BOTH_HANDS")


def short():
    """1.45 m, with arms that are short even for that."""
    file = AvatarFile.default()
    for name in ("LeftForeArm", "RightForeArm", "LeftHand", "RightHand"):
        file.node(name)["translation"] = [0.95 * value for value in file.node(name)["translation"]]
    return file.wrap(scale=[0.82] * 3).load()


def tall():
    """2 m, on a rig of other proportions."""
    return stick_figure().wrap(scale=[1.12] * 3).load()


def performed(avatar, behaviors, warned=False, physics=False):
    """The frames of each behavior, from rest to rest, in a world of its own."""
    worlds = {name: Realizer(idle=False, physics=physics) for name in behaviors}
    for realizer in worlds.values():
        world_of(realizer).assets.avatars["body"] = avatar  # Loaded once, so that all share its baked tracks.
        realizer.add_character("default", avatar="body")
    frames = {name: [realizer.step().frames["default"]] * 2 for name, realizer in worlds.items()}
    ends = {}
    for name, realizer in worlds.items():
        receipt = realizer.perform(block(behaviors[name]))
        assert warned or receipt.warnings == []
        ends[name] = receipt.prediction.global_end + 0.1
    while worlds := {name: realizer for name, realizer in worlds.items() if realizer.time < ends[name]}:
        for name, tick in zip(worlds, step_all(list(worlds.values())), strict=True):
            frames[name].append(tick.frames["default"])
    return frames


def faults(frames):
    return [f"{name} at {f.time:.2f} s: {f.message}" for name, own in frames.items() for f in inspect_frames(own)]


def positions(frames, count):
    """Those of all joints, in so many frames from the first to the last."""
    frames = [frames[row] for row in np.linspace(0, len(frames) - 1, count).astype(int)]
    roots, rotations = np.array([frame.root for frame in frames]), np.array([frame.rotations for frame in frames])
    return forward_kinematics(frames[0].skeleton.offsets, roots, rotations)[0]


@pytest.fixture(scope="module", params=[short, tall])
def body(request):
    return request.param()


@pytest.mark.parametrize("mode", MODES)
def test_a_body_can_make_every_gesture(body, mode):
    gestures = {name: f'<gesture id="g" lexeme="{name}" mode="{mode}"/>' for name in GESTURES}
    frames = performed(body, gestures, physics=mode == "LEFT_HAND")  # The right hand is its mirror image, without.
    assert faults(frames) == []
    paths = {name: positions(own, 16) for name, own in frames.items()}
    for name, path in paths.items():
        assert np.ptp(path, axis=0).max() > 0.05, name
    for a, b in combinations(paths, 2):  # Distinct in form: at some stage, some joint is elsewhere.
        assert np.abs(paths[a] - paths[b]).max() > 0.03, (a, b)


def test_a_body_can_take_every_posture(body):
    parts = {}
    for entry in LEXICON["postures"]:
        part, lexeme = entry["part"], entry["name"]
        pose = f'<stance type="{lexeme}"/>' if part == "stance" else f'<pose part="{part}" lexeme="{lexeme}"/>'
        parts[f"{part} {lexeme}"] = f'<posture id="p">{pose}</posture>'
    parts["seated"] = '<posture id="p"><stance type="SITTING"/><pose part="LEGS" lexeme="LEGS_OPEN"/></posture>'
    assert faults(performed(body, parts, physics=True)) == []


def test_both_hands_can_take_every_shape(body):
    unit = '<KeyPoses xmlns="" version="1"><Pose><Hands at="side" shape="{}"/></Pose></KeyPoses>'
    gesture = f'<bmlt:procanimationgesture id="g">{unit}</bmlt:procanimationgesture>'
    assert faults(performed(body, {shape: gesture.format(shape) for shape in SHAPES})) == []


@pytest.mark.parametrize(
    ("attributes", "parameters"), [('start="0" end="0.8"', {}), ("", {"size": 2, "power": 2, "speed": 3})]
)
def test_no_gesture_jumps_when_too_much_is_asked_of_it(attributes, parameters):
    given = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in parameters.items())
    gestures = {name: f'<gesture id="g" lexeme="{name}" {attributes}>{given}</gesture>' for name in GESTURES}
    for name, frames in performed(default_avatar(), gestures, warned=True).items():
        assert [fault for fault in inspect_frames(frames) if fault.kind in ("jump", "speed")] == [], name


def test_there_are_enough_entries_and_each_is_described():
    assert len(GESTURES) >= 60
    assert len(SHAPES) >= 20
    assert len({entry["name"] for entry in LEXICON["postures"]}) >= 12
    assert all(entry["description"] for kind in ("gestures", "postures", "motionUnits") for entry in LEXICON[kind])


def test_the_manual_has_every_entry_with_its_description():
    page = (Path(__file__).parents[2] / "docs/reference/repertoire.md").read_text("utf-8")
    listed = set(re.findall(r"^\| `(\w+)`.*? \| (.+) \|$", page, re.MULTILINE))
    entries = [*LEXICON["gestures"], *LEXICON["postures"], *LEXICON["faces"]]
    assert {(entry["name"], entry["description"]) for entry in entries} <= listed, "run python -m tools.gallery"
