"""The pose of a character that physics works from."""

from collections.abc import Sequence

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array1, Array2, Array3, Indices, Struct
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.joints import INDEX, ROOT, SIDES
from realizer.body.quaternion import Array

LEGS = np.array([INDEX[ROOT], *(INDEX[f"{side}_{joint}"] for side in SIDES for joint in ("hip", "knee"))])
PLANNED, SWAYING = range(2)
"""The rows of `PoseSample.roots`."""


class PoseSample(Struct):
    """A character at one `time` [s], in its own space: as the plan has it, and with the sway.

    It begins in the rest pose, and each new sample overwrites it.
    """

    roots: Array2
    planned: Array2
    rotations: Array2
    rest: Array2
    """The rotations of the `LEGS` in the rest pose."""
    nearness: Array1
    """One number: the cosine of half the largest angle by which the plan turns those from rest."""
    changed: Array1
    """One number: the time of the last sample whose planned pose differed from the one before."""

    def __init__(self, root: Array, rotations: Array) -> None:
        self.roots, self.planned, self.rotations = np.array([root, root]), rotations.copy(), rotations.copy()
        self.rest, self.nearness, self.changed = rotations[LEGS], np.ones(1), np.zeros(1)
        self.time, self.walks = -1.0, False


@Kernel
def take_samples(
    samples: Sequence[PoseSample], rows: Indices, times: Sequence[float], roots: Array3, planned: Array3, own: Array3
) -> None:
    """Fill the arrays of each from its row of a batch, which has a row in all the other arguments for each pose."""
    for index in range(len(samples)):
        sample, row = samples[index], rows[index]
        if not _is_planned(sample, vec.get(roots[row], PLANNED), planned[row]):
            sample.changed[0] = times[row]
        vec.put(sample.roots, PLANNED, vec.get(roots[row], PLANNED))
        vec.put(sample.roots, SWAYING, vec.get(roots[row], SWAYING))
        rot.copy(planned[row], sample.planned)
        rot.copy(own[row], sample.rotations)
        sample.nearness[0] = _nearness(sample)


@compiled
def _nearness(sample: PoseSample) -> float:
    least = 1.0
    for leg in range(len(LEGS)):
        least = min(least, abs(rot.dot(rot.get(sample.planned, LEGS[leg]), rot.get(sample.rest, leg))))
    return least


@compiled
def _is_planned(sample: PoseSample, root: vec.Vector, rotations: Array2) -> bool:
    for joint in range(len(rotations)):
        if rot.get(rotations, joint) != rot.get(sample.planned, joint):
            return False
    return root == vec.get(sample.roots, PLANNED)
