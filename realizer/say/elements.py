"""HTML, SSML and other XML in a text: tags, comments and entities."""

from html import unescape

import regex

from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.bml.delivery import SENTENCE_PAUSE
from realizer.bml.speech_text import break_seconds
from realizer.lexicon.lexicon import Lexicon
from realizer.say import tags
from realizer.say.clause import COMMA, SENTENCE
from realizer.say.markup import CODE_WARNING, LONGEST_ADDRESS, Markup, unspoken
from realizer.say.source import Match, Source

_CODE = ("pre", "script", "style")
_SILENT = ("head", "svg", "template", "metadata", "desc", "rt", "rp", "annotation")
_EMPHATIC = ("b", "strong", "i", "em", "emphasis")
_STYLING = ("prosody", "say-as")
_BLOCKS = (
    "p div br hr blockquote ul ol li dl dt dd table tr caption h1 h2 h3 h4 h5 h6 details summary section article aside "
    "header footer nav main figure figcaption fieldset center"
)
_PAUSES = dict.fromkeys(_BLOCKS.split(), SENTENCE) | dict.fromkeys(("td", "th"), COMMA)
_INLINE = (
    "a span u s q del ins mark small sub sup code kbd samp tt img wbr font big abbr dfn cite ruby strike "
    "thead tbody tfoot html body speak break phoneme"
)
_ANSWERS = ("answer", "response", "reply", "final", "final_answer", "solution", "assistant")
_ELEMENTS = frozenset((*_CODE, *_EMPHATIC, *_STYLING, *_PAUSES, *_INLINE.split(), *_ANSWERS))
"""Any other name may be a placeholder or a type, as in `List<int>`, unless it has attributes or is closed."""

_VALUE = r"""(?:"[^"]*"|'[^']*'|“[^”]*”|\\"[^"]*"|[^\s"'“<>]+?)"""
_TAG = (
    r"<(?P<closes>/?)(?P<name>[A-Za-z][\w-]*(?::[A-Za-z][\w-]*)?)"
    rf"(?:\s+(?:(?P<key>[A-Za-z][\w:.-]*)\s?=\s?(?P<value>{_VALUE})|(?P<flag>[a-z-]+)))*\s*(?P<empty>/?)>"
)
_FLAGS = frozenset(("open", "disabled", "checked", "controls", "hidden", "selected", "required", "autoplay", "nowrap"))
_QUOTES = "\"'“”\\"
_LONGEST_CONTENT = 300


