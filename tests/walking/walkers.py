"""Measuring walks on their frames."""

import numpy as np
from stage import Stage, block, path_of

from realizer.engine.api import world_of

DOWN = 0.003  # m above its height at rest: the ball of a foot is on the floor


def walk(target, attributes="", id="w"):
    return f'<locomotion id="{id}" target="{target}" {attributes}/>'


def walked(target, attributes="", more="", **options):
    stage = Stage(**options).play(block(walk(target, attributes) + more))
    stage.assert_clean()
    return stage


def wall(stage, name, x, z, width, depth, height=2.0):
    stage.set_target(name, (x, height / 2, z), (width, height, depth))


def spots(stage, character="default"):
    """(frames, 2): x and z of the pelvis."""
    return np.array([tick.frames[character].root[::2] for tick in stage.ticks if character in tick.frames])


def speeds(stage):
    return np.linalg.norm(np.gradient(spots(stage), stage.times, axis=0), axis=1)


def heading(frame):
    """[degrees]"""
    across = frame.position("l_hip") - frame.position("r_hip")
    return np.degrees(np.arctan2(-across[2], across[0]))


def stances(frames, side):
    """The path of the ball of a foot, and the frames of each time that it is down."""
    ball = path_of(frames, f"{side}_midtarsal")
    down = np.flatnonzero(ball[:, 1] < ball[-1, 1] + DOWN)
    return ball, np.split(down, np.flatnonzero(np.diff(down) > 1) + 1)


def slide(frames):
    """The furthest that the ball of a foot moves while it is down [m]."""
    feet = (stances(frames, side) for side in "lr")
    return max(np.linalg.norm(np.ptp(ball[down], axis=0)) for ball, downs in feet for down in downs)


def jolt(frames, joint):
    """The greatest change of velocity from one 60 Hz frame to the next [m/s]."""
    return np.linalg.norm(np.diff(path_of(frames, joint), 2, axis=0), axis=1).max() * 60


def character(stage, name="default"):
    return world_of(stage.realizer).character(name)


def remembered(stage, target):
    """How many cells of its memory are of this target."""
    leaves = character(stage).perception.memory.around(0j, 40)
    return int((leaves["id"] == target.id).sum())
