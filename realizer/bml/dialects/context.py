"""What the steps of one translation share: the block, what has been lost of it, and ways to change it."""

from collections import defaultdict
from itertools import count

from realizer.bml.dialects.tree import Node
from realizer.bml.problems import Problem, WarningType


class Context:
    """`root` is the `<bml>` element."""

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

    def items(self) -> list[Node]:
        """The behaviors and constraints, also those in `<required>`."""
        return self._items_in(self.root, required=False)

    def behaviors(self) -> list[Node]:
        """Whatever stands in the place of one."""
        return [item for item in self.items() if item.name != "constraint"]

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
        for group in (node for node in self.root.walk() if node.name in ("bml", "required")):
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
