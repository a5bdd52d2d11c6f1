"""Checking an element's attributes against the vocabulary."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from realizer.base.errors import unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.model import Value
from realizer.bml.namespaces import MURML, prefixed, prefixed_attribute
from realizer.bml.problems import WarningType
from realizer.bml.vocabulary import Attribute, Form

Warn = Callable[[WarningType, str, int], None]
"""Takes a fault that costs nothing: its type, message and line."""


def kind_of(element: Element) -> str:
    """An element's name in the vocabulary. MURML's names say by themselves which namespace they are of."""
    if element.name[:5].lower() == "murml":
        return prefixed(MURML, element.name.lower())
    return prefixed(element.namespace, element.name)


def read_id(element: Element, attribute: str = "id") -> str:
    """An id that references can name."""
    name = element.string(attribute)
    if ":" in name:
        raise element.error(f"the id '{name[:80]}' has a colon, which separates the parts of a reference")
    if len(name) > limits().id_characters:
        raise element.error(f"an id is longer than {limits().id_characters} characters")
    return name


def read_attributes(element: Element, form: Form, warn: Warn, also: Collection[str] = ()) -> Mapping[str, Value]:
    """The attributes of `form`, with its defaults. Any other but those in `also` is ignored with a warning."""
    for key in element.attributes:
        if key not in form.attributes and key not in also:
            element = _renamed(element, form, warn, also)
            break
    values: dict[str, Value] = {}
    given = element.attributes
    for name, attribute in form.attributes.items():
        if attribute.required or (name in given and given[name].strip()):
            values[name] = _read_value(element, name, attribute, warn)
        elif attribute.default is not None:
            values[name] = attribute.default
    return values


def _renamed(element: Element, form: Form, warn: Warn, also: Collection[str]) -> Element:
    """With only the attributes of `form`, under the names that they have there."""
    given = {}
    for key, text in element.attributes.items():
        name = prefixed_attribute(key) if key[0] == "{" else key
        if name not in form.attributes and name not in also:
            name = form.aliases.get(name, name)
        if name in form.attributes:
            given[name] = text
        elif name not in also:
            message = unknown("attribute", name, [*form.attributes, *also])
            warn(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, f"on <{element.name}>: {message}", element.line)
    return replace(element, attributes=given)


def warn_of_text(element: Element, warn: Warn) -> None:
    """Report text in an element that has no use for any."""
    if element.content and (stray := element.text.strip()):
        message = f"text in <{element.name}> is ignored: '{stray[:40]}'; words belong in <speech><text>"
        warn(WarningType.PARSING_FAILURE, message, element.line)


def _read_value(element: Element, name: str, attribute: Attribute, warn: Warn) -> Value:
    if attribute.choices:
        return element.choice(name, attribute.choices)
    if attribute.range is None:
        return element.string(name)
    number, (low, high) = element.number(name), attribute.range
    if low <= number <= high and (number.is_integer() or not attribute.whole):
        return number
    kind = "a whole number" if attribute.whole else "a number"
    message = f'{name}="{number:g}" on <{element.name}> must be {kind} from {low:g} to {high:g}'
    if not attribute.clamped:
        raise element.error(message)
    number = float(min(max(number, low), high))
    warn(WarningType.PARSING_FAILURE, f"{message}; {number:g} is used", element.line)
    return number
