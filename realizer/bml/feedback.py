"""What the realizer reports. Each message is defined here once; its JSON and its XML come from this.

Times are seconds: `time` since the block's start, `global_time` since the world's.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cache
from typing import Any, ClassVar, TypeVar

from lxml import etree

from realizer.bml.model import Behavior
from realizer.bml.namespaces import BMLA, CORE, OURS, PREFIXES, expanded
from realizer.bml.problems import Dropped, Problems, WarningType
from realizer.bml.vocabulary import BEHAVIORS

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""Text that came by `say` or in JSON may hold these. XML cannot, so it gets a space for each."""


class Status(StrEnum):
    """Where a block is in its life."""

    IN_PREP = "IN_PREP"
    PENDING = "PENDING"
    LURKING = "LURKING"
    IN_EXEC = "IN_EXEC"
    SUBSIDING = "SUBSIDING"
    DONE = "DONE"
    INTERRUPTED = "INTERRUPTED"
    REVOKED = "REVOKED"


class Activity(StrEnum):
    """What a person who is heard does."""

    START = "start"
    BACKCHANNEL = "backchannel"
    INTERRUPTION = "interruption"
    END = "end"


@cache
def camel_case(name: str) -> str:
    """A Python name as JSON and BML spell it."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


@dataclass(frozen=True, slots=True, kw_only=True)
class Feedback:
    """A message from the realizer, with the fields that every kind has."""

    type: ClassVar[str]
    namespace: ClassVar[str] = CORE

    seq: int = 0
    """Counts up in a world, from 1."""
    character_id: str
    id: str

    def to_dict(self) -> dict[str, Any]:
        """The message as JSON data. A field that is `optional` is left out while it has no value."""
        kind: type = type(self)
        data: dict[str, Any] = {"type": self.type}
        for name, key, is_optional in _json_fields(kind):
            value = getattr(self, name)
            if type(value) in (str, float, int):
                data[key] = value
            elif value is not None or not is_optional:
                data[key] = value.value if isinstance(value, StrEnum) else _copied(value)
        return data

    def to_xml(self, posix_time: int | None = None) -> str:
        """The message as a BML 1.0 document; what BML has no place for goes in another namespace."""
        prefixes = {None: self.namespace} | {p: uri for p, uri in PREFIXES.items() if uri != self.namespace}
        root = etree.Element(f"{{{self.namespace}}}{self.type}", nsmap=prefixes)
        _set(root, {"characterId": self.character_id, f"{{{OURS}}}seq": self.seq})
        _set(root, {f"{{{BMLA}}}posixTime": posix_time})
        self._fill(root)
        etree.cleanup_namespaces(root)
        return etree.tostring(root, encoding="unicode")

    def _fill(self, root: etree._Element) -> None:
        names = {"status": f"{{{BMLA}}}status", "targetTime": f"{{{OURS}}}targetTime"}
        data = self.to_dict()
        del data["type"], data["seq"]
        _set(root, {names.get(key, key): value for key, value in data.items()})


@cache
def _json_fields(kind: type) -> list[tuple[str, str, bool]]:
    """Each field's name, its key in JSON, and whether it is optional."""
    return [(entry.name, camel_case(entry.name), entry.metadata.get("optional", False)) for entry in fields(kind)]


