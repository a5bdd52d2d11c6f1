"""A model's calls of tools, their results, and other JSON."""

import regex

from realizer.say.markup import Markup, unspoken
from realizer.say.model_output import END_OF_TURN
from realizer.say.source import Source

JSON_WARNING = "JSON is not read aloud"

_CALL = (
    r"(?:tool|function)s?[_-]?(?:calls?|use|code|outputs?|responses?|results?|requests?)"
    r"|use_mcp_tool|invoke|(?:search|execute)(?=>\S)|(?:search|execute|api)_(?:results?|query|command|call)"
)
_CALL_WITH_A_NAME = (
    r"(?:function|tool|action|call)(?==|\s+(?:name|id)=(?![^<>]*/>)|>\s*(?:\{|[\w.]+(?:\(|</(?:function|tool))))"
)
_ELEMENT = rf"(?i:<((?:[a-z]+:)?(?:{_CALL}|{_CALL_WITH_A_NAME}))(?:[\s=][^<>]*)?>)"
_OBJECT = r"""\{\s*(?:\\?["'“](?P<key>[^"'”\n\\]{1,60})\\?["'”]\s*:|(?P<key>\w+)\s*:\s*["'{\[])"""
_FUNCTION = r"(?:(?:to=)?functions\.\w+|[a-z]+(?:_[a-z0-9]+)+|[a-z]+(?:[A-Z][a-z]+)+)"
_KEY_OF_A_CALL = regex.compile(r"(?i)name|id|type|arg(?:ument)?s|parameters|(?:tool|function|action|recipient).*")


def find_tool_call(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is meant for a program."""
    if source[at] == "<":
        return _element(source, at)
    if source[at] in "[{":
        return _bracketed(source, at) or _json(source, at) or _python(source, at)
    if not (source[at].isascii() and source[at].isalpha() and source.follows("^|[.!?] ", at)):
        return None
    if label := source.match(r"(?i:(?:tool|function)[ _]call: *)(?:[\w.]+ ?)?(?=[({\[])", at):
        return Markup(source.past_brackets(label.end()), ())
    return _python(source, at)


def _element(source: Source, at: int) -> Markup | None:
    if not (opener := source.match(_ELEMENT, at)):
        return None
    if opener[0].endswith("/>"):
        return Markup(opener.end(), ())
    if data := source.match(r"\s*(?=\{|\[\s*\{)", opener.end()):  # Some models write no closing tag after this.
        end = source.past_brackets(data.end())
        if not source.match(r"\s*[,\]}]", end):
            return Markup(end, ())
    return unspoken(source, opener.end(), rf"(?i:</{opener[1]}\s?>)|{END_OF_TURN}", f"</{opener[1]}>")


def _bracketed(source: Source, at: int) -> Markup | None:
    if call := source.match(r"\[TOOL_CALLS?\]\s*[\w.-]*(?:\[CALL_ID\]\w*)?(?:\[ARGS\])?\s*", at):
        return Markup(source.past_brackets(call.end()) if source[call.end()] in ("{", "[", "(") else call.end(), ())
    if opener := source.match(r"\[((?:TOOL|FUNCTION)_(?:RESULTS?|REQUEST|RESPONSE|CALL)|AVAILABLE_TOOLS)\]", at):
        return unspoken(source, opener.end(), rf"\[(?:/|END_){opener[1]}\]", f"[/{opener[1]}]")
    is_noted = source.match(
        r"(?i:\[(?:(?:tool|function)(?:[ _](?:call|use|result))?:|calling (?:tool|function|\w+_)))", at
    )
    return Markup(source.past_brackets(at), ()) if is_noted else None


def _json(source: Source, at: int) -> Markup | None:
    """That of a call is left out in silence. Any other may have been the answer, so that gets a warning."""
    if not (start := source.match(rf"(?:\[\s*)?\{{?{_OBJECT}", at)):
        return None
    warning = None if _KEY_OF_A_CALL.fullmatch(start["key"]) else JSON_WARNING
    return Markup(source.past_brackets(at), (), warning=warning)


def _python(source: Source, at: int) -> Markup | None:
    """As in `[get_time(city="Leeds")]`; or the same with no brackets, as a sentence that ends its line."""
    if source.match(rf"""\[\s*(?:[\w.]+\(\w+=["'\d]|{_FUNCTION}\((?:\w+=|\)|["'{{]))""", at):
        return Markup(source.past_brackets(at), ())
    if not (call := source.match(rf"""functools(?=\[)|{_FUNCTION}(?=\((?:\w+=|["'{{])| ?\(?\{{")""", at)):
        return None
    end = source.past_brackets(source.past(" ", call.end()))
    is_call = source.match(r" *(?:[\r\n<]|\Z)", end)
    return Markup(end, ()) if is_call else Markup(at, later=(end, end), verbatim=True)
