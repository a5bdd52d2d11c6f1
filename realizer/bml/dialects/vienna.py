"""The Vienna draft: words directly in `<speech>`, `<head type>` and `<torso>`. SmartBody and Greta build on it."""

from collections.abc import Iterator

from realizer.base.xml import Element
from realizer.bml.dialects.tree import Context, Node

SSML = "application/ssml+xml"
_MARKS = {"tm": "id", "sync": "id", "mark": "name"}


def is_vienna(context: Context) -> bool:
    """Whether any behavior has a form of the Vienna draft."""
    return any(
        node.name == "torso" or (node.name == "head" and node.has("type")) or has_bare_words(node)
        for node in context.behaviors()
    )


def has_bare_words(node: Node) -> bool:
    """Whether it is a speech with something to say, and no `<text>`."""
    if node.name != "speech":
        return False
    names = {child.name for child in node.children()}
    return "text" not in names and bool(node.text or names - {"description"})


def translate(context: Context) -> None:
    """Rewrite what only the Vienna draft has, which leaves a block of draft 1.0."""
    context.give_ids()
    for node in context.behaviors():
        if node.name == "speech":
            node.take("type")
            if has_bare_words(node):
                _speech(node)
        elif node.name == "head" and node.has("type"):
            node.put("lexeme", node.take("type").upper())
        elif node.name == "torso":
            node.kind = "posture"
            node.add("pose", part="ARMS", lexeme=node.take("name") or node.take("posture"))


def _speech(node: Node) -> None:
    """The words go into `<text>`. Any markup but marks is SSML, and goes into a description as well."""
    descriptions = node.take_children("description")
    speak, node.content = Node("speak", node.line, content=node.content), []
    for mark in speak.find(*_MARKS):
        name = mark.get(_MARKS[mark.name]) or mark.get("id")
        mark.kind, mark.attributes = "mark", {"name": name} | ({"ref": mark.get("ref")} if mark.get("ref") else {})
    node.add("text").content = list(_words(speak))
    if any(child.name != "mark" for child in speak.children()):
        node.add("description", priority=1, type=SSML).content = [_as_ssml(speak)]
    node.content += descriptions


def _words(node: Node) -> Iterator[Node | str]:
    for item in node.content:
        if isinstance(item, str):
            yield item
        elif isinstance(item, Node) and item.name.endswith("mark"):
            yield (sync := Node("sync", item.line, dict(item.attributes)))
            sync.rename(name="id")
        elif isinstance(item, Node):
            yield from _words(item)
            if not item.content:
                yield " "


def _as_ssml(node: Node) -> Element:
    name, attributes = node.name.rpartition("}")[2].rpartition(":")[2], Node("", 0, node.attributes).frozen().attributes
    content = tuple(_as_ssml(item) if isinstance(item, Node) else item for item in node.content)
    return Element(name, "http://www.w3.org/2001/10/synthesis", attributes, content, node.line)
