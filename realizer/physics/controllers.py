"""Elckerlyc's controllers: a table of the classes with their parameters and effects, and `<CompoundController>`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element, finite
from realizer.body.joints import NECK, SIDES, SPINE, named_joints
from realizer.physics.effects import PART_OF, PARTS, Balance, Drag, Drive, Effect, Limp, SpineGains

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
_HOLDING = {
    **dict.fromkeys(PARTS["legs"], (5000.0, 100.0)),
    **dict.fromkeys(SPINE, (1500.0, 80.0)),
    **dict.fromkeys(NECK, (100.0, 5.0)),
    **{f"{side}_shoulder": (200.0, 15.0) for side in SIDES},
    **{f"{side}_elbow": (80.0, 5.0) for side in SIDES},
    **{f"{side}_wrist": (15.0, 0.8) for side in SIDES},
}
"""The `ks` and `ds` that hold each joint at an angle against its load, for an angle that comes with no `ks`."""
_HINGES = [f"{side}_{joint}" for side in SIDES for joint in ("elbow", "knee")]
_IGNORED = ("priority", "replacementgroup")


@dataclass(frozen=True, slots=True)
class _Class:
    """A class of controller: the numbers that it takes, with their defaults, and the effects that follow from them."""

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
        lambda joints, numbers: [SpineGains(numbers["stiffness"], numbers["damping"])],
        {"stiffness": 0.5, "damping": 0.5},
        default_joints=PARTS["spine"],
    ),
    "NoController": _Class("Does nothing; it can end another of its replacementgroup"),
}
COMPOUND = "CompoundController"


@dataclass(frozen=True, eq=False)
class SimpleController:
    """A controller of one class. In a compound one, the names of its parameters begin with `prefix`."""

    kind: str
    joints: Joints
    numbers: Numbers
    prefix: str = ""
    required: bool = True
    given: Collection[str] = ()
    """Those of the `numbers` that are not defaults."""

    @classmethod
    def of(cls, kind: str, given: Mapping[str, str], prefix: str = "", required: bool = True) -> "SimpleController":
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
        named = frozenset(given.keys() & numbers.keys())
        return cls(kind, joints, numbers | _holding(joints, named), prefix, required, named)

    def changed(self, values: Numbers) -> Sequence[Effect]:
        """What it asks of the body, with those of `values` that are its own."""
        own = {name: values[self.prefix + name] for name in self.numbers if self.prefix + name in values}
        numbers = {**self.numbers, **_holding(self.joints, {*self.given, *own}), **own}
        return CLASSES[self.kind].effects(self.joints, numbers)

    def ineffective_angles(self) -> Iterator[str]:
        """A message for each angle that cannot have an effect."""
        for end in (name.removeprefix("angle") for name in sorted(self.given) if name.startswith("angle")):
            angle = f"{self.prefix}angle{end}"
            axis = self.numbers[f"axis{end}"] if f"axis{end}" in self.numbers else "xyz".index(end)
            if not self.numbers[f"angle{end}"]:
                continue
            if not self.numbers[f"ks{end}"]:
                yield f"{angle} has no effect, as {self.prefix}ks{end} is 0"
            elif axis and (hinges := [joint for joint in self.joints if joint in _HINGES]):
                yield f"{angle} has no effect, as {hinges[0]} turns about X alone"

    @property
    def settings(self) -> list[str]:
        """The names of all the parameters that it takes."""
        return [name for name in (CLASSES[self.kind].joints, *self.numbers, *_IGNORED) if name]


@dataclass(frozen=True, eq=False)
class Controller:
    """One simple controller, or several that act together."""

    members: tuple[SimpleController, ...]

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
        return tuple(effect for member in self.members for effect in member.changed(values))


def _holding(joints: Joints, given: Collection[str]) -> dict[str, float]:
    """For each angle among the parameters `given` that has no stiffness there, the gains that are not given."""
    ks, ds = max((_HOLDING[joint] for joint in joints if joint in _HOLDING), default=(0.0, 0.0))
    ends = [name.removeprefix("angle") for name in given if name.startswith("angle")]
    gains = {name + end: value for end in ends if f"ks{end}" not in given for name, value in (("ks", ks), ("ds", ds))}
    return {name: value for name, value in gains.items() if name not in given}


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


def read_compound(root: Element, changed: Mapping[str, str] | None = None) -> Controller:
    """Read a `<CompoundController>`. `changed` has parameters, named `member:name`, in place of the file's."""
    root.allow("version", "description")
    if root.string("version", "1") != "1":
        raise root.error("this realizer reads version 1 of <CompoundController>; the file needs a later one")
    members: dict[str, SimpleController] = {}
    for group in root.children("required", "desired"):
        for element in group.children("Controller"):
            element.allow("id", "class")
            name = element.string("id")
            if name in members or len(members) == limits().controller_members:
                raise element.error(
                    f"there may be {limits().controller_members} controllers, each with an id of its own"
                )
            members[name] = _read_member(element, f"{name}:", group.name == "required", changed or {})
    return Controller(tuple(members.values()))


def _read_member(element: Element, prefix: str, required: bool, changed: Mapping[str, str]) -> SimpleController:
    parameters = list(element.children("parameter"))
    given, kind = {entry.string("name"): entry.string("value") for entry in parameters}, element.string("class")
    with element.locating_errors():
        member = SimpleController.of(kind, given, prefix, required)
    for entry in parameters:
        if entry.string("name") not in member.settings:
            raise entry.error(unknown("parameter", entry.string("name"), member.settings))
    own = {name.removeprefix(prefix): value for name, value in changed.items() if name.startswith(prefix)}
    return SimpleController.of(kind, given | own, prefix, required) if own else member
