"""Aliases: names of other realizers' lexicons, each for the nearest thing in ours."""

import fnmatch
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from realizer.base.xml import Element

_KINDS = {"gesturebinding": ("gesture", "head", "posture"), "facebinding": ("faceLexeme",)}
_HANDS = {
    "LEFT_HAND": re.compile(r"_L(Arm)?(_|$)|Lf\d+$", re.IGNORECASE),
    "RIGHT_HAND": re.compile(r"_R(Arm)?(_|$)|Rt\d+$", re.IGNORECASE),
    "BOTH_HANDS": re.compile(r"_(B|Arms)(_|$)|Bt\d+$", re.IGNORECASE),
}


@dataclass(frozen=True)
class Alias:
    """Where a behavior of this `kind` has one of the `names` for `key`, it means `lexeme`."""

    kind: str
    key: str
    names: Sequence[str]
    lexeme: str
    defaults: Mapping[str, str]
    source: Element

    def has(self, name: str) -> bool:
        """Letter case aside, and with or without a category, as in Greta's `deictic=You_Ges_R`."""
        return any(map(self._pattern.match, (name, name.partition("=")[2], underscored(name))))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(fnmatch.translate, self.names)), re.IGNORECASE)


def underscored(name: str) -> str:
    """`thank you`, `thank-you` and `thankYou` with an underscore between their words."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", name)


def mode_in(name: str) -> str:
    """The hands that Greta's and SmartBody's names tell of, as in `Greet_Ges_R` and `Idle_LArm_You`; or none."""
    return next((mode for mode, sign in _HANDS.items() if sign.search(name)), "")


def read_aliases(root: Element) -> list[Alias]:
    """Those of a `<gesturebinding>` or `<facebinding>`."""
    return [_read(alias, _KINDS[root.name]) for alias in root if alias.name == "Alias"]


def _read(alias: Element, kinds: tuple[str, ...]) -> Alias:
    kind = alias.choice("type", kinds)
    if kind == "posture":
        alias.allow("type", "names", "lexeme", "part")
        key = alias.string("part", "").upper() or "stance"
    else:
        alias.allow("type", "names", "lexeme")
        key = "lexeme"
    defaults = {}
    for default in alias.children("parameterdefault"):
        default.allow("name", "value")
        defaults[default.string("name")] = default.string("value")
    return Alias(kind, key, alias.string("names").split(), alias.string("lexeme"), defaults, alias)
