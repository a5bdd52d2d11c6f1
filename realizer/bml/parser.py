"""From BML text to a `Block`, losing no more than what is at fault."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.attributes import kind_of, read_attributes, read_id, warn_of_text
from realizer.bml.behaviors import BehaviorReader
from realizer.bml.dialects.translation import UNNAMED, read_block, translate
from realizer.bml.model import Behavior, Block, Part, Relation, SyncConstraint
from realizer.bml.namespaces import CORE
from realizer.bml.problems import BmlError, Problem, Problems, Refusal, WarningType
from realizer.bml.reference import Reference, parse_reference
from realizer.bml.vocabulary import BARE, BEHAVIORS, BLOCK, BLOCK_LISTS

_RELATIONS: dict[str, Relation] = {"synchronize": "synchronize", "before": "before", "after": "after"}
_LISTS = [(name, f"bmla:{name}") for name in BLOCK_LISTS]


def parse_block(source: str | bytes, unnamed: str = UNNAMED) -> tuple[Block, Problems]:
    """The block, and the faults that it survived. Raises `BmlError` if it survives none.

    `unnamed` is its id if it is in a dialect that needs none, and has none.
    """
    problems = Problems()
    try:
        root, head = _read_root(source, unnamed, problems)
        behaviors, constraints = _read_content(root, head.string("xml:lang"), problems)
        _check_content(behaviors, root.line)
    except TooLargeError as error:
        problems.refuse(Problem(WarningType.PARSING_FAILURE, error.message, error.line), Refusal.TOO_LARGE)
    problems.refuse_if_emptied(len(behaviors))
    block = Block(
        id=problems.block_id,
        character_id=problems.character_id,
        composition=head.string("composition").removeprefix("TIGHT-"),  # Any block may refer to another.
        behaviors=behaviors,
        constraints=constraints,
        line=root.line,
        preplan=head.string("bmla:preplan") == "true",
        named={name: head.names(key) if key in head.attributes else () for name, key in _LISTS},
    )
    return block, problems


def _read_root(source: str | bytes, unnamed: str, problems: Problems) -> tuple[Element, Part]:
    """The `<bml>` element, translated to BML 1.0, and its attributes."""
    try:
        translation = translate(_read_document(source, problems), unnamed)
        root = translation.root
        _identify(root, problems)
        if problems.block_id == "bml":
            raise root.error("the id 'bml' is reserved")
        head = Part(kind="bml", attributes=read_attributes(root, BLOCK, problems.warn), line=root.line)
    except (BmlError, TooLargeError):
        raise
    except RealizerError as error:
        problems.refuse(Problem(WarningType.PARSING_FAILURE, error.message, error.line), Refusal.UNREADABLE)
    for loss, required in translation.losses:
        problems.add(loss, required=required)
    return root, head


def _read_document(source: str | bytes, problems: Problems) -> Element:
    """Each limit is checked as early as it can be, since reading and translating a large block takes long."""
    size = len(source.encode(errors="replace") if isinstance(source, str) else source)
    _check_count(size, limits().block_bytes, "bytes", line=1)
    try:
        document = read_block(source, most_elements=limits().elements_in_block)
    except TooLargeError as error:
        raise _too_large(limits().elements_in_block, "elements", error.line) from None
    try:
        _check_children(document)
    except TooLargeError:
        with suppress(RealizerError):  # Some dialects need no id.
            _identify(document, problems)
        raise
    return document


def _identify(root: Element, problems: Problems) -> None:
    problems.character_id = root.string("characterId", "") or None
    problems.block_id = read_id(root)


def _read_content(
    root: Element, language: str, problems: Problems
) -> tuple[tuple[Behavior, ...], tuple[SyncConstraint, ...]]:
    behaviors: dict[str, Behavior] = {}
    constraints: list[SyncConstraint] = []
    behavior_elements = 0
    for element, kind, required in _items(root, False, problems):
        if kind == "constraint":
            for relation in _relations(element, problems):
                _check_count(len(constraints) + 1, limits().constraints_in_block, "constraints", relation.line)
                if constraint := _read_constraint(relation, required, problems):
                    constraints.append(constraint)
            continue
        behavior_elements += 1
        _check_count(behavior_elements, limits().behaviors_in_block, "behaviors", element.line)
        if found := _read_behavior(element, kind, required, language, behaviors, problems):
            behavior, sync_attributes = found
            behaviors[behavior.id] = behavior
            constraints += sync_attributes
    return tuple(behaviors.values()), tuple(constraints)


def _items(parent: Element, required: bool, problems: Problems) -> Iterator[tuple[Element, str, bool]]:
    """The behaviors and constraints, each with its kind and whether it lies in `<required>`."""
    warn_of_text(parent, problems.warn)
    for child in parent:
        if (kind := kind_of(child)) == "required":
            read_attributes(child, BARE, problems.warn)
            yield from _items(child, True, problems)
        else:
            yield child, kind, required


def _read_behavior(
    element: Element, kind: str, required: bool, language: str, earlier: dict[str, Behavior], problems: Problems
) -> tuple[Behavior, list[SyncConstraint]] | None:
    """A behavior and the constraints of its sync attributes; None if it is dropped."""
    warning = WarningType.PARSING_FAILURE
    try:
        if kind not in BEHAVIORS:
            if element.namespace not in (CORE, ""):
                warning = WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED
            raise element.error(unknown("element", kind, [*BEHAVIORS, "constraint", "required"]))
        name = read_id(element)
        if name == "bml":
            raise element.error("the id 'bml' is reserved")
        if name in earlier:
            raise element.error(f"duplicate id '{name}': line {earlier[name].line} has it too")
        return BehaviorReader(name, required, problems, language).read(element, kind)
    except BmlError:
        raise
    except RealizerError as error:
        name_given = element.string("id", "")[: limits().id_characters] or None
        problem = Problem(warning, error.message, error.line or element.line, name_given, "behavior")
        problems.add(problem, required=required)
        return None


def _relations(constraint: Element, problems: Problems) -> list[Element]:
    read_attributes(constraint, BARE, problems.warn, also=("id",))
    if not any(constraint):
        message = f"an empty <constraint> is ignored; it takes {', '.join(_RELATIONS)}"
        problems.warn(WarningType.PARSING_FAILURE, message, constraint.line)
    return list(constraint)


def _read_constraint(element: Element, required: bool, problems: Problems) -> SyncConstraint | None:
    """A `<synchronize>`, `<before>` or `<after>`; None if it is dropped."""
    try:
        if element.name not in _RELATIONS:
            raise element.error(f"in <constraint>: {unknown('element', element.name, _RELATIONS)}")
        relation = _RELATIONS[element.name]
        read_attributes(element, BARE, problems.warn, also=("ref",))
        points = []
        for sync in element.children("sync"):
            read_attributes(sync, BARE, problems.warn, also=("ref",))
            points.append(_read_reference(sync))
        anchor = None if relation == "synchronize" else _read_reference(element)
        if len(points) < (1 if anchor else 2):
            raise element.error(f"<{relation}> needs {'a <sync>' if anchor else 'two <sync> elements'}")
    except BmlError:
        raise
    except RealizerError as error:
        problem = Problem(WarningType.PARSING_FAILURE, error.message, error.line, None, "constraint")
        problems.add(problem, required=required)
        return None
    return SyncConstraint(relation, tuple(points), element.line, anchor, required)


def _read_reference(element: Element) -> Reference:
    with element.locating_errors():
        return parse_reference(element.string("ref"))


def _check_children(document: Element) -> None:
    """Refuse a block that is plainly too large. What translation adds, and what is `<required>`, is counted later."""
    behaviors = constraints = spoken = 0
    most_behaviors, most_constraints = limits().behaviors_in_block, limits().constraints_in_block
    for child in document:
        name = child.name.lower()
        constraints += name == "constraint"
        behaviors += name not in ("constraint", "required")
        if behaviors > most_behaviors:
            raise _too_large(most_behaviors, "behaviors", child.line)
        if constraints > most_constraints:
            raise _too_large(most_constraints, "constraints", child.line)
        if name == "speech":
            spoken += sum(len(text.text) for text in child if text.name == "text")
    _check_count(spoken, limits().speech_characters_in_block, "characters of speech", document.line)


def _check_content(behaviors: Collection[Behavior], line: int) -> None:
    """Refuse too much speech or too many inline units: each unit is baked while the block is planned."""
    spoken, units = 0, []
    for behavior in behaviors:
        longest = 0
        for form in (behavior, *behavior.descriptions):
            longest = max(longest, len(form.text))
            if form.inline is not None:
                units.append(form.inline)
        spoken += longest
    _check_count(spoken, limits().speech_characters_in_block, "characters of speech", line)
    if units:
        _check_inline_units(units)


def _check_inline_units(units: Sequence[Element]) -> None:
    elements = [element for unit in units for element in unit.walk()]
    characters = sum(len(value) for element in elements for value in element.attributes.values())
    for count, limit, what in (
        (len(units), limits().inline_units_in_block, "inline motion units"),
        (len(elements), limits().inline_elements_in_block, "elements in its inline motion units"),
        (characters, limits().inline_characters_in_block, "characters in the attributes of its inline motion units"),
    ):
        if count > limit:
            raise _too_large(limit, f"{what}, not {count}; add a unit as an asset, and name it", units[0].line)


def _check_count(count: int, limit: int, what: str, line: int) -> None:
    if count > limit:
        raise _too_large(limit, what, line)


def _too_large(limit: int, what: str, line: int | None) -> TooLargeError:
    return TooLargeError(f"a block may have at most {limit} {what}", line=line)
