"""Rules of the design that neither mypy nor the check of imports can see."""

import ast
from pathlib import Path

import numpy as np
import pytest
from stage import Stage, block

import realizer
from realizer.animation.layers import ClipLayer, Level
from realizer.behaviors import planners
from realizer.behaviors.state import state_unit
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX
from realizer.motion.clip import still_clip

SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in Path(realizer.__file__).parent.rglob("*.py")}
SEES_UNITS = {"timing", "animation", "behaviors", "idle", "engine"}


def assigned(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)]


def is_on_self(attribute):
    return isinstance(attribute.value, ast.Name) and attribute.value.id == "self"


def test_nothing_but_a_timed_unit_writes_its_fields():
    """By their names. They have read-only types, so mypy refuses to change one in place."""
    classes = [node for tree in SOURCES.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    fields = set()
    for unit in (node for node in classes if node.name.startswith("Timed") and node.name.endswith("Unit")):
        fields |= {node.target.id for node in unit.body if isinstance(node, ast.AnnAssign)}
        fields |= {node.attr for node in assigned(unit) if is_on_self(node)}
    assert {"times", "phases", "passed", "layers", "due"} <= fields
    writes = [
        f"{path.name}:{node.lineno} {ast.unparse(node)}"
        for path, tree in SOURCES.items()
        for node in assigned(tree)
        if path.parent.name in SEES_UNITS and node.attr in fields and not is_on_self(node)
    ]
    assert writes == []


@pytest.mark.parametrize("interrupted_at", [0.2, 1.0, 1.7, 3.0])
def test_a_pose_that_a_new_modality_holds_comes_and_goes_with_no_jump(monkeypatch, interrupted_at):
    def plan_tilt(behavior, context):
        tilt = still_clip(context.rest.skeleton, {"skullbase": quat.about(quat.Z, 0.35)})
        return state_unit(
            behavior, [ClipLayer(level=Level.ADDED, part="added", clip=tilt)], there=0.4, hold=1, back=0.5
        )

    monkeypatch.setitem(planners._PLANNERS, "gaze", plan_tilt)
    stage = Stage().play(block('<gaze id="g" target="camera"/>'), seconds=interrupted_at)
    stage.interrupt()
    tilts = 2 * np.arcsin([frame.rotations[INDEX["skullbase"], 2] for frame in stage.play(seconds=1).frames])
    assert 0.17 < tilts.max() < 0.36
    assert np.abs(np.diff(tilts)).max() < 0.35 / 6  # It takes at least a tenth of a second.
    assert tilts[-1] == pytest.approx(0, abs=1e-6)


def test_every_method_that_changes_a_world_makes_its_next_step_due():
    (world,) = (
        node
        for node in SOURCES[Path(realizer.__file__).parent / "engine" / "world.py"].body
        if isinstance(node, ast.ClassDef)
    )
    public = [node for node in world.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    unmarked = {
        node.name for node in public if not {"_change", "property"} & set(map(ast.unparse, node.decorator_list))
    }
    assert unmarked == {"move_clock", "catch_up", "hear", "character"}
