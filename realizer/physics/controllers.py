"""Elckerlyc's controller classes, as a table: what each can be given, and what it then asks of the body."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.body.joints import named_joints
from realizer.physics.effects import PART_OF, PARTS, Balance, Drag, Drive, Effect, Limp, Suppleness

Numbers = Mapping[str, float]
Joints = Sequence[str]

_RANGES = {
    "angle": (-6.3, 6.3),
    "ks": (0, 5000),
    "ds": (0, 500),
    "dslin": (0, 50),
    "friction": (0, 100_000),
    "pelvisheight": (0, 3),
    "stiffness": (0.35, 3),
    "damping": (0.35, 3),
}
"""By a parameter's name, or how that begins."""
_ELCKERLYC_STEP = 0.003
"""Its friction is a torque for each radian turned in one such step [s]."""
_IGNORED = ("priority", "replacementgroup")


@dataclass(frozen=True, slots=True)
class _Class:
    description: str
    effects: Callable[[Joints, Numbers], Sequence[Effect]] = lambda joints, numbers: ()
    numbers: Numbers = field(default_factory=dict)
    joints: str | None = None
    """The parameter that names its joints."""
    default_joints: Joints = ()


def _springs(axes: Mapping[str, str | int]) -> Callable[[Joints, Numbers], Sequence[Effect]]:
    """By the ending of its parameters' names: each spring's axis, or the parameter that holds it."""

    def effects(joints: Joints, numbers: Numbers) -> Sequence[Effect]:
        return [
            Drive(
                joint,
                axis if isinstance(axis, int) else round(numbers[axis]),
                *(numbers[name + end] for name in ("angle", "ks", "ds")),
            )
            for joint in joints
            for end, axis in axes.items()
        ]

    return effects


def _gains(axes: str) -> dict[str, float]:
    return {name + axis: value for name, value in (("angle", 0.0), ("ks", 1.0), ("ds", 2.0)) for axis in axes}


CLASSES = {
    "BalanceController": _Class(
        "Keeps the centre of mass over the feet; pelvisheight is from the ankles to the hips",
        lambda joints, numbers: [Balance(numbers["pelvisheight"])],
        {"pelvisheight": 0.855},
        default_joints=PARTS["legs"],
    ),
    "BallJointController": _Class(
        "A spring and a damper on each axis of a joint", _springs({"x": 0, "y": 1, "z": 2}), _gains("xyz"), "joint"
    ),
    "UniversalJointController": _Class(
        "A spring and a damper on two axes of a joint",
        _springs({"x": "axisx", "y": "axisy"}),
        {"axisx": 0, "axisy": 1, **_gains("xy")},
        "joint",
    ),
    "HingeJointController": _Class(
        "A spring and a damper on one axis of a joint",
        _springs({"": "axis"}),
        {"axis": 0, "angle": 0, "ks": 0, "ds": 1.5},
        "joint",
    ),
    "FrictionController": _Class(
        "Resists the turning of a joint",
        lambda joints, numbers: [
            Drive(joint, axis, 0, 0, numbers["friction"] * _ELCKERLYC_STEP) for joint in joints for axis in range(3)
        ],
        {"friction": 0},
        "joint",
    ),
    "RigidBodyDamper": _Class(
        "Resists the motion of the segment that a joint turns",
        lambda joints, numbers: [Drag(joint, numbers["dsrot"], numbers["dslin"]) for joint in joints],
        {"dsrot": 50, "dslin": 0},
        "body",
    ),
    "RagdollController": _Class(
        "Lets joints go limp within their limits; by default all",
        lambda joints, numbers: [Limp(joint) for joint in joints],
        joints="joints",
        default_joints=tuple(PART_OF),
    ),
    "SpineController": _Class(
        "A physical spine, with this share of its usual stiffness and damping",
        lambda joints, numbers: [Suppleness(numbers["stiffness"], numbers["damping"])],
        {"stiffness": 0.5, "damping": 0.5},
        default_joints=PARTS["spine"],
    ),
    "NoController": _Class("Does nothing; it can end another of its replacementgroup"),
}
COMPOUND = "CompoundController"


@dataclass(frozen=True, eq=False)
class Simple:
    """A controller of one class. In a compound one, the names of its parameters begin with `prefix`."""

    kind: str
    joints: Joints
    numbers: Numbers
    prefix: str = ""
    required: bool = True

    @classmethod
    def of(cls, kind: str, given: Mapping[str, str], prefix: str = "", required: bool = True) -> "Simple":
        """From a class name, with or without its Java package, and parameters as text. Unknown ones are left out."""
        kind = kind.rpartition(".")[2]
        if kind not in CLASSES:
            raise RealizerError(unknown("controller class", kind, [*CLASSES, COMPOUND]))
        form = CLASSES[kind]
        joints = named_joints(given.get(form.joints or "", "")) or form.default_joints
        if form.joints and not joints:
            raise RealizerError(f"a {kind} needs the parameter '{form.joints}'")
        for joint in joints:
            if required and joint not in PART_OF:
                raise RealizerError(f"'{joint}' cannot be physical; these joints can: {', '.join(PART_OF)}")
        numbers = {name: _number(name, given[name]) if name in given else value for name, value in form.numbers.items()}
        return cls(kind, joints, numbers, prefix, required)

    @property
    def settings(self) -> list[str]:
        """The names of all the parameters that it takes."""
        return [name for name in (CLASSES[self.kind].joints, *self.numbers, *_IGNORED) if name]


@dataclass(frozen=True, eq=False)
class Controller:
    """One simple controller, or several that act together."""

    members: tuple[Simple, ...]

    @cached_property
    def parts(self) -> frozenset[str]:
        """Those that it makes physical. A member that is only desired acts where something else has done that."""
        return frozenset(PART_OF[joint] for member in self.members if member.required for joint in member.joints)

    @cached_property
    def parameters(self) -> dict[str, float]:
        """What can be changed while it runs, with the values that it starts with."""
        every = ((member, name) for member in self.members for name in member.numbers)
        return {m.prefix + name: m.numbers[name] for m, name in every if not name.startswith("axis")}

    @property
    def settings(self) -> list[str]:
        """The names of all the parameters that it takes."""
        return [*(member.prefix + name for member in self.members for name in member.settings), *_IGNORED]

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """What it asks of the body."""
        return self.changed({})

    def changed(self, values: Numbers) -> tuple[Effect, ...]:
        """What it asks, with some of its `parameters` changed."""
        effects: list[Effect] = []
        for member in self.members:
            numbers = {name: values.get(member.prefix + name, value) for name, value in member.numbers.items()}
            effects += CLASSES[member.kind].effects(member.joints, numbers)
        return tuple(effects)


def check_value(name: str, value: float) -> None:
    """Raise if no controller takes this value for the parameter."""
    name = name.rpartition(":")[2]
    if name.startswith("axis"):
        if value not in (0, 1, 2):
            raise RealizerError(f"the parameter {name} must be 0, 1 or 2, for X, Y or Z")
        return
    low, high = _RANGES.get(name) or next(span for start, span in _RANGES.items() if name.startswith(start))
    if not low <= value <= high:
        unit = "; angles are in radians" if name.startswith("angle") else ""
        raise RealizerError(f"the parameter {name} must lie from {low} to {high}, not {value:g}{unit}")


def _number(name: str, text: str) -> float:
    value = finite(text)
    if value is None:
        raise RealizerError(f'the parameter {name}="{text[:80]}" is not a number')
    check_value(name, value)
    return value
