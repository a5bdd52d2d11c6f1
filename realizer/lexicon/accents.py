"""The `<Accent>`s of a text binding: which behaviors go with the accents of a sound."""

from dataclasses import dataclass

from realizer.base.xml import Element

_CLOSEST = 0.3


@dataclass(frozen=True, slots=True)
class AccentRule:
    """It puts one of its `tags` on an accent that has at least this `strength`, which goes from 0 to 1."""

    tags: tuple[str, ...]
    amount: float
    strength: float
    apart: float
    """The least time to another behavior of the same kind [s]."""


def read_accent_rule(element: Element) -> AccentRule:
    element.allow("tags", "amount", "strength", "apart")
    amount, strength = element.number("amount", 0.5), element.number("strength", 0.0)
    if not (0 <= amount <= 1 and 0 <= strength <= 1):
        raise element.error("the amount and the strength of an <Accent> must lie from 0 to 1")
    if (apart := element.number("apart", 2.0)) < _CLOSEST:
        raise element.error(f"the behaviors of an <Accent> must be at least {_CLOSEST} s apart")
    if not (tags := tuple(element.string("tags").split())):
        raise element.error("an <Accent> needs at least one tag")
    return AccentRule(tags, amount, strength, apart)