def _copied(value: object) -> object:
    """`deepcopy` takes several times as long over a large prediction."""
    if isinstance(value, dict):
        return {key: item if isinstance(item, float | str) else _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


def _set(element: etree._Element, attributes: Mapping[str, object]) -> None:
    for name, value in attributes.items():
        if isinstance(value, float):
            element.set(name, f"{value:.6f}".rstrip("0").rstrip("."))
        elif value is not None:
            element.set(name, _NOT_XML.sub(" ", str(value)))


@dataclass(frozen=True, slots=True, kw_only=True)
class PredictionFeedback(Feedback):
    """The plan for a block, sent again when it changes. A time that is not known yet is None."""

    type: ClassVar[str] = "predictionFeedback"

    status: Status
    global_start: float | None = None
    global_end: float | None = None
    behaviors: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """Each behavior's sync points in their order, in seconds since the block's start."""
    kinds: dict[str, str] = field(default_factory=dict)
    """Each behavior's element name."""
    links: list[list[str]] = field(default_factory=list)
    """The points that are synchronized, in groups: `behavior:point`, or `block:behavior:point`."""
    endless: list[str] | None = field(default=None, metadata={"optional": True})
    """The behaviors that go on until they are stopped, if there are any."""
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    """What BML requires of each behavior that has any such attribute: its `lexeme` or `target`, say."""
    predicted_at: float | None = field(default=None, compare=False, metadata={"optional": True})
    """The world's time, if the block has no start yet."""

    def _fill(self, root: etree._Element) -> None:
        block = etree.SubElement(root, expanded("bml"))
        _set(block, {"id": self.id, **self._block_times(), f"{{{BMLA}}}status": self.status})
        for name, points in self.behaviors.items():
            kind = self.kinds[name]
            behavior = etree.SubElement(root, expanded(kind), id=f"{self.id}:{name}")
            _set(behavior, {key: " ".join(text.split()) for key, text in self.attributes.get(name, {}).items()})
            standard = BEHAVIORS[kind].points
            _set(behavior, {point: time for point, time in points.items() if point in standard})
            if others := [point for point in points if point not in standard]:
                holder = _holder_of_points(behavior, kind)
                for point in others:
                    _set(etree.SubElement(holder, expanded("sync")), {"id": point, "ref": points[point]})

    def _block_times(self) -> dict[str, object]:
        """BML needs one of the two. A block that waits gives the earliest that it could start."""
        if self.global_start is not None or self.global_end is not None:
            return {"globalStart": self.global_start, "globalEnd": self.global_end}
        now = self.predicted_at or 0.0
        if self.status is Status.REVOKED:
            return {"globalEnd": now}
        return {"globalStart": now, f"{{{OURS}}}provisional": "true"}


def required_attributes(behaviors: Iterable[Behavior]) -> dict[str, dict[str, str]]:
    """The `attributes` of a prediction of these."""
    found: dict[str, dict[str, str]] = {}
    for behavior in behaviors:
        for name in BEHAVIORS[behavior.kind].required:
            found.setdefault(behavior.id, {})[name] = behavior.string(name)
    return found


def _holder_of_points(behavior: etree._Element, kind: str) -> etree._Element:
    """Where the points go that have no attribute. BML's own behaviors may hold no `<sync>` directly."""
    if kind == "speech":
        return etree.SubElement(behavior, expanded("text"))
    if ":" in kind:
        return behavior
    description = etree.SubElement(behavior, expanded("description"), priority="0", type=OURS)
    # SAIBA's parser skips a description that it does not know only if that holds a single element.
    return etree.SubElement(description, expanded("realizer:points"))


@dataclass(frozen=True, slots=True, kw_only=True)
class BlockProgress(Feedback):
    """A block has started (`b1:start`) or ended (`b1:end`)."""

    type: ClassVar[str] = "blockProgress"

    global_time: float
    status: Status


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncPointProgress(Feedback):
    """A behavior has passed a sync point (`b1:g1:stroke`)."""

    type: ClassVar[str] = "syncPointProgress"

    time: float
    global_time: float
    target_time: float | None = field(default=None, metadata={"optional": True})
    """The time that was asked for, since the block's start, where it could not be met."""


@dataclass(frozen=True, slots=True, kw_only=True)
class WarningFeedback(Feedback):
    """Something in a block (`b1`) or a behavior (`b1:g1`) could not be done as asked."""

    type: ClassVar[str] = "warningFeedback"

    warning: WarningType
    message: str
    line: int | None
    dropped: Dropped

    def _fill(self, root: etree._Element) -> None:
        _set(root, {"id": self.id, "type": self.warning})
        _set(root, {f"{{{OURS}}}line": self.line, f"{{{OURS}}}dropped": self.dropped})
        # A return would be written as a reference, which SAIBA's parser refuses.
        root.text = _NOT_XML.sub(" ", self.message).replace("\r", " ")


@dataclass(frozen=True, slots=True, kw_only=True)
class WordProgress(Feedback):
    """A speech (`b1:s1`) has begun a word."""

    type: ClassVar[str] = "wordProgress"
    namespace: ClassVar[str] = OURS

    word: str
    index: int
    offset: int
    """Where the word begins in the text as it was sent, in code points."""
    time: float
    global_time: float
    written: str | None = field(default=None, metadata={"optional": True})
    """The word with the unspoken marks that stand apart from it, such as a dash, if there are any."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SpeechCut(Feedback):
    """A speech (`b1:s1`) was interrupted. `heard` and `unheard` make up its text."""

    type: ClassVar[str] = "speechCut"
    namespace: ClassVar[str] = OURS

    heard: str
    unheard: str
    played: float = 0.0
    """How much of its sound was played [s]."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EventProgress(Feedback):
    """The moment of an event (`b1:e1`) has come."""

    type: ClassVar[str] = "eventProgress"
    namespace: ClassVar[str] = OURS

    message: str
    time: float
    global_time: float


@dataclass(frozen=True, slots=True, kw_only=True)
class UserActivity(Feedback):
    """A person (`user`) has begun to speak, has talked over a character, or has finished."""

    type: ClassVar[str] = "userActivity"
    namespace: ClassVar[str] = OURS

    activity: Activity
    global_time: float
    """When that was so in the sound, which is before the message is sent."""


MESSAGES = (
    PredictionFeedback,
    BlockProgress,
    SyncPointProgress,
    WarningFeedback,
    WordProgress,
    SpeechCut,
    EventProgress,
    UserActivity,
)


_Message = TypeVar("_Message", bound=Feedback)


class Outbox:
    """A world's feedback, numbered and waiting for the next tick."""

    def __init__(self) -> None:
        self.seq = 0
        """That of the latest message. One that is made with the next number need not be copied."""
        self.waiting: list[Feedback] = []

    def send(self, message: _Message) -> _Message:
        """Queue a message. Returns it with its `seq`."""
        self.seq += 1
        numbered = message if message.seq == self.seq else replace(message, seq=self.seq)
        self.waiting.append(numbered)
        return numbered

    def warn(self, problems: Problems, character_id: str) -> list[WarningFeedback]:
        """Queue the warnings of a block."""
        warnings = []
        for problem in problems.reported:
            warning = WarningFeedback(
                character_id=problems.character_id or character_id,
                id=problems.block_id + (f":{problem.behavior}" if problem.behavior else ""),
                warning=problem.warning,
                message=problem.message,
                line=problem.line,
                dropped=problem.dropped,
            )
            warnings.append(self.send(warning))
        return warnings

    def take(self) -> list[Feedback]:
        """Return the waiting messages, and forget them."""
        messages, self.waiting = self.waiting, []
        return messages
