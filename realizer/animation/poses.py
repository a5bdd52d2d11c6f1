"""Calling the kernel, and the arrays that it fills."""

from collections.abc import Sequence

import numpy as np

from realizer.animation.inertialization import STEP, Poses
from realizer.animation.kernel.evaluate import ROOT, SHIFT, evaluate
from realizer.animation.kernel.tables import PlanTable
from realizer.animation.plan import AnimationPlan
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.joints import JOINTS


class PoseBatch:
    """The poses of these plans at these times [s], with a row for each. `evaluate` says what the arrays hold.

    They are new for each batch, so a frame that is a view of them never changes.
    """

    def __init__(
        self, tables: Sequence[PlanTable], times: Sequence[float], *, finishes: bool = True, keeps_stages: bool = True
    ) -> None:
        """Unless it `keeps_stages`, `planned` and `own` are of no use. In a crowd they would fill the CPU's cache."""
        count = len(tables)
        stage = count if keeps_stages else 1, len(JOINTS), 4
        self.planned, self.own, self.in_world = np.empty(stage), np.empty(stage), np.empty((count, len(JOINTS), 4))
        self.points, self.faces = np.empty((count, ROOT + 1, 3)), np.empty((count, len(SHAPES)))
        evaluate(tables, times, finishes, self.planned, self.own, self.in_world, self.points, self.faces)


def poses_of(plan: AnimationPlan, now: float, looking_back: bool = False) -> Poses:
    """A plan at `now` [s] and a `STEP` later. With `looking_back`, for a plan that ends, that step is extrapolated."""
    times = now, now - STEP if looking_back else now + STEP
    batch = PoseBatch([plan.table_at(time) for time in times], times, finishes=False)
    rotations, shifts = batch.planned, batch.points[:, SHIFT]
    if looking_back:
        rotations[1] = quat.slerp(rotations[1], rotations[0], np.array([2.0]))
        shifts[1] = 2 * shifts[0] - shifts[1]
    return Poses(rotations, shifts, batch.faces)
