"""An animation plan as the kernel reads it: a row for each layer, in tables that change only at events."""

from collections.abc import Sequence
from dataclasses import dataclass

from realizer.animation.curves import TimeWarp, WeightCurve
from realizer.base.jit.structs import Array1, Array2, Array3, Indices, Singles2, Struct
from realizer.body.contact import Contact
from realizer.body.vector import Vector
from realizer.locomotion.gait.gait import GaitTable
from realizer.motion.detour import Detour
from realizer.motion.gaze import ShareTable
from realizer.motion.idle_signals import IdleSignals
from realizer.physics.trajectory import Trajectory
from realizer.scene.targets import TargetMotion
from realizer.timing.ramp import Ramp


@dataclass(eq=False)
class ClipTable(Struct):
    """The arrays of a `Clip`. If that does not shift the body, `shift` has no rows."""

    joints: Indices
    rotations: Array3
    shift: Array2
    moves_legs: bool
    is_change: bool
    """Whether it is a whole `Change` of posture."""
    contacts: Sequence[Contact]


@dataclass(eq=False)
class PostureRow(Struct):
    """What a `PostureLayer` has besides its clip."""

    change: ClipTable
    is_shift: bool
    """Whether it stays, at ground level."""
    has_stance: bool
    """Whether it names a stance, and not only a pose."""
    stance: int
    """The one that it leads to, as a number that only serves to compare."""
    on_floor: bool
    from_floor: bool
    is_left_to_walk: bool
    """Whether a walk leaves it, and takes it up again at its end."""


@dataclass(eq=False)
class Variation(Struct):
    """How one playing of a gesture on an arm differs from its clip. Turns are those of a left arm [rad]."""

    shoulder: Vector
    bend: float
    twist: float
    curl: float
    """More of each: the shoulder's rotation vector, the elbow's bend, the palm's turn upward and the fingers' curl."""
    sweep: float
    """The shoulder turns outward by this much over the stroke, and goes on so in the hold."""
    extent: float
    peak: float
    """The arm goes `extent` times as far from the pose at the canonical time `peak`."""
    stroke_at: float
    looseness: float
    """After this time [s], the hand swings on and then sinks, by about so much of the usual."""
    overlap: float
    """From 0 to 1: how far the elbow leads the preparation, and wrist and fingers trail it."""
    wrist: Array2
    hanging: Vector
    """The wrist's path over the clip, and its place with the arm hanging, less what these turns move it [m]."""


@dataclass(eq=False)
class ClipRow(Struct):
    """A `ClipLayer`."""

    clip: ClipTable
    weight: WeightCurve
    abrupt: bool
    warp: TimeWarp
    period: float
    side: int
    """Of a layer on an arm: 0 is left, 1 right."""
    target: TargetMotion | None
    """At which that arm points."""
    detour: Detour | None
    variation: Variation | None = None
    posture: PostureRow | None = None


@dataclass(eq=False)
class MoodRow(Struct):
    """A `MoodLayer`: weights of the face, and a rotation vector that is added to each of the `joints`."""

    weight: WeightCurve
    face: Array1
    joints: Indices
    turns: Array2


@dataclass(eq=False)
class GazeRow(Struct):
    """A `GazeLayer`."""

    target: TargetMotion | None
    offset: tuple[float, float]
    bearing: float
    shares: ShareTable
    weight: WeightCurve
    eyes: WeightCurve
    leads_eyes: bool
    with_idle: bool


@dataclass(eq=False)
class FaceRow(Struct):
    """A `FaceLayer`. With a `warp`, `shapes` has a row for each of the `phases`; else only one."""

    shapes: Array2
    weight: WeightCurve
    peak: WeightCurve | None
    intensity: Ramp
    replaces: bool
    """Whether what lies beneath fades as it rises."""
    warp: TimeWarp | None = None
    phases: Sequence[float] = ()


@dataclass(eq=False)
class LipRow(Struct):
    """A `LipLayer`."""

    visemes: Singles2
    start: float
    """The time of the first row of `visemes`."""
    shapes: Array2
    weight: WeightCurve


@dataclass(eq=False)
class TransitionCurve(Struct):
    """A cubic in the rotation vectors from `origin`. From rest to rest that is an eased slerp."""

    joints: Indices
    origin: Array2
    start: float
    lasts: float
    powers: Array3
    """(3, joints, 3): what multiplies the share of the time gone by, its square and its cube."""
    last_share: float
    """It stands still from this share on."""


@dataclass(eq=False)
class Inertialization(Struct):
    """An offset that leaves `position` at `velocity` at the time `start`, and comes to rest at zero.

    Each array has a rotation vector for each joint, the body's shift, and then the face.
    """

    start: float
    end: float
    position: Array1
    velocity: Array1
    durations: Array1
    wrist_bends: tuple[float, float]
    elbow_angles: tuple[float, float]
    """Each wrist's `sideways_bend` and each elbow's `hinge_angle` at the start. They may be out of range."""


ORIGIN, HIPS, FOOT_SHIFT = range(3)
"""The rows of `LiveTable.shifts`."""
SHOWN_ROOT, FOOT_GOAL, HIPS_WAY, MOVED, AHEAD = range(5)
"""The rows of `LiveResult.vectors`."""


@dataclass(eq=False)
class LiveResult(Struct):
    """What live input did to the last pose. The kernel writes it, for the filters to go on from."""

    weights: Array1
    differences: Array2
    """From each planned rotation to the driven one, the way round that its ease began with."""
    easing: Array2
    """The rotation vectors that the eases under way have to make in all."""
    unplaced: Array2
    shown: Array2
    """The pose before a tracker has put the body in its place, and after."""
    vectors: Array2


@dataclass(eq=False)
class LiveTable(Struct):
    """Filtered live input. It has no future, so its arrays are overwritten before each pose."""

    rotations: Array2
    weights: Array1
    waited_for: Array1
    """For each joint, 1 if an ease slows down for it, and else 0."""
    turn: Array2
    """(1, 4): of the whole body."""
    shifts: Array2
    hips_weight: Array1
    """(1,)"""
    shapes: Array1
    shape_weights: Array1
    lips: Array1
    """Face weights, which are added."""
    result: LiveResult


@dataclass(eq=False)
class RestTable(Struct):
    """The skeleton's offsets, and the pose with no behavior."""

    offsets: Array2
    rotations: Array2


@dataclass(eq=False)
class PlanTable(Struct):
    """All that plays on one character. Each sequence has its lowest first."""

    rest: RestTable
    gait: GaitTable
    idle: IdleSignals | None
    sway: Trajectory | None
    raised_hands: ClipTable | None
    live: LiveTable | None
    moods: Sequence[MoodRow]
    body: Sequence[ClipRow]
    arms: Sequence[ClipRow]
    added: Sequence[ClipRow]
    gazes: Sequence[GazeRow]
    faces: Sequence[FaceRow]
    lips: Sequence[LipRow]
    transitions: Sequence[TransitionCurve]
    hanging_arms: Sequence[Trajectory]
    inertializations: Sequence[Inertialization]


Ankles = tuple[Vector, Vector]
"""How far the left and the right one are from their neutral places, with the root in its own."""
Hands = tuple[Vector, Vector]
"""How far the left and the right wrist are from where they would hang, in the chest's axes [m]."""
ArmOffset = tuple[float, float, float, float, float, float, float, float, float]
"""The turns that are added to an arm; how loose it is, and how far it is aimed."""
