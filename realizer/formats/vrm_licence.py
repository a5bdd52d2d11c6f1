"""The terms of use in a VRM's metadata, 1.0 and 0.x. A term that is missing or unknown is read as its strictest."""

from collections.abc import Mapping
from dataclasses import dataclass

from realizer.body.bone_names import listed

_LONGEST = 300
"""Characters of one text from the file."""
_CREATIVE_COMMONS = ("CC0", "CC_BY", "CC_BY_NC", "CC_BY_SA", "CC_BY_NC_SA", "CC_BY_ND", "CC_BY_NC_ND")
_USERS = {
    "everyone": "anyone",
    **dict.fromkeys(("onlySeparatelyLicensedPerson", "ExplicitlyLicensedPerson"), "only those with their own licence"),
}
_COMMERCE = {"personalProfit": "allowed to individuals", "corporation": "allowed", "Allow": "allowed"}
_USES_1 = {
    "allowExcessivelyViolentUsage": "excessively violent",
    "allowExcessivelySexualUsage": "excessively sexual",
    "allowPoliticalOrReligiousUsage": "political or religious",
    "allowAntisocialOrHateUsage": "antisocial or hateful",
}
_USES_0 = {"violentUssageName": "violent", "sexualUssageName": "sexual"}  # The format's own spelling.

_NO_CHANGES = "forbids changes"
_NO_SHARING = "forbids passing it on"
_NO_SHARING_CHANGED = "forbids passing on a changed copy"
_CREDIT = "requires credit to its authors"
_SHARE_ALIKE = "requires the same licence for a changed copy"
_OWN_TERMS = "has terms of its own"


@dataclass(frozen=True)
class Licence:
    """What a VRM's metadata allows."""

    facts: Mapping[str, str]
    """By a label. Each is one line of printable text, and may be the file's own words, or empty."""
    conditions: tuple[str, ...]
    """What it says of copies, in our words."""

    def report(self) -> list[str]:
        """In lines of text."""
        copies = f"it {listed(self.conditions)}" if self.conditions else "it may be changed and passed on"
        return [f"licence: {copies}", *(f"  {label}: {fact}" for label, fact in self.facts.items() if fact)]

    @property
    def warning(self) -> str | None:
        """For one who gets a changed copy of the model. It is ASCII, and has no text from the file."""
        if not self.conditions:
            return None
        return f"a GLB is a changed copy of the model, whose licence {listed(self.conditions)}; see `realizer check`"


def licence_1(meta: object) -> Licence:
    """The licence in VRM 1.0's `VRMC_vrm.meta`."""
    given = meta if isinstance(meta, dict) else {}
    modification, other = _text(given.get("modification")), _text(given.get("otherLicenseUrl"))
    applies = {
        _NO_CHANGES: modification not in ("allowModification", "allowModificationRedistribution"),
        _NO_SHARING: given.get("allowRedistribution") is not True,
        _NO_SHARING_CHANGED: modification == "allowModification",
        _CREDIT: given.get("creditNotation") != "unnecessary",
        _OWN_TERMS: bool(other),
    }
    facts = {
        "model": _text(given.get("name")),
        "authors": _text(given.get("authors")),
        "copyright": _text(given.get("copyrightInformation")),
        "terms": _text(given.get("licenseUrl")),
        "other terms": other,
        "terms of third parties": _text(given.get("thirdPartyLicenses")),
    }
    barred = [use for key, use in _USES_1.items() if given.get(key) is not True]
    facts |= _uses(given.get("avatarPermission"), given.get("commercialUsage"), barred)
    return Licence(facts, tuple(condition for condition, holds in applies.items() if holds))


def licence_0(meta: object) -> Licence:
    """The licence in VRM 0.x's `VRM.meta`."""
    given = meta if isinstance(meta, dict) else {}
    name = _text(given.get("licenseName"))
    other = _text([given.get("otherLicenseUrl"), given.get("otherPermissionUrl")])
    parts = name.split("_") if name in _CREATIVE_COMMONS else []
    applies = {
        _NO_SHARING: not parts and name != "Other",
        _NO_SHARING_CHANGED: "ND" in parts,
        _CREDIT: "BY" in parts,
        _SHARE_ALIKE: "SA" in parts,
        _OWN_TERMS: name == "Other" or bool(other),
    }
    facts = {"model": _text(given.get("title")), "authors": _text(given.get("author"))}
    facts |= {"terms": name, "other terms": other}
    barred = [use for key, use in _USES_0.items() if given.get(key) != "Allow"]
    facts |= _uses(given.get("allowedUserName"), None if "NC" in parts else given.get("commercialUssageName"), barred)
    return Licence(facts, tuple(condition for condition, holds in applies.items() if holds))


def _uses(users: object, commerce: object, barred: list[str]) -> dict[str, str]:
    who = "everyone" if users == "Everyone" else _text(users)
    return {
        "may be performed by": _USERS.get(who, "only its author"),
        "commercial use": _COMMERCE.get(_text(commerce), "forbidden"),
        "forbidden uses": "; ".join(barred),
    }


def _text(value: object) -> str:
    """A string, or a list of them, with nothing that could steer a terminal or begin another line."""
    items = value if isinstance(value, list) else [value]
    text = ", ".join(dict.fromkeys(item for item in items if isinstance(item, str) and item))
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST]).strip()
    return printable + ("..." if len(text) > _LONGEST else "")
