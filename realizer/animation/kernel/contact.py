"""Keeping a hand on what it touches."""

from realizer.animation.kernel.tables import Ankles, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body.vector import Vector


@compiled
def keep_contacts(plan: PlanTable, time: float, walking: float, root: Vector, ankles: Ankles, pose: Array2) -> None:
    """After all else that moves the trunk, the head and the arms."""