def find_element(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    """What begins at the offset `at`, if that is a tag, a comment or an entity."""
    if source[at] == "&":
        return _entity(source, at)
    if source[at] == "]" and source.has("]]>", at):
        return Markup(at + 3)
    if source[at] != "<":
        return None
    if source.has("<!--", at):
        return unspoken(source, at, "-->", "-->")
    if declaration := source.match(r"<!\[CDATA\[|<(?:\?xml|!(?i:doctype))[^<>]*>", at):
        return Markup(declaration.end())
    tag = source.match(_TAG, at, LONGEST_ADDRESS)
    if not tag or not _is_element(source, tag, lexicon):
        return None
    name = tag["name"].lower()
    if tag["closes"]:
        parts_words = name in _ANSWERS or name not in _ELEMENTS
        return Markup(tag.end(), () if parts_words else None, pause=_PAUSES.get(name), closes=name)
    values = [unescape(value.strip(_QUOTES)) for value in tag.captures("value")]
    element = Element(name, "", dict(zip(map(str.lower, tag.captures("key")), values, strict=True)), (), 1)
    return _ssml(source, tag, element) or _performed(source, tag, element, lexicon) or _html(source, tag, name)


def _is_element(source: Source, tag: Match, lexicon: Lexicon) -> bool:
    written, name = tag["name"], tag["name"].lower()
    is_quoted = any(value[0] in _QUOTES for value in tag.captures("value"))
    if not (is_quoted or _FLAGS.issuperset(tag.captures("flag"))):  # As in "a<b and c>d".
        return False
    if tag["closes"] or tag["empty"] or is_quoted:
        return True
    is_closed = rf"[^\n]*?(?i:</{name}>)"
    if len(name) == 1 and source.follows(r"\b[a-z]", tag.start()):  # As in "a<b>c".
        return bool(source.match(is_closed, tag.end(), _LONGEST_CONTENT))
    if source.follows(r"[A-Za-z0-9]", tag.start()):
        return name in _ELEMENTS and (written.islower() or (written.isupper() and len(written) > 1))
    if name in _ELEMENTS or tag["key"] or ":" in name:
        return True
    if tags.of_tag(name, lexicon) is not None and name not in tags.LABELS:
        return False
    # What opens a line may hold a whole answer, which must not wait for its end.
    wraps = source.follows(r"^|>", tag.start()) and source.match(r"[\r\n<\p{Lu}\p{Lo}]", tag.end())
    return bool(wraps or source.match(is_closed, tag.end(), _LONGEST_CONTENT))


def _ssml(source: Source, tag: Match, element: Element) -> Markup | None:
    name, attributes = element.name, element.attributes
    if name == "break":
        return _break(tag, element)
    if name in _STYLING and not tag["empty"]:
        return Markup(tag.end(), opens=element)
    if not (name == "phoneme" or (name == "sub" and "alias" in attributes)):
        return None
    content = None if tag["empty"] else source.match(rf"(?is:(.*?)</{name}>)", tag.end(), _LONGEST_CONTENT)
    if not (content or tag["empty"]):
        return Markup(tag.end(), warning=f"</{name}> is missing, so <{name}> is ignored")
    written = regex.finditer(r"<[^<>]*>|(&#?\w+;|.)", source.text, regex.DOTALL, *content.span(1)) if content else ()
    reads = [(character, part.start()) for part in written for character in unescape(part[1] or "")]
    if name == "sub" or not any(character.isalnum() for character, _ in reads):
        stand_in = attributes.get("alias" if name == "sub" else "ph", "")[:_LONGEST_CONTENT]
        reads = [(character, tag.end() if content else tag.start()) for character in stand_in]
    return Markup((content or tag).end(), reads=reads, opens=element if name == "phoneme" and reads else None)


def _break(tag: Match, element: Element) -> Markup:
    if (seconds := tags.seconds(element.attributes.get("time", ""))) is not None:
        return Markup(tag.end(), [tags.pause(seconds)])
    try:
        return Markup(tag.end(), [tags.pause(break_seconds(element))])
    except RealizerError as error:
        return Markup(tag.end(), [tags.pause(SENTENCE_PAUSE)], warning=f"{error.message}; a usual break is made")


def _performed(source: Source, tag: Match, element: Element, lexicon: Lexicon) -> Markup | None:
    """A tag of ours, as in `<nod/>`, `<gesture name="wave"/>`, `<emotion>happy</emotion>` or `<pause time="1s"/>`."""
    name, values, end = element.name, list(element.attributes.values()), tag.end()
    if name in _ELEMENTS:
        return None
    if name in tags.LABELS and not (values or tag["empty"]):
        content = source.match(rf"(?i:([^<\n]*)</{name}>)", end, _LONGEST_CONTENT)
        values, end = ([content[1]], content.end()) if content else ([], end)
    for spelled in (*(f"{name}: {value}" for value in values), name):
        if (meanings := tags.of_tag(spelled, lexicon)) is not None:
            return Markup(end, meanings)
    return Markup(end, (), values[0]) if end > tag.end() else None


def _html(source: Source, tag: Match, name: str) -> Markup:
    opens = not tag["empty"]
    if opens and name in _CODE:
        return Markup(source.after(f"(?i:</{name}>)", tag.end()), warning=CODE_WARNING)
    if opens and name in _SILENT:
        return unspoken(source, tag.end(), f"(?i:</{name}>)", f"</{name}>")._replace(meanings=None)
    # SSML's sentence is HTML's struck-out text, so only two in a row tell.
    pause = SENTENCE if name == "s" and source.follows(r"</s>\s*", tag.start()) else _PAUSES.get(name)
    return Markup(tag.end(), emphasizes=opens and name in _EMPHATIC, pause=pause)


def _entity(source: Source, at: int) -> Markup | None:
    entity = source.match(r"&[A-Za-z0-9#]{1,20};", at)
    if not entity or len(character := unescape(entity[0])) != 1:
        return None
    return Markup(entity.end(), reads=[(character, at)])
