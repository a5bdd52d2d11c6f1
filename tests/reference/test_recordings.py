"""Frames and feedback are as they were recorded. After a change that is meant, run `python -m tools.reference`."""

import pytest

from tests.reference.recording import FOLDER, Recording, differences
from tests.reference.scenarios import SCENARIOS, record


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_plays_as_recorded(name):
    moved = differences(Recording.load(name), record(name))
    assert not moved, "\n".join(moved[:20])


def test_every_recording_has_a_scenario():
    assert {path.stem for path in FOLDER.iterdir()} == SCENARIOS.keys()


@pytest.mark.parametrize("change", [2e-6, float("nan")])
def test_a_small_change_is_reported_with_its_place(change):
    old, new = Recording.load("spoken_beat"), Recording.load("spoken_beat")
    poses = new.tables["default poses"]
    poses.rows[3, poses.columns.index("r_elbow.x")] += change
    del new.messages[-1]
    moved = differences(old, new)
    assert f"first at {poses.rows[3, 0]:.3f} s, r_elbow.x" in moved[0]
    assert moved[-1] == f"-{old.messages[-1]}"
