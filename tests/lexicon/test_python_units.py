"""Motion units written in Python."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from stage import Stage, block

from realizer import BmlError, Durations, Poses, RealizerError

EXAMPLES = Path(__file__).parents[2] / "examples"
BINDING = """<gesturebinding><MotionUnitSpec type="head"><constraints><constraint name="lexeme" value="EIGHT"/>
</constraints><parametermap><parameter src="amount" dst="width"/></parametermap>
<MotionUnit type="ProcAnimation" file="eight"/></MotionUnitSpec></gesturebinding>"""
PLAY = block('<bmlt:procanimation id="a" name="mine"/>')


class Unit:
    durations = Durations(1, 1, 1)

    def __init__(self, poses):
        self.sample = lambda times, skeleton, values: poses(times)


def test_the_example_meets_its_word():
    run = subprocess.run([sys.executable, EXAMPLES / "figure_eight.py"], capture_output=True, text=True, check=True)
    times = {line.split()[-1]: line.split()[0] for line in run.stdout.splitlines()}
    assert times["dizzy:head:crossing"] == times["dizzy:say:round"]


def test_a_unit_in_the_settings_gets_its_options_and_can_be_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "my_eight.py").write_text((EXAMPLES / "figure_eight.py").read_text())
    (tmp_path / "eight.xml").write_text(BINDING)
    (tmp_path / "realizer.toml").write_text('bindings = "."\n[units.eight]\nkind = "my_eight:FigureEight"\nseconds = 3')
    stage = Stage(tmp_path / "realizer.toml").play(block('<head id="h" lexeme="EIGHT" amount="0.2"/>'))
    stage.assert_clean()
    assert stage.at("bml1:h:crossing") == pytest.approx(1.5)
    assert max(2 * frame.rotation("skullbase")[1] for frame in stage.frames) == pytest.approx(0.2, abs=0.01)
    (entry,) = (entry for entry in stage.lexicon()["heads"] if entry["name"] == "EIGHT")
    assert (entry["description"], entry["parameters"]) == ("The head traces a lying figure of eight.", {"width": 0.4})


def test_one_row_stands_for_all_times():
    stage = Stage(fps=10)
    stage.add_motion_unit("mine", Unit(lambda times: Poses({"vc2": (0, 0.2, 0, 2)})))
    assert stage.play(PLAY).frame_at(0.9).rotation("vc2") == pytest.approx([0, 0.0995, 0, 0.995], abs=1e-3)


@pytest.mark.parametrize(
    ("poses", "cause"),
    [
        (lambda times: 1 / 0, "ZeroDivisionError"),
        (lambda times: None, "AttributeError"),
        (lambda times: Poses({"head": np.ones(4)}), "unknown joint 'head'"),
        (lambda times: Poses({"vc2": np.ones((3, 4))}), "vc2 needs 4 numbers"),
        (lambda times: Poses({"vc2": np.full(4, np.nan)}), "not a usable number"),
        (lambda times: Poses({"vc2": np.zeros(4)}), "no length"),
        (lambda times: Poses({}, np.full(3, np.inf)), "the root has a value"),
    ],
)
def test_what_a_unit_does_wrong_costs_only_its_behavior(poses, cause):
    stage = Stage()
    stage.add_motion_unit("mine", Unit(poses))
    with pytest.raises(BmlError, match=f"the motion unit 'mine' failed: .*{cause}"):
        stage.perform(PLAY)


@pytest.mark.parametrize(
    ("unit", "cause"),
    [(object(), "no attribute 'durations'"), ("nowhere:Unit", "cannot load"), ("fractions:Fraction", "durations")],
)
def test_what_is_no_unit_is_refused(unit, cause):
    with pytest.raises(RealizerError, match=cause):
        Stage().add_motion_unit("mine", unit)
