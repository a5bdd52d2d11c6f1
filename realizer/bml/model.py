"""A block of BML, parsed: immutable, and every part with its line."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from realizer.base.record import record
from realizer.base.xml import Element
from realizer.bml.delivery import Audio, Break, Span
from realizer.bml.reference import Reference

Value = str | float
Relation = Literal["synchronize", "before", "after"]

_POINTS_SHOWN = 8
"""Each faulty point has a warning that quotes its constraint, so a long one is cut short."""
_SPOKEN_DESCRIPTIONS = 2
"""A recording and SSML, say. Each that is tried may take a voice's whole time limit."""


@record
class SyncConstraint:
    """Points that coincide, or that all lie before or after `anchor`. Equality counts as both."""

    relation: Relation
    points: tuple[Reference, ...]
    line: int
    anchor: Reference | None = None
    required: bool = False
    behavior: str | None = None
    """The behavior that has it as a sync attribute; None for a `<constraint>`."""

    def __str__(self) -> str:
        points = [*map(str, self.points[:_POINTS_SHOWN]), *(["..."] if self.points[_POINTS_SHOWN:] else [])]
        if self.anchor is None:
            return " = ".join(points)
        return f"{', '.join(points)} {self.relation} {self.anchor}"


@record
class Mark:
    """A `<sync>` in speech, at a character offset in its text."""

    id: str
    offset: int


@record
class Part:
    """An element with its attributes checked and its defaults filled in, such as a `<stance>`."""

    kind: str
    """The element's name, with its usual prefix: `gaze`, `ext:faceFacs`."""
    attributes: Mapping[str, Value]
    line: int

    def string(self, name: str) -> str:
        """An attribute as text; empty if it is absent."""
        value = self.attributes.get(name, "")
        return value if isinstance(value, str) else f"{value:g}"

    def names(self, name: str) -> tuple[str, ...]:
        """An attribute that is a list of ids, with commas or blanks between them."""
        return tuple(self.string(name).replace(",", " ").split())

    def number(self, name: str) -> float:
        """An attribute that is required or has a default, as a number."""
        return float(self.attributes[name])


@record
class Behavior(Part):
    """One thing for the character to do."""

    id: str
    required: bool = False
    automatic: bool = False
    """Whether a rule added it, and nobody asked for it."""
    may_be_late: bool = False
    """Whether its peak is only tied to come no sooner than its word, as that of a tag is."""
    text: str = ""
    marks: tuple[Mark, ...] = ()
    spans: tuple[Span, ...] = ()
    breaks: tuple[Break, ...] = ()
    audio: Audio | None = None
    """A recording of the text, to be played in place of a voice."""
    parts: tuple[Part, ...] = ()
    parameters: Mapping[str, str] = field(default_factory=dict)
    inline: Element | None = None
    """A motion unit written inside the behavior."""
    descriptions: tuple["Behavior", ...] = ()
    """Richer forms of this behavior that we understand, the most wanted first."""
    overrides: tuple[SyncConstraint, ...] = ()
    """A description's sync attributes. They count only if it is performed, and then in place of the behavior's."""

    @property
    def forms(self) -> tuple["Behavior", ...]:
        """The ways to perform it, in the order in which they are tried. An empty text is no fallback."""
        if self.kind != "speech" or not self.descriptions:
            return (*self.descriptions, self)
        spoken = self.descriptions[:_SPOKEN_DESCRIPTIONS]
        return (*spoken, self) if self.text.strip() or not spoken else spoken


@record
class Block:
    """A `<bml>` element: behaviors for one character, and the constraints between them."""

    id: str
    character_id: str | None
    composition: str
    """MERGE, APPEND, REPLACE, MERGEANDREPLACE or REMOVEANDREPLACE."""
    behaviors: tuple[Behavior, ...]
    constraints: tuple[SyncConstraint, ...]
    """Sync attributes and `<constraint>`s alike, in document order."""
    line: int
    preplan: bool = False
    named: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The blocks that its BMLA attributes name: `appendAfter`, `interrupt` and so on."""
