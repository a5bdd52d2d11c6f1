"""The kernel is one source, whether it is compiled or not; and only what makes frames loads the compiler."""

import gc
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from stage import block, speech

from realizer import Realizer, step_all
from realizer.base.jit.kernels import interpreted
from tests.reference.recording import Recording, differences
from tests.reference.scenarios import record

EXAMPLES = Path(__file__).parents[2] / "examples"
BUSY = block(
    speech("Look {m}over there.")
    + '<pointing id="p" target="bluebox" stroke="s:m"/><gaze id="z" target="bluebox"/><head id="h" lexeme="NOD"/>'
    + '<faceLexeme id="f" lexeme="RAISE_BROWS"/><gesture id="g" lexeme="BEAT" mode="RIGHT_HAND"/>'
)


@pytest.mark.parametrize("name", ["greeting", "postures", "controllers_and_transitions", "walking", "driving"])
def test_uncompiled_it_plays_as_recorded(name):
    with interpreted():
        assert not differences(Recording.load(name), record(name))


def pose(tick):
    frame = tick.frames["default"]
    return np.hstack([frame.root, frame.rotations.ravel(), frame.weights])


def test_writing_to_a_frame_changes_no_other():
    hanging = block('<bmlt:controller id="c" name="leftarmhang" end="1"/>', "hang")
    kept, spoilt = Realizer(), Realizer()
    for realizer in (kept, spoilt):
        realizer.perform(hanging)
    for _ in range(30):
        ticks = step_all([kept, spoilt])
        expected, frame = pose(ticks[0]), ticks[1].frames["default"]
        assert pose(ticks[1]) == pytest.approx(expected, abs=1e-12)
        for array in (frame.root, frame.rotations, frame.weights):
            array.fill(np.nan)
        assert (pose(ticks[0]) == expected).all()


def test_a_plan_keeps_alive_all_that_its_table_points_to():
    """Memory that had been freed would by now hold NaN."""
    calm, churned = Realizer(physics=False), Realizer(physics=False)
    calm.perform(BUSY)
    expected = [pose(tick) for tick in calm.run(2)]
    del calm
    churned.perform(BUSY)
    for poses in expected:
        gc.collect(0)
        filler = [np.full(size, np.nan).tobytes() for size in range(1, 60) for _ in range(8)]
        assert (pose(churned.step()) == poses).all()
        del filler


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["check", *map(str, sorted(EXAMPLES.glob("*.xml")))], None],
    ids=["help", "check", "clients"],
)
def test_numba_is_not_imported_by(arguments):
    work = "from realizer import AsyncClient, Client, CompactDecoder"
    if arguments:
        work = f"from realizer.cli.main import app; assert not app({arguments!r}, standalone_mode=False)"
    code = f"import sys; {work}; assert not {{'numba', 'llvmlite'}} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
