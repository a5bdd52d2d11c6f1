"""A crowd is simulated several to a body. That changes nobody's frames."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from physics.bodies import SWING, animation, controller, standing
from stage import block

from realizer import step_all
from realizer.engine.api import world_of

FRAMES = 75
HANGING = controller("leftarmhang", 'start="0" end="3"', id="arm")
DROPPED = animation('start="0" end="0.6"', l_shoulder="-2.8; 0; 0.1") + controller("leftarmhang", 'start="0.4" end="3"')
# In some of these the body reaches its speed limit between the steps of a tick.
CASES = [
    (None, SWING + HANGING, None),
    (None, HANGING, (40, 0, 40)),
    (None, DROPPED, None),
    (None, controller("RagdollController", 'start="0" end="3"'), (0, 0, 60)),
    (None, controller("BalanceController", 'start="0.2" end="3"', pelvisheight=0.7) + HANGING, (0, 0, -20)),
    (None, '<postureShift id="p"><stance type="SITTING"/></postureShift>' + HANGING, None),
    (1.5, SWING, (30, 0, 0)),
]


def begun(height, bml, impulse):
    realizer = standing(height, idle=True).realizer
    realizer.perform(block(bml))
    if impulse:
        realizer.push(impulse)
    return realizer


def poses(realizers):
    """(worlds, frames, numbers)"""
    steps = [[tick.frames["default"] for tick in step_all(realizers)] for _ in range(FRAMES)]
    return np.array([[np.append(frame.root, frame.rotations) for frame in step] for step in steps]).swapaxes(0, 1)


def test_frames_are_the_same_in_a_crowd_as_alone_on_another_thread():
    crowd, loners = [begun(*case) for case in CASES * 6], [[begun(*case)] for case in CASES]
    with ThreadPoolExecutor(2) as threads:
        together, *alone = threads.map(poses, [crowd, *loners])
    assert np.array_equal(together, np.concatenate(alone * 6))


def test_a_body_that_turns_nan_does_not_touch_those_that_are_stepped_with_it():
    case = None, SWING, None
    crowd, alone = [begun(*case) for _ in range(20)], [begun(*case)]
    step_all(crowd + alone)
    # No input leads to this, so the test reaches in.
    world_of(crowd[7]).character().physical_body.sway.simulation.state.spins[:] = np.nan
    same = (poses(crowd) == poses(alone)).all(axis=(1, 2))
    assert np.flatnonzero(~same).tolist() == [7]
