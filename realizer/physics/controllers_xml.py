"""Reading Elckerlyc's `<CompoundController>`."""

from collections.abc import Mapping

from realizer.base.errors import unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.physics.controllers import Controller, SimpleController


def read_compound(root: Element, changed: Mapping[str, str] | None = None) -> Controller:
    """`changed` has parameters, named `member:name`, in place of the file's."""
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
