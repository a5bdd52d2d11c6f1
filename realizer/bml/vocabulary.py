"""The elements and attributes of BML that we read. The parser and the lexicon both follow this table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from realizer.base.limits import MAX_PARAMETER_VALUE, USUAL_LIMITS
from realizer.bml.model import Value
from realizer.bml.namespaces import MURML_ROOT

GESTURE_POINTS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
HOLD_POINTS = ("start", "ready", "relax", "end")
FACE_POINTS = ("start", "attackPeak", "relax", "end")
SPAN_POINTS = ("start", "end")


@dataclass(frozen=True, slots=True)
class Attribute:
    """The declaration of an attribute. It is text, unless it has `choices` or a `range`."""

    required: bool = False
    default: Value | None = None
    choices: tuple[str, ...] = ()
    range: tuple[float, float] | None = None
    whole: bool = False
    is_time: bool = False
    """Whether it is seconds, and so may be written with a unit."""
    clamped: bool = False
    """Whether a number out of range is brought into it, with a warning, rather than refused."""
    alias: str | None = None
    """Another name that is in use for it."""


@dataclass(frozen=True)
class Form:
    """The declaration of an element: its sync points, attributes and children."""

    points: tuple[str, ...] = ()
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    children: tuple[str, ...] = ()

    def with_defaults(self, given: Mapping[str, str | float]) -> dict[str, str | float]:
        """The attributes of an element that is built and not parsed. Those that it does not have are left out."""
        values = {name: given.get(name, attribute.default) for name, attribute in self.attributes.items()}
        return {name: float(v) if self.attributes[name].range else v for name, v in values.items() if v is not None}

    @cached_property
    def required(self) -> list[str]:
        """The attributes that must be given."""
        return [name for name, attribute in self.attributes.items() if attribute.required]

    @cached_property
    def id_and_points(self) -> dict[str, None]:
        """The attributes that a behavior may have besides its `attributes`, in order."""
        return dict.fromkeys(("id", *self.points))

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The attributes that have another name, by that."""
        return {attribute.alias: name for name, attribute in self.attributes.items() if attribute.alias}


BARE = Form()
"""That of an element with no attributes to check."""


_NEEDED = Attribute(required=True)
_AMOUNT = Attribute(default=0.5, range=(0, 1), clamped=True)
_PART_AMOUNT = Attribute(default=1.0, range=(0, 1), clamped=True)
_OVERSHOOT = Attribute(default=0.0, range=(0, 1), clamped=True, alias="overShoot")
_HANDS = ("LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS")
_INFLUENCES = ("EYES", "HEAD", "NECK", "SHOULDER", "TORSO", "WAIST", "LEGS", "WHOLE")
_DIRECTIONS = ("RIGHT", "LEFT", "UP", "DOWN", "UPRIGHT", "UPLEFT", "DOWNRIGHT", "DOWNLEFT", "POLAR", "NONE")
_GAZE = {
    "target": _NEEDED,
    "influence": Attribute(default="NECK", choices=_INFLUENCES),
    "offsetAngle": Attribute(default=0.0, range=(-180, 180)),
    "offsetDirection": Attribute(default="RIGHT", choices=_DIRECTIONS),
    "bmlt:dynamic": Attribute(choices=("true", "false")),
}
_PERSISTENT = {"realizer:persistent": Attribute(default="false", choices=("true", "false"))}
_ACTION_UNIT = {
    "au": Attribute(required=True, range=(0, 99), whole=True),
    "side": Attribute(default="BOTH", choices=("LEFT", "RIGHT", "BOTH")),
}
_EXPRESSION = {"amount": _AMOUNT, "ext:overshoot": _OVERSHOOT}
_UNIT = {"name": Attribute(alias="fileName")}
_CURVE = Attribute(default="linear", choices=("linear", "instant", "eased", "ease-in", "ease-out"))
_VALUE = Attribute(range=(-MAX_PARAMETER_VALUE, MAX_PARAMETER_VALUE))
_NEEDED_VALUE = Attribute(required=True, range=_VALUE.range)
_TRANSITIONS = ("HermiteSplinePhysicalTransition", "SlerpTransition")
_EMITTER = {
    "avgwaitingtime": Attribute(default=4.0, is_time=True, range=(0, USUAL_LIMITS.seconds)),
    "range": Attribute(default=0.0, is_time=True, range=(0, USUAL_LIMITS.seconds)),
}
_PARAMETER = "bmlt:parameter"
MURML_UNIT = f"murml:{MURML_ROOT}"
_IN_A_UNIT = (_PARAMETER, "ProcAnimation", "KeyPoses", MURML_UNIT)

