"""References to sources, which are for the eye."""

import regex

from realizer.say.markup import LONGEST_ADDRESS, Markup
from realizer.say.source import Match, Source

_NUMBER = r"[1-9][0-9]{0,2}"
_NUMBERS = rf"{_NUMBER}(?: ?[,;–-] ?{_NUMBER})*"
_PLAINLY_A_SOURCE = r"(?i:sources?|src|cite|citations?|chunk|footnote|oaicite)"
_SOURCE = rf"(?:{_PLAINLY_A_SOURCE}|(?i:refs?|references?|doc(?:ument)?s?|web|post|file))"
"""The others need a small number or a file's name: the listener needs "[Ref: XK42P]"."""
_SMALL_NUMBER = r"[0-9]{1,3}(?!\w|-[0-9]{3})"
_ADDRESS = r"\((?:https?://|www\.|#)(?:[^\s()]|\([^\s()]*\))*\)"
_SURE = "|".join(
    (
        r"【[^【】\n]*†[^【】\n]*】",
        r"【turn[0-9]+\w+】",
        r"[(\[]\p{Lu}[\w-]+ (?:et al\.|& \p{Lu}[\w-]+),? [12][0-9]{3}[^()\[\]\n]{0,60}[)\]]",
        r"\[[\w:]+†[^\]\n]*\]",
        rf"【{_SOURCE}?[ :]?[0-9][0-9:,， -]*】",
        r"(?<![^\n])\[\^[\w-]+\]:[^\n]*",  # A footnote's own line.
        r"(?<=[^\n])\[\^(?:[0-9]+|[a-z]+[_-]?[0-9]+|[a-z]{4,})\^?\]",
        r"\^\[[0-9, ]+\]\^?",
        rf"\[(?:{_PLAINLY_A_SOURCE}(?:[ _#-]{{0,2}}[0-9]|:)|{_SOURCE}(?:[ :_#-]{{0,2}}{_SMALL_NUMBER}|: ?\S+\.[a-z]))"
        rf"[^\]\n]*\](?:{_ADDRESS})?",
        rf"\[{_SOURCE}(?:_start|_end| needed)\]",
        rf"\[(?:\[\^?{_NUMBERS}\]|\^?{_NUMBERS}|{_SOURCE})\]{_ADDRESS}",
        rf"\[\[{_NUMBER}\]\]|\[{_NUMBER}, pp?\. ?[0-9–-]+\]",
        rf"(?<= )\(\[{_NUMBER}\](?:,? ?\[{_NUMBER}\])*\)",
        rf"\(\[[^\]\n]+\]{_ADDRESS}(?:[,;] ?\[[^\]\n]+\]{_ADDRESS})*\)",
        r"\((?:[Ss]ources?|[Cc]itation): ?(?:[^()\n]|\([^()\n]*\))+\)",
        r"\((?:[Ss]ources?|[Cc]itation|[Rr]ef):? [0-9]{1,2}(?:, ?[0-9]{1,2})*\)",
        r":contentReference\[[^\]\n]*\](?:\{[^}\n]*\})?",
        r"\ue200[^\ue201\n]*\ue201",
        r"(?:file)?cite(?:turn[0-9]+[a-z]+[0-9]+)+",
        rf"<sup>\s*(?:<a [^<>]*>)?(?:\[{_NUMBERS}\])+(?:</a>)?\s*</sup>",
        rf"(?<=\p{{L}}{{4}}|[.,!?])<sup>{_NUMBERS}</sup>",
        r"(?<=\p{L}[.,;!?])[⁰¹²³⁴-⁹]+|(?<=\p{L}{6})(?![²³](?![⁰¹²³⁴-⁹]))[⁰¹²³⁴-⁹]+",
        r"<(?P<name>ref|citation|grok:render)(?: [^<>]*[^/])?>(?s:.*?)</(?P=name)>",
        r"<(?P<name>cite|source)>[\d\s,\[\]]+</(?P=name)>",
        r"\[REF\][^\[\n]*\[/REF\]",
        r"</?co(?:: ?[0-9][0-9:,\[\] ]*)?>",
    )
)
_FIRST_CHARACTERS = "[【(^:<\ue200cf⁰¹²³⁴⁵⁶⁷⁸⁹"

