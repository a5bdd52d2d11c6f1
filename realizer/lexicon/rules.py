"""The `<Rule>`s of text bindings: which behaviors go with which words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element, finite
from realizer.lexicon.phrases import Phrase, PhraseIndex, read_phrase, run_key

TARGET, PROPER_TARGET = "@target", "@proper_target"
"""The keys of a word at which the name of a target begins, and one that needs no article."""

_APART = 32
"""About two seconds of speech."""
_AIMS = {"point": "pointing", "look": "gaze"}
_DEEPEST = 12
"""Names within names."""
_ATTRIBUTES = (
    *("tag", "tags", "aim", "amount", "apart", "room", "again", "late", "name", "idiom", "include"),
    *("words", "phrases", "letters", "ending", "emphasized", "new", "except", "unless", "language"),
)


class Room(NamedTuple):
    """The time that a behavior needs before its peak, and after it [s]."""

    before: float
    after: float


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A rule for automatic behavior: it puts one of its `tags` on a word of which all its conditions hold."""

    source: Element
    name: str
    """Other rules call its words and phrases by this."""
    tags: tuple[str, ...]
    aim: str
    """In place of tags: the kind of behavior that is aimed at the target which the word names."""
    amount: float
    apart: int
    """The least number of characters to another behavior of the same kind in the clause."""
    room: Room | None
    again: float
    """The least time to the same behavior [s]."""
    late: float
    """How long after its word the behavior may come, if there is no room before [s]."""
    is_idiom: bool
    """Later rules do not find its words."""
    includes_shipped: bool
    words: tuple[str, ...]
    phrases: tuple[str, ...]
    exceptions: tuple[str, ...]
    """The word is in none of these phrases."""
    unless: tuple[str, ...]
    """The sentence so far has none of these phrases."""
    letters: int
    """The least."""
    ending: str
    """The word is the last of a clause that ends in one of these characters."""
    emphasized: bool
    is_new: bool
    """The word has not been said before in the utterance."""
    language: str

    @property
    def is_beat(self) -> bool:
        """Whether it only stresses a word, whatever that means."""
        return not (self.words or self.phrases or self.ending)


def read_rule(element: Element) -> Rule:
    element.allow(*_ATTRIBUTES)
    given, room = element.attributes, _room(element)
    if not 0 <= (amount := element.number("amount", 0.5)) <= 1:
        raise element.error("the amount of a <Rule> must lie from 0 to 1")
    if (apart := element.number("apart", 1 if room else _APART)) < 1:
        raise element.error("the behaviors of a <Rule> must be at least 1 character apart")
    if min(again := element.number("again", 0), late := element.number("late", 0)) < 0:
        raise element.error("'again' and 'late' of a <Rule> are seconds, and cannot be negative")
    if "include" in given and (element.choice("include", ["shipped"]) and len(given) > 1):
        raise element.error("a <Rule> with 'include' can have no other attribute")
    if "aim" in given and given.keys() & {"tag", "tags"}:
        raise element.error("a <Rule> can have tags or 'aim', but not both")
    name, is_idiom = element.string("name", ""), element.flag("idiom", False)
    if f"@{name}" in (TARGET, PROPER_TARGET):
        raise element.error(f"a <Rule> cannot be named '{name}': @{name} stands for the world's targets")
    needs_tag = "tag" in given or not (name or is_idiom or given.keys() & {"aim", "include"})
    rule = Rule(
        source=element,
        name=name,
        tags=tuple(element.string("tags", "").split() or ([element.string("tag")] if needs_tag else [])),
        aim=_AIMS[element.choice("aim", _AIMS)] if "aim" in given else "",
        amount=amount,
        apart=int(apart),
        room=room,
        again=again,
        late=late,
        is_idiom=is_idiom,
        includes_shipped="include" in given,
        words=tuple(element.string("words", "").split()),
        phrases=_phrases(element, "phrases"),
        exceptions=_phrases(element, "except"),
        unless=_phrases(element, "unless"),
        letters=int(element.number("letters", 0)),
        ending=element.string("ending", ""),
        emphasized=element.flag("emphasized", False),
        is_new=element.flag("new", False),
        language=language_of(element.string("language", "")),
    )
    if (name or is_idiom or rule.aim) and not (rule.words or rule.phrases):
        raise element.error("a <Rule> with 'name', 'idiom' or 'aim' needs words or phrases")
    return rule


