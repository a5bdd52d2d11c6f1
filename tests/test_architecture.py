"""Rules of the design that neither mypy nor the check of imports can see."""

import ast
from pathlib import Path

import realizer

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
