"""Whatever a formula says, its author gets an error with the line, or frames of finite numbers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stage import Stage, block

from realizer import BmlError
from realizer.motion.formula import FUNCTIONS, OPERATORS

PLACES = [
    '<Rotation target="r_elbow" rotation="{0}; 0; 0"/>',
    '<EndEffector target="r_wrist" local="true" translation="{0}; {0}; {0}" swivel="{0}"/>',
    '<EndEffector target="l_ankle" translation="0; {0}; 0"/>',
    '<EndEffector target="root" translation="0; {0}; 0"/>',
    '<Keyframes target="vt6" encoding="quaternion"><Keyframe time="0" value="{0}; 0; 0; {0}"/></Keyframes>',
    '<Keyframes target="vt6" encoding="axisangles"><Keyframe time="0" value="{0}; 0; 0; {0}"/></Keyframes>',
]


def inline(formula, place=PLACES[0], element="procanimation"):
    body = place.format(formula.replace("&", "&amp;").replace("<", "&lt;"))
    return f'<bmlt:{element} id="a" start="0" end="1">\n<ProcAnimation>\n{body}</ProcAnimation></bmlt:{element}>'


def assert_finite(stage):
    assert stage.frames
    assert all(np.isfinite(part).all() for f in stage.frames for part in (f.root, f.rotations, f.weights))


@pytest.mark.parametrize("place", PLACES[:2], ids=["rotation", "effector"])
@pytest.mark.parametrize(
    "formula",
    [
        "t.real",
        "__import__('os')",
        "import os",
        "9^9^9^9",
        "binom(1e8, 5e7)",
        "(" * 2000 + "t" + ")" * 2000,
        "1/0",
        "1/(t-0.5)",
    ],
    ids=lambda formula: formula[:16],
)
def test_a_hostile_formula_is_refused_with_its_line(formula, place):
    with pytest.raises(BmlError, match="in the formula") as caught:
        Stage().perform(block(inline(formula, place)))
    assert caught.value.line == 3


def test_a_parameter_that_is_turned_through_a_pole_gives_no_nan():
    turn = '<bmlt:setparameter id="p" target="a" parameter="d" startvalue="-1" endvalue="1" start="0" end="1"/>'
    stage = Stage(fps=20).play(block(inline("0.01 / d", '<Parameter sid="d" value="-1"/>' + PLACES[0]) + turn))
    stage.assert_clean()
    assert_finite(stage)


def _calls(inner):
    def call(name):
        count = FUNCTIONS[name].counts[0]
        return st.lists(inner, min_size=count, max_size=count).map(lambda values: f"{name}({', '.join(values)})")

    operation = st.tuples(inner, st.sampled_from(list(OPERATORS)), inner).map(lambda parts: f"({' '.join(parts)})")
    return operation | st.sampled_from(list(FUNCTIONS)).flatmap(call)


FORMULAS = st.recursive(st.sampled_from(["t", "0", "1", "-1", "0.5", "1e-300", "9e8", "1e308"]), _calls, max_leaves=8)


@settings(max_examples=80)
@given(FORMULAS, st.sampled_from(PLACES), st.sampled_from(["procanimation", "procanimationgesture"]))
def test_no_nan_reaches_a_frame(formula, place, element):
    stage = Stage(fps=4)
    try:
        stage.perform(block(inline(formula, place, element)))
    except BmlError as error:
        assert (error.line, "in the formula" in str(error)) == (3, True)
    else:
        assert_finite(stage.play(seconds=2))