BEHAVIORS: Mapping[str, Form] = {
    "speech": Form(SPAN_POINTS, {"bmlt:voice": Attribute(), "xml:lang": Attribute()}, ("text",)),
    "gesture": Form(GESTURE_POINTS, {"lexeme": _NEEDED, "mode": Attribute(choices=_HANDS)}, (_PARAMETER,)),
    "pointing": Form(GESTURE_POINTS, {"target": _NEEDED, "mode": Attribute(choices=_HANDS)}),
    "head": Form(
        GESTURE_POINTS,
        {
            "lexeme": _NEEDED,
            "repetition": Attribute(default=1.0, range=(1, USUAL_LIMITS.repetitions), whole=True),
            "amount": _AMOUNT,
        },
        (_PARAMETER,),
    ),
    "headDirectionShift": Form(SPAN_POINTS, {"target": _NEEDED}),
    "gaze": Form(HOLD_POINTS, {**_GAZE, **_PERSISTENT}),
    "gazeShift": Form(SPAN_POINTS, _GAZE),
    "faceLexeme": Form(FACE_POINTS, {"lexeme": _NEEDED, **_EXPRESSION}),
    "ext:faceFacs": Form(FACE_POINTS, {**_ACTION_UNIT, **_EXPRESSION}),
    "face": Form(FACE_POINTS, _EXPRESSION, ("lexeme", "ext:facs")),
    "faceShift": Form(SPAN_POINTS, {"amount": _AMOUNT}, ("lexeme", "ext:facs")),
    "posture": Form(HOLD_POINTS, _PERSISTENT, ("stance", "pose")),
    "postureShift": Form(SPAN_POINTS, {}, ("stance", "pose")),
    "locomotion": Form(
        SPAN_POINTS,
        {
            "target": _NEEDED,
            "manner": Attribute(default="WALK"),
            "speed": Attribute(range=(0.2, 10)),
            "facing": Attribute(),
            "distance": Attribute(range=(0, 10), alias="proximity"),
        },
    ),
    "wait": Form(SPAN_POINTS, {"duration": Attribute(is_time=True, range=(0, USUAL_LIMITS.seconds), alias="max-wait")}),
    "bmlt:procanimation": Form(GESTURE_POINTS, _UNIT, _IN_A_UNIT),
    "bmlt:procanimationgesture": Form(GESTURE_POINTS, _UNIT, _IN_A_UNIT),
    "bmlt:keyframe": Form(GESTURE_POINTS, _UNIT, (_PARAMETER, "SkeletonInterpolator")),
    "bmlt:facemorph": Form(FACE_POINTS, {"targetname": _NEEDED, "intensity": _PART_AMOUNT}),
    "bmlt:facekeyframe": Form(
        SPAN_POINTS,
        {**_UNIT, "type": Attribute(default="MORPH", choices=("MORPH", "FACS", "FAPS"))},
        ("FaceInterpolator",),
    ),
    "bmlt:text": Form(SPAN_POINTS, {}, ("sync",)),
    "bmlt:audiofile": Form(SPAN_POINTS, {"fileName": _NEEDED}, (_PARAMETER,)),
    "bmlt:controller": Form(SPAN_POINTS, {"class": Attribute(), **_UNIT}, (_PARAMETER, "CompoundController")),
    "bmlt:transition": Form(
        SPAN_POINTS, {"class": Attribute(default=_TRANSITIONS[0], choices=_TRANSITIONS)}, (_PARAMETER,)
    ),
    "bmlt:noise": Form(
        SPAN_POINTS, {"type": Attribute(default="perlin", choices=("perlin",)), "joint": _NEEDED}, (_PARAMETER,)
    ),
    **dict.fromkeys(("bmlt:blinkemitter", "bmlt:breathingemitter"), Form(SPAN_POINTS, _EMITTER)),
    "bmlt:setparameter": Form(
        SPAN_POINTS,
        {"target": _NEEDED, "parameter": _NEEDED, "curve": _CURVE, "startvalue": _VALUE, "endvalue": _NEEDED_VALUE},
    ),
    "bmla:interrupt": Form(SPAN_POINTS, {"target": _NEEDED, "include": Attribute(), "exclude": Attribute()}),
    "bmla:activate": Form(SPAN_POINTS, {"target": _NEEDED}),
    "bmla:parametervaluechange": Form(SPAN_POINTS, {"target": _NEEDED, "paramId": _NEEDED}, ("bmla:trajectory",)),
    "murml:murmlgesture": Form(GESTURE_POINTS, {**_UNIT, "bmla:priority": Attribute()}, (_PARAMETER, MURML_UNIT)),
    "murml:murmlface": Form(FACE_POINTS, _UNIT, (MURML_UNIT,)),
    "realizer:mood": Form(SPAN_POINTS, {"name": _NEEDED}),
    "realizer:event": Form(SPAN_POINTS, {"message": Attribute()}),
}

PARTS: Mapping[str, Form] = {
    "lexeme": Form(attributes={"lexeme": _NEEDED, "amount": _PART_AMOUNT}),
    "ext:facs": Form(attributes={**_ACTION_UNIT, "amount": _PART_AMOUNT}),
    "stance": Form(attributes={"type": _NEEDED}),
    "pose": Form(attributes={"part": Attribute(required=True, alias="type"), "lexeme": _NEEDED}),
    _PARAMETER: Form(attributes={"name": _NEEDED, "value": _NEEDED}),
    "bmla:trajectory": Form(attributes={"type": _CURVE, "initialValue": _VALUE, "targetValue": _NEEDED_VALUE}),
}

BLOCK_LISTS = ("appendAfter", "chunkAfter", "prependBefore", "chunkBefore", "interrupt", "onStart")
"""The attributes of BMLA that name other blocks."""
_COMPOSITIONS = ("MERGE", "APPEND", "REPLACE", "TIGHT-MERGE", "MERGEANDREPLACE", "REMOVEANDREPLACE")

BLOCK = Form(
    attributes={
        "id": _NEEDED,
        "characterId": Attribute(),
        "xml:lang": Attribute(),
        "composition": Attribute(default="MERGE", choices=_COMPOSITIONS, alias="scheduling"),
        "bmla:preplan": Attribute(default="false", choices=("true", "false")),
        **{f"bmla:{name}": Attribute() for name in BLOCK_LISTS},
    }
)
