"""From whatever was sent to a tree of BML 1.0: which dialect it is, and the steps for that."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import inf

from realizer.base.errors import RealizerError
from realizer.base.record import record
from realizer.base.xml import SECOND_DOCUMENT, Element, finite, read_xml
from realizer.bml.dialects import draft, greta, smartbody, vienna
from realizer.bml.dialects.spelling import FORMS, respell, respell_points, spell_out_composition
from realizer.bml.dialects.tree import WELL_KNOWN, Context, Node
from realizer.bml.namespaces import CORE, prefixed, prefixed_attribute
from realizer.bml.problems import Problem
from realizer.bml.vocabulary import GESTURE_POINTS

UNNAMED = "block1"
"""The id of a block whose dialect needs none, unless the caller has a better one."""

_PLAIN_REFERENCE = re.compile(r"[0-9.]+|(?:(\w++):)??(\w++):(\w++)([+-][0-9.]+)?")
_Points = dict[str, Collection[str]]
"""The sync points of each behavior, by its id."""


@dataclass(frozen=True, slots=True)
class _Dialect:
    """How a dialect is recognized, and the steps that rewrite it as BML 1.0."""

    name: str
    recognizes: Callable[[Context], bool]
    steps: Sequence[Callable[[Context], None]]
    persists: bool = False
    """Whether a posture or gaze with no end may last."""
    needs_id: bool = False


_SMARTBODY = _Dialect("SmartBody", smartbody.is_smartbody, (smartbody.translate, vienna.translate, draft.translate))
_DIALECTS = (
    _Dialect("Greta", greta.is_greta, (greta.translate, vienna.translate, draft.translate)),
    _SMARTBODY,
    _Dialect("the Vienna draft", vienna.is_vienna, (vienna.translate, draft.translate), persists=True),
    _Dialect("draft 1.0", draft.is_draft, (draft.translate,), persists=True, needs_id=True),
)
"""Each has forms of those after it, so the first that fits is the one."""


@record
class Translation:
    """A block in BML 1.0. Its lines are those of the text that was sent."""

    root: Element
    dialect: str | None
    """None for BML 1.0, tidy or not."""
    losses: Sequence[tuple[Problem, bool]]
    """What had no equivalent, and whether that was required."""


def read_block(source: str | bytes, file: str | None = None, most_elements: float = inf) -> Element:
    """Parse a block's XML, untranslated. The usual prefixes need no declaration."""
    return read_xml(source, file, WELL_KNOWN, most_elements)


def translate(document: Element, unnamed: str = UNNAMED) -> Translation:
    """A document in any dialect as BML 1.0. Raises a `RealizerError` if it is no block at all."""
    if _is_standard(document):
        return Translation(document, None, ())
    root, beside = Node.of(document), list[Node]()
    _check_root(document, root)
    if in_act := root.name == "act":
        root, beside = smartbody.unwrap_act(root)
    root.kind = "bml"
    context = Context(root, document.namespace)
    dialect = _SMARTBODY if in_act else next((each for each in _DIALECTS if each.recognizes(context)), None)
    if dialect:
        context.dialect = dialect.name
        for node in beside:
            context.warn_ignored(node.line, f"<{node.kind}>")
        root.put("id", "" if dialect.needs_id else unnamed)
        persists = dialect.persists and draft.means_to_persist(context)
        for step in dialect.steps:
            step(context)
            context.apply_changes()
        if persists:
            draft.persist(context)
    spell_out_composition(root)
    respell(root)
    respell_points(context, all_have_seven=dialect is not None)
    return Translation(root.frozen(), dialect.name if dialect else None, context.losses)


def _is_standard(document: Element) -> bool:
    """Whether it is BML 1.0 in the very words of the vocabulary, so that there is nothing to translate."""
    points: _Points = {}
    references: list[str] = []
    if (document.namespace, document.name) != (CORE, "bml") or not _is_exact(document, "bml", points, references):
        return False
    block_id = document.string("id", "")
    return all(_is_exact_reference(text, block_id, points) for text in references)


def _is_exact(element: Element, kind: str, points: _Points, references: list[str]) -> bool:
    """Whether it and all in it are as the vocabulary has them. Gathers their `points` and `references`."""
    form = FORMS[kind]
    for key, text in element.attributes.items():
        if key in form.points or (key == "ref" and kind in ("sync", "before", "after")):
            references.append(text)
        elif key != "id":
            attribute = form.attributes.get(key) or form.attributes.get(prefixed_attribute(key))
            if attribute is None or key == "ref" or (attribute.choices and text not in attribute.choices):
                return False
            if attribute.range and finite(text) is None:
                return False
    if form.points:
        marks = _marks(element) if element.content else ()
        points.setdefault(element.string("id", ""), {*form.points, *marks} if marks else form.points)
    for item in element.content:
        if isinstance(item, str):
            if kind != "text" and item.strip():
                return False
            continue
        inner = prefixed(item.namespace, item.name)
        if inner not in form.children or inner not in FORMS or not _is_exact(item, inner, points, references):
            return False
    return True


def _marks(element: Element) -> list[str]:
    """The ids of every `<sync>` inside it."""
    marks = []
    for item in element.content:
        if isinstance(item, Element):
            if item.name == "sync":
                marks.append(item.string("id", ""))
            if item.content:
                marks += _marks(item)
    return marks


def _is_exact_reference(text: str, block_id: str, points: _Points) -> bool:
    """Whether it is a time, one of the `points` of its own block, or a standard point in another block."""
    if not (found := _PLAIN_REFERENCE.fullmatch(text)):
        return False
    block, name, point, _ = found.groups()
    if name is None:
        return True
    if block not in (None, block_id):
        return point in GESTURE_POINTS
    return point in points.get(name, ())


def _check_root(document: Element, root: Node) -> None:
    if root.name.rpartition("}")[2] in ("fml", "fml-apml"):
        raise document.error("this is FML, which says what is meant; a behavior planner has to make BML of it first")
    blocks = root.find("bml")
    if blocks[1:]:
        raise RealizerError(SECOND_DOCUMENT, file=document.file, line=blocks[1].line)
    if root.name != "bml" and not (root.name == "act" and root.children("bml")):
        name = prefixed(document.namespace, document.name)
        raise document.error(f'the root element is <{name}>; a block is <bml xmlns="{CORE}">')
