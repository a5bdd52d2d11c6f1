"""The same input gives the same performance, at any frame rate and in any batch."""

import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from stage import Stage, block

from realizer import Realizer, step_all

HELLO = Path(__file__).parents[2] / "examples/hello.xml"
AFTER = block(
    '<bmlt:procanimation id="a" name="wave" start="0.123"/><posture id="p"><stance type="SITTING"/></posture>',
    attributes='composition="APPEND"',
)


def performance(**options):
    return Stage(**options).play(HELLO.read_bytes(), AFTER)


def digest():
    arrays = (array for f in performance(seed=3).frames for array in (f.root, f.rotations, f.weights, f.audio))
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


def test_another_process_makes_the_very_same_frames():
    code = f"import sys; sys.path += {[str(p) for p in Path(__file__).parents[:2]]}; import {Path(__file__).stem} as t"
    other = subprocess.run([sys.executable, "-c", f"{code}; print(t.digest())"], capture_output=True, check=True)
    assert other.stdout.decode().strip() == digest()


@pytest.mark.parametrize("fps", [30, 120])
def test_the_frame_rate_changes_no_time_pose_or_sample(fps):
    usual, other = performance(), performance(fps=fps)
    assert other.messages() == usual.messages()
    assert np.array_equal(np.trim_zeros(other.audio, "b"), np.trim_zeros(usual.audio, "b"))
    for time in np.arange(0.1, 10, 0.1):
        assert other.frame_at(time).rotations == pytest.approx(usual.frame_at(time).rotations, abs=1e-9)


def test_a_batch_gives_each_world_what_it_would_get_alone():
    scripts = [HELLO.read_bytes(), AFTER, block(), block('<gaze id="z" target="greensphere" influence="WAIST"/>')]
    worlds = [Realizer(idle=False, physics=False) for _ in scripts]
    for world, script in zip(worlds, scripts, strict=True):
        world.perform(script)
    batches = [step_all(worlds) for _ in range(330)]
    for index, script in enumerate(scripts):
        for alone, batch in zip(Stage().play(script, seconds=5.5).ticks, batches, strict=True):
            mine, theirs = alone.frames["default"], batch[index].frames["default"]
            assert (alone.time, alone.feedback) == (batch[index].time, batch[index].feedback)
            for name in ("root", "rotations", "weights", "audio"):
                assert np.allclose(getattr(mine, name), getattr(theirs, name), rtol=0, atol=1e-9)


def test_a_tick_that_is_kept_stays_as_it_was():
    stage = Stage().play(HELLO.read_bytes(), seconds=1.2)
    kept = stage.frames[-1]
    before = [array.copy() for array in (kept.rotations, kept.weights, kept.audio, kept.position("r_wrist"))]
    kept.position("r_wrist")[:] = 0
    stage.play()
    assert all(map(np.array_equal, before, (kept.rotations, kept.weights, kept.audio, kept.position("r_wrist"))))


def test_changing_a_prediction_changes_no_later_one():
    realizer = Realizer(idle=False, physics=False)
    points = realizer.perform(block('<gesture id="g" lexeme="BEAT"/>')).prediction.behaviors["g"]
    expected = points.copy()
    points.clear()
    later = [each for tick in realizer.run() for each in tick.feedback if each.type == "predictionFeedback"][1:]
    assert later
    assert all(each.behaviors["g"] == expected for each in later)
