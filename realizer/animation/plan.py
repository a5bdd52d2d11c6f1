"""All that plays on one character, until a layer next begins or ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from weakref import WeakKeyDictionary

from realizer.animation.kernel.tables import Inertialization, LiveTable, PlanTable, RestTable, TransitionCurve
from realizer.animation.layers import (
    ClipLayer,
    ControlLayer,
    FaceLayer,
    GazeLayer,
    Layer,
    Level,
    LipLayer,
    TransitionLayer,
    clip_table,
)
from realizer.animation.moods import MoodLayer
from realizer.body.skeleton import Rest
from realizer.locomotion.gait.gait import Gait
from realizer.motion.clip import Clip
from realizer.motion.idle_signals import IdleSignals
from realizer.physics.physical_body import PhysicalBody
from realizer.physics.trajectory import Trajectory
from realizer.scene.targets import Target
from realizer.timing.unit import TimedUnit

_LEVEL = attrgetter("level")
_REST_TABLES: WeakKeyDictionary[Rest, RestTable] = WeakKeyDictionary()


@dataclass(eq=False, slots=True)
class AnimationPlan:
    """What the kernel evaluates. It is replaced and never changed, so its table is made once, when it is needed."""

    rest: Rest
    gait: Gait
    physical_body: PhysicalBody | None = None
    idle: IdleSignals | None = None
    live: LiveTable | None = None
    layers: Sequence[Layer] = ()
    """In the order of their starts. The lists below have them by kind, each with its lowest first."""
    inertializations: Sequence[Inertialization] = ()
    curves: Mapping[TimedUnit, TransitionCurve] = field(default_factory=dict)
    """Of the transitions."""
    hanging_arms: Sequence[Trajectory] = ()
    raised_hands: Clip | None = None
    """Where they wait between gestures."""

    moods: list[MoodLayer] = field(init=False)
    body: list[ClipLayer] = field(init=False)
    arms: list[ClipLayer] = field(init=False)
    added: list[ClipLayer] = field(init=False)
    gazes: list[GazeLayer] = field(init=False)
    faces: list[FaceLayer] = field(init=False)
    lips: list[LipLayer] = field(init=False)
    controls: list[ControlLayer] = field(init=False)
    transitions: list[TransitionLayer] = field(init=False)
    targets: set[Target] = field(init=False)
    """What gazes and arms are aimed at."""
    aims_at_people: bool = field(init=False)
    steady_from: float = field(init=False)
    """Until then a parameter of a clip is changing, and no table holds for more than a moment [s]."""
    _table: PlanTable | None = field(init=False)

    def __post_init__(self) -> None:
        self.body, self.arms, self.added, self.gazes, self.faces, self.lips = [], [], [], [], [], []
        self.moods, self.controls, self.transitions, self.targets = [], [], [], set()
        self._table, self.steady_from = None, -inf
        for layer in sorted(self.layers, key=_LEVEL):
            if isinstance(layer, ClipLayer):
                self._add_clip(layer)
            elif isinstance(layer, GazeLayer):
                self.gazes.append(layer)
                self.targets.update(filter(None, [layer.target]))
            elif isinstance(layer, FaceLayer):
                self.faces.append(layer)
            elif isinstance(layer, LipLayer):
                self.lips.append(layer)
            elif isinstance(layer, ControlLayer):
                self.controls.append(layer)
            elif isinstance(layer, TransitionLayer):
                self.transitions.append(layer)
            elif isinstance(layer, MoodLayer):
                self.moods.append(layer)
        self.aims_at_people = any(target.person for target in self.targets)

    def with_layers(self, layers: Sequence[Layer]) -> "AnimationPlan":
        """The same plan with other layers. It is `replace`, which would take as long as all else at an event."""
        parts = self.rest, self.gait, self.physical_body, self.idle, self.live
        return AnimationPlan(
            *parts, tuple(layers), self.inertializations, self.curves, self.hanging_arms, self.raised_hands
        )

    def table_at(self, time: float) -> PlanTable:
        """For the kernel, at a time [s]."""
        if time < self.steady_from:
            return self._tabulate(time)
        if self._table is None or self._table.gait is not self.gait.table:
            self._table = self._tabulate(time)
        return self._table

    def _add_clip(self, layer: ClipLayer) -> None:
        level = layer.level
        (self.body if level <= Level.TRUNK else self.arms if level <= Level.ARM else self.added).append(layer)
        if layer.aim:
            self.targets.add(layer.aim.target)
        for ramp in layer.unit.ramps.values():
            self.steady_from = max(self.steady_from, ramp.end)

    def _tabulate(self, time: float) -> PlanTable:
        if (rest := _REST_TABLES.get(self.rest)) is None:
            rest = _REST_TABLES[self.rest] = RestTable(self.rest.skeleton.offsets, self.rest.rotations)
        return PlanTable(
            rest,
            self.gait.table,
            self.idle,
            self.physical_body.sway.trajectory if self.physical_body else None,
            clip_table(self.raised_hands) if self.raised_hands else None,
            self.live,
            [layer.row for layer in self.moods],
            [layer.row_at(time) for layer in self.body],
            [layer.row_at(time) for layer in self.arms],
            [layer.row_at(time) for layer in self.added],
            [layer.row for layer in self.gazes],
            [layer.present_row() for layer in self.faces],
            [layer.row for layer in self.lips],
            list(self.curves.values()),
            self.hanging_arms,
            self.inertializations,
        )