_NAME_IN_CODE = (
    r"(?:\b(?!(?:it|is|so|up|to|go|no|on|in|do|be|me|us|we|Hi|OK)\b)(?:[a-z]{1,2}|[A-Z])|[A-Za-z]\w*_\w*|\b[a-z]+[A-Z]\w*"
    r"|\b(?:arr|array|list|lst|items|nums|numbers|args|argv|values|vals|vec|vector|matrix|grid|row|buf|buffer|dict|map"
    r"|str|obj|foo|bar|table|stack|queue|names|scores|data|result|res|input|output|params|tuple|tensor|tokens"
    r"|parts|fields|cols|rows|chars|line|lines|word|text|string|node|cell)|\w\.[a-z]+|\w\[\w+\]|\S [=+] \w+|\w\(\w+)"
)
_SAYS_WHAT_IT_IS = r" (?:is|are|has|to|into|contains|holds|equals|gives|returns)\b"
_LEADS_TO_A_VALUE = (
    r"(?:\b(?i:in|is|of|to|the|an?|and|or|on|at|as|be|are|was|were|from|with|into|over|between|like|than|see|gives?"
    r"|gets?|got|gave|becomes?|became|(?:equal|return|print|yield|contain|hold)(?:s|ed)?"
    r"|list|array|interval|range|vector|set|pair|point|row"
    r"|index|input|output|result|shape|press|type|enter|choose|select|pick|option|item|step|number|key|button|sort"
    r"|take|have|use|given|reference|source|by|for|if|but|then|dial|say|reply|try|add|rolled|chose|picked"
    r"|room|gate|page|line|level)|[=+×∈:(\[]|\],?|^[\s*>-]*|(?:^|[.!?] )\p{Lu}\p{Ll}+) ?"
)
"""A sentence's first word does too, as in "Merge [1, 2] with"."""


def find_citation(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that refers to a source."""
    if source[at] not in _FIRST_CHARACTERS:
        return None
    found = source.match(_SURE, at, LONGEST_ADDRESS)
    return Markup(found.end(), ()) if found else _numbered(source, at)


def is_index(source: Source, at: int) -> bool:
    """Whether the bracket at the offset `at` follows what looks like a name in a program, as in `a[i]`."""
    return source.follows(_NAME_IN_CODE, at)


def _numbered(source: Source, at: int) -> Markup | None:
    """Such as `[1]` or `[2, 3]`, unless the sentence needs it, as in "it lies in [1, 5]"."""
    if source[at] != "[" or not (found := source.match(rf"\[{_NUMBERS}\](?:(?:,? |[,–-])?\[\^?{_NUMBERS}\])*", at)):
        return None
    is_attached = source.follows(r"[\w%)”\"*.,;!?。，]", at)
    if is_index(source, at) or (not is_attached and source.follows(_LEADS_TO_A_VALUE, at)):
        return None
    numbers = list(map(int, regex.findall("[0-9]+", found[0].partition("]")[0])))
    if numbers != sorted(set(numbers)) or source.match(r" ?[=+<>×] |\(", found.end()):
        return None
    return None if _is_needed(source, found, numbers, is_attached) else Markup(found.end(), ())


def _is_needed(source: Source, found: Match, numbers: list[int], is_attached: bool) -> bool:
    """Whether it numbers a choice, or is a list or an item of which something is said."""
    if is_attached:
        return source.follows(r"\b[a-z]+", found.start()) and bool(source.match(_SAYS_WHAT_IT_IS, found.end()))
    if source.follows(r"[.!?] ", found.start()):
        return False
    choice = r" \p{L}" if source.follows(r"[,;] ", found.start()) else r" \p{Lu}"
    return bool(source.match(choice if len(numbers) == 1 else _SAYS_WHAT_IT_IS, found.end()))
