"""A block as a tree that a translation may change, and the record of what it loses. Every node keeps its line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from realizer.base.xml import Element, finite
from realizer.bml.namespaces import CORE, EXT, MURML, MURML_ROOT, PREFIXES, XML, prefixed
from realizer.bml.problems import Problem, WarningType
from realizer.bml.vocabulary import BEHAVIORS

SMARTBODY = "http://ict.usc.edu"
GRETA = "http://www.mindmakers.org/projects/BML"
WELL_KNOWN = {**PREFIXES, "bml": CORE, "sbm": SMARTBODY, "greta": GRETA}
"""The prefixes that are often used and not declared."""

_SIGNS = {"coreextensions": EXT, "murml": MURML} | dict.fromkeys(
    ("bml-initiative", "mindmakers", "gretaname", "vibname"), CORE
)
"""Namespaces are copied by hand and recalled by language models, so a part of one is enough."""
_URIS = {**PREFIXES, "sbm": SMARTBODY, "xml": XML}
_UNITS = {child.lower(): child for form in BEHAVIORS.values() for child in form.children if child[0].isupper()}


@dataclass(eq=False, slots=True)
class Node:
    """An XML element that can be changed. Names have their usual prefixes, and are looked up in any letter case."""

    kind: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    content: list["Node | Element | str"] = field(default_factory=list)
    """What is not BML stays an `Element`: a motion unit, or the inside of a description."""
    written: str = field(init=False)
    """Its kind before any translation."""

    def __post_init__(self) -> None:
        self.written = self.kind

    @classmethod
    def of(cls, element: Element, *, is_behavior: bool = False) -> "Node":
        """A copy of `element`. Only a behavior can hold a motion unit."""
        attributes = {_name(key) if key[0] == "{" else key: value for key, value in element.attributes.items()}
        node = cls(_usual(element.namespace, element.name), element.line, attributes, [])
        name = node.name
        for item in element.content:
            if isinstance(item, str) or name == "description":
                node.content.append(item)
            elif is_behavior and item.name.lower() == MURML_ROOT:
                node.content.append(replace(_in_murml(item), name=MURML_ROOT))
            elif is_behavior and item.name.lower() in _UNITS:
                node.content.append(replace(item, name=_UNITS[item.name.lower()]))
            else:
                holds_behaviors = name in ("bml", "required")
                node.content.append(cls.of(item, is_behavior=holds_behaviors and item.name.lower() != "required"))
        return node

    def frozen(self) -> Element:
        """This node and all below it as an `Element`, for the parser."""
        attributes = {name if name.isalnum() else _key(name): value for name, value in self.attributes.items()}
        content = tuple([item.frozen() if isinstance(item, Node) else item for item in self.content])
        namespace, local = _split(self.kind)
        return Element(local, namespace or CORE, attributes, content, self.line)

    @property
    def name(self) -> str:
        """Its kind in lower case."""
        return self.kind.lower()

    @property
    def text(self) -> str:
        """The text directly inside, without the blanks around it."""
        return "".join(item for item in self.content if isinstance(item, str)).strip()

    def children(self, *names: str) -> list["Node"]:
        """All, or those with these names."""
        return [item for item in self.content if isinstance(item, Node) and (not names or item.name in names)]

    def walk(self) -> Iterator["Node"]:
        """This node and all below it."""
        ahead: list[Node | Element | str] = [self]
        while ahead:
            if isinstance(node := ahead.pop(), Node):
                yield node
                ahead += node.content[::-1]

    def find(self, *names: str) -> list["Node"]:
        """The nodes with these names, of this one and all below it."""
        return [node for node in self.walk() if node.name in names]

    def key(self, name: str) -> str | None:
        """How it spells this attribute, if it has it."""
        if name in self.attributes:
            return name
        name = name.lower()
        return next((key for key in self.attributes if key.lower() == name), None)

    def get(self, name: str) -> str:
        """An attribute; empty if it is absent."""
        return self.attributes.get(self.key(name) or "", "").strip()

    def has(self, *names: str) -> bool:
        """Whether it has any of these attributes, which are given in lower case."""
        return not set(names).isdisjoint(map(str.lower, self.attributes))

    def take(self, name: str) -> str:
        """Remove an attribute, and return what it was."""
        return self.attributes.pop(self.key(name) or "", "").strip()

    def take_number(self, name: str) -> float | None:
        """The same for a number. Anything else stays, so that the parser tells of it."""
        if (number := finite(self.get(name))) is not None:
            self.take(name)
        return number

    def put(self, name: str, value: str | float) -> None:
        """Set an attribute, unless it is there already or the value is empty."""
        if value != "" and not self.get(name):
            self.take(name)
            self.attributes[name] = value if isinstance(value, str) else f"{round(value, 6):.12g}"

    def rename(self, **names: str) -> None:
        """Give attributes other names, as old=new."""
        for old, new in names.items():
            if not self.get(new):
                self.put(new, self.take(old))

    def add(self, kind: str, /, **attributes: str | float) -> "Node":
        """A new last child."""
        self.content.append(child := Node(kind, self.line))
        for name, value in attributes.items():
            child.put(name, value)
        return child

    def take_children(self, *names: str) -> list["Node"]:
        """Remove the children with these names, and return them."""
        taken = self.children(*names)
        self.content = [item for item in self.content if not (isinstance(item, Node) and item.name in names)]
        return taken


def _in_murml(element: Element) -> Element:
    content = tuple(item if isinstance(item, str) else _in_murml(item) for item in element.content)
    return replace(element, namespace=MURML, content=content)


def _usual(namespace: str, name: str) -> str:
    if namespace in ("", CORE):
        return name
    lowered = namespace.lower()
    if "ict.usc.edu" in lowered or "smartbody" in lowered:
        return f"sbm:{name}"
    return prefixed(next((uri for sign, uri in _SIGNS.items() if sign in lowered), namespace), name)


def _name(key: str) -> str:
    return _usual(*key[1:].rsplit("}", 1))


def _key(name: str) -> str:
    namespace, local = _split(name)
    return f"{{{namespace}}}{local}" if namespace else local


def _split(name: str) -> tuple[str, str]:
    if name.startswith("{"):
        namespace, _, local = name[1:].rpartition("}")
        return namespace, local
    prefix, _, local = name.rpartition(":")
    return _URIS.get(prefix, ""), local


class Context:
    """What the steps of one translation share: the `<bml>` element as `root`, and what has been lost of it."""

    def __init__(self, root: Node, namespace: str) -> None:
        self.root = root
        self.namespace = namespace
        """That of the root, as it was written."""
        self.dialect = "BML 1.0"
        self.losses: list[tuple[Problem, bool]] = []
        """Each with whether it lay in `<required>`."""
        self.additions = 0
        """How many behaviors and constraints have been added."""
        self._warned: set[str] = set()
        self._dropped: set[Node] = set()
        self._added: defaultdict[Node, list[Node]] = defaultdict(list)
        self._required: set[Node] = set()

    def behaviors(self) -> list[Node]:
        """Whatever stands in the place of a behavior, also in `<required>`."""
        return [item for item in self._items_in(self.root, required=False) if item.name != "constraint"]

    def drop(self, node: Node, what: str = "") -> None:
        """Leave out a behavior that has no equivalent."""
        message = f"{what or f'<{node.kind}>'} of {self.dialect} has no equivalent here"
        problem = Problem(
            WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, message, node.line, node.get("id") or None, "behavior"
        )
        self.losses.append((problem, node in self._required))
        self._dropped.add(node)

    def add_after(self, node: Node, kind: str) -> Node:
        """A new behavior or constraint that comes of `node`."""
        self.additions += 1
        self._added[node].append(added := Node(kind, node.line))
        return added

    def constrain(self, node: Node, point: str, relation: str, reference: str) -> None:
        """Have a point of `node` lie `before` or `after` a time."""
        self.add_after(node, "constraint").add(relation, ref=reference).add("sync", ref=f"{node.get('id')}:{point}")

    def ignore(self, node: Node, *attributes: str) -> None:
        """Take away attributes that have no equivalent."""
        for key in [key for key in node.attributes if key.lower() in attributes]:
            if node.attributes.pop(key).strip():
                self.warn_ignored(node.line, f"'{key}' on <{node.written}>")

    def warn_ignored(self, line: int, what: str) -> None:
        """Warn that something is ignored. Generated files repeat themselves, so a block tells of each thing once."""
        if what not in self._warned:
            self._warned.add(what)
            message = f"{what} of {self.dialect} has no equivalent here, and is ignored"
            self.losses.append((Problem(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, message, line), False))

    def give_ids(self, *, to_repeats: bool = False) -> None:
        """Name the behaviors that have no id, as `gaze1`; and perhaps those whose id is taken, as `b1_2`."""
        taken, seen = {node.get("id") for node in self.behaviors()}, set()
        numbers: defaultdict[str, count[int]] = defaultdict(lambda: count(1))
        for node in self.behaviors():
            name = node.get("id")
            if not name or (to_repeats and name in seen):
                stem = f"{name}_" if name else node.name.rpartition(":")[2].rpartition("}")[2]
                names = (f"{stem}{number + 1 if name else number}" for number in numbers[stem])
                node.take("id")
                node.put("id", next(free for free in names if free not in taken))
                taken.add(node.get("id"))
            seen.add(name)

    def apply_changes(self) -> None:
        """Carry out what has been dropped and added."""
        for group in self.root.find("bml", "required"):
            content, group.content = group.content, []
            for item in content:
                if not isinstance(item, Node) or item not in self._dropped:
                    group.content.append(item)
                if isinstance(item, Node):
                    group.content += self._added.pop(item, ())

    def _items_in(self, group: Node, required: bool) -> list[Node]:
        items = []
        for child in group.children():
            if child.name == "required":
                items += self._items_in(child, required=True)
            else:
                items.append(child)
        if required:
            self._required.update(items)
        return items