def language_of(tag: str) -> str:
    """`en` for `en-GB`."""
    return tag.lower().replace("_", "-").partition("-")[0]


class RuleSet:
    """The rules in force, with their phrases. `bindings` has the rules of each text binding, the shipped ones last.

    They come from the first binding that has any. Its `include` stands for those of the next, and so on.
    """

    def __init__(self, bindings: Iterable[Sequence[Rule]]) -> None:
        self.bindings = [rules for rules in bindings if rules]
        self.rules = [rule for rule in _in_force(self.bindings) if rule.tags or rule.aim or rule.is_idiom]
        self._by_name, self._depth = defaultdict[str, list[Rule]](list), 0
        self._named = {key[1:]: [Phrase((frozenset([key]),))] for key in (TARGET, PROPER_TARGET)}
        every = [rule for rules in self.bindings for rule in rules]
        for rule in every:
            self._by_name[rule.name].append(rule)
        self._own: dict[Rule, list[Phrase]] = {}
        for rule in every:
            self._phrases_of(rule)
        for name in filter(None, self._by_name):
            self._phrases_named(name)
        self.wanted_by = _rules_by_phrase({rule: self._own[rule] for rule in self.rules})
        self.excepted_by = _rules_by_phrase({rule: self._read(rule, rule.exceptions) for rule in every})
        self.shunned_by = _rules_by_phrase({rule: self._read(rule, rule.unless) for rule in every})
        """For each phrase, the rules that have it among their `phrases`, their `exceptions` and their `unless`."""
        self.index = PhraseIndex(self.wanted_by | self.excepted_by | self.shunned_by)

    def keys(self, name: str) -> frozenset[str]:
        """Those of the single words that have this name, if any do."""
        return frozenset().union(*(each.keys[0] for each in self._named.get(name, ()) if len(each.keys) == 1))

    def _phrases_of(self, rule: Rule) -> list[Phrase]:
        if rule not in self._own:
            words = [Phrase((frozenset(map(run_key, rule.words)),))] if rule.words else []
            self._own[rule] = words + self._read(rule, rule.phrases)
        return self._own[rule]

    def _read(self, rule: Rule, phrases: Iterable[str]) -> list[Phrase]:
        with rule.source.locating_errors():
            return list(dict.fromkeys(each for text in phrases for each in read_phrase(text, self._phrases_named)))

    def _phrases_named(self, name: str) -> list[Phrase]:
        if name not in self._named:
            if name not in self._by_name:
                raise RealizerError(unknown("rule name", name, [*self._named, *filter(None, self._by_name)]))
            if self._depth == _DEEPEST:
                raise RealizerError(f"@{name} is defined by itself, or through more than {_DEEPEST} other names")
            self._depth += 1
            self._named[name] = [phrase for rule in self._by_name[name] for phrase in self._phrases_of(rule)]
            self._depth -= 1
        return self._named[name]


def _in_force(bindings: Sequence[Sequence[Rule]]) -> list[Rule]:
    before, after = list[Rule](), list[Rule]()
    for rules in bindings:
        place = next((n for n, rule in enumerate(rules) if rule.includes_shipped), len(rules))
        before, after = [*before, *rules[:place]], [*rules[place:], *after]
        if place == len(rules):
            break
    return before + after


def _rules_by_phrase(phrases: dict[Rule, list[Phrase]]) -> dict[Phrase, list[Rule]]:
    rules = defaultdict(list)
    for rule, own in phrases.items():
        for phrase in own:
            rules[phrase].append(rule)
    return dict(rules)


def _phrases(element: Element, attribute: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, element.string(attribute, "").split(","))))


def _room(element: Element) -> Room | None:
    if "room" not in element.attributes:
        return None
    times = [finite(text) or 0.0 for text in element.string("room").split()]
    if len(times) != 2 or min(times) <= 0:
        raise element.error("the room of a <Rule> is two times above 0, in seconds: before its word, and after it")
    return Room(*times)
