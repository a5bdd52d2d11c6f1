"""Placing the root so that the feet which carry the body stay where they stand."""

from realizer.animation.kernel.tables import Ankles, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.joints import INDEX
from realizer.body.skeleton import left_foot_share, locate_joint, neutral_place
from realizer.body.vector import Vector
from realizer.physics.trajectory import has_motion, rotation_at

_LEFT_ANKLE, _RIGHT_ANKLE = INDEX["l_ankle"], INDEX["r_ankle"]


@compiled
def planted(offsets: Array2, pose: Array2, shift: Vector) -> tuple[Vector, Ankles]:
    """The root that puts the feet of a pose back on the floor, and then shifts the body; and how they were lifted."""
    ankles = ankle_lifts(offsets, pose)
    return vec.add(vec.subtract(vec.get(offsets, 0), carried(ankles, ankles, 1.0)), shift), ankles


@compiled
def add_sway(plan: PlanTable, time: float, root: Vector, ankles: Ankles, pose: Array2) -> Vector:
    """Add what physics does to legs and spine. Returns the root that keeps the `ankles` where the plan has them."""
    sway = plan.sway
    if not (sway and has_motion(sway)):
        return root
    for place in range(len(sway.joints)):
        rot.turn_joint(pose, sway.joints[place], rotation_at(sway, time, place))
    swayed = ankle_lifts(plan.rest.offsets, pose)
    moves = vec.subtract(swayed[0], ankles[0]), vec.subtract(swayed[1], ankles[1])
    return vec.subtract(root, carried(moves, swayed, 0.0 if plan.gait.walk else 1.0))


@compiled
def ankle_lifts(offsets: Array2, pose: Array2) -> Ankles:
    return _lift(offsets, pose, _LEFT_ANKLE), _lift(offsets, pose, _RIGHT_ANKLE)


@compiled
def carried(moves: Ankles, ankles: Ankles, standing: float) -> Vector:
    """The mean of the two `moves`, each by the weight that its foot carries with the `ankles` so lifted.

    The lower foot carries more, as far as the body is `standing`. With 0 both count alike, as they must for a walker,
    whose carrying foot changes at each step.
    """
    return vec.lerp(moves[1], moves[0], left_foot_share(standing * (ankles[0][1] - ankles[1][1])))


@compiled
def _lift(offsets: Array2, pose: Array2, ankle: int) -> Vector:
    position, _ = locate_joint(offsets, vec.get(offsets, 0), pose, ankle)
    return vec.subtract(position, neutral_place(offsets, ankle))
