"""Names and values in another letter case, and the other spellings that mean only one thing."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from realizer.base.spellings import Spellings, folded
from realizer.base.xml import finite
from realizer.bml.dialects.tree import Node
from realizer.bml.reference import seconds_in
from realizer.bml.vocabulary import BEHAVIORS, BLOCK, PARTS, Attribute, Form

_FREE = Attribute()
_POINTING = Form(attributes={"ref": _FREE}, children=("sync",))
FORMS: Mapping[str, Form] = {
    **BEHAVIORS,
    **PARTS,
    **dict.fromkeys(("synchronize", "before", "after"), _POINTING),
    "required": Form(children=(*BEHAVIORS, "constraint", "required")),
    "bml": Form(attributes=BLOCK.attributes, children=(*BEHAVIORS, "constraint", "required")),
    "constraint": Form(children=("synchronize", "before", "after")),
    "description": Form(attributes={"priority": _FREE, "type": _FREE}),
    "text": Form(children=("sync",)),
    "sync": Form(attributes={"ref": _FREE}),
}
_AFTER = re.compile(r"(append|chunk)-after\s*\((.*)\)", re.IGNORECASE)
_EXTENSION = re.compile(r"^(ext|bml[at]):")


def respell(node: Node) -> None:
    """Spell a node and all below it as the vocabulary does. What is not in that stays, for the parser to tell of."""
    if node.kind not in FORMS:
        return
    form, names = FORMS[node.kind], _attributes_of(node.kind)
    for key in list(node.attributes):
        if key not in form.attributes and (name := names.get(_unmixed(key))) and name not in node.attributes:
            node.attributes[name] = node.attributes.pop(key)
    for name, text in node.attributes.items():
        if attribute := form.attributes.get(name):
            node.attributes[name] = _value(text, attribute)
    if node.kind == "synchronize" and "ref" in node.attributes:
        node.content.insert(0, Node("sync", node.line, {"ref": node.attributes.pop("ref")}))
    for child in node.children():
        child.kind = _children_of(node.kind).get(_unmixed(child.kind)) or child.kind
        respell(child)


def spell_out_composition(root: Node) -> None:
    """`APPEND-AFTER(a,b)` is Elckerlyc's way to write `bmla:appendAfter="a,b"`; so is CHUNK-AFTER."""
    if found := _AFTER.fullmatch(root.get("composition")):
        key = f"bmla:{found[1].lower()}After"
        root.take("composition")
        root.put(key, f"{found[2]} {root.take(key)}".strip())
    root.take("bmlt:allowexternalrefs")  # Any block may refer to another.


def _value(text: str, attribute: Attribute) -> str:
    if attribute.choices and text not in attribute.choices:
        return Spellings(attribute.choices).get(text.strip()) or text
    if attribute.range and (number := finite(text)) is not None:
        return f"{number:.0f}" if attribute.whole and number.is_integer() else text.strip().replace(",", ".")
    if attribute.is_time and (seconds := seconds_in(text)) is not None:
        return f"{seconds:.12g}"
    return text


@lru_cache(maxsize=512)
def _unmixed(name: str) -> str:
    """What is now BMLA was once BMLT, and people mix the extensions up."""
    return _EXTENSION.sub("+", folded(name))


def _table(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {_unmixed(spelling): name for spelling, name in names}


@cache
def _attributes_of(kind: str) -> dict[str, str]:
    form = FORMS[kind]
    return _table([*form.aliases.items(), *((name, name) for name in ("id", *form.points, *form.attributes))])


@cache
def _children_of(kind: str) -> dict[str, str]:
    """An extension may also have lost its prefix. `<text>` alone is more likely a speech's that has strayed."""
    names = (*FORMS[kind].children, "description") if kind in BEHAVIORS else FORMS[kind].children
    bare = [(name.partition(":")[2], name) for name in names if ":" in name and name != "bmlt:text"]
    return _table([*bare, *((name, name) for name in names)])
