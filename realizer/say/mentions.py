"""A tag that a sentence speaks of, as in "wrap it in <pre> to keep the spaces", which is no markup."""

from realizer.say.source import Source

_KIND = r" (?:tag|element|block|token)s?\b"
NOT_NAMED = f"(?!{_KIND})"
"""A pattern for what follows a tag."""

_ARTICLE = r"\b(?i:the|an?) "
_LEADS_TO_A_NOUN = r"\b(?i:the|an?|your|in|inside|with|between|of|for|like|called|named|uses?|using|add|and|or) "


def is_mentioned(source: Source, at: int) -> bool:
    """Whether such a tag begins at the offset `at`."""
    if source[at] != "<" or not (tag := source.match(r"<(?P<closes>/?)(?P<name>[\w:-]+)(?P<more>[ /][^<>]*)?>", at)):
        return False
    is_bare = not (tag["closes"] or tag["more"])
    if source.match(_KIND, tag.end()):
        is_noun = is_bare or source.follows(_ARTICLE, at)
    else:
        is_led = is_bare and tag["name"].lower() != "br" and source.follows(_LEADS_TO_A_NOUN, at)
        is_noun = is_led and bool(source.match(r" \p{Ll}|[.,;?!]", tag.end()))
    # One that is closed holds something, unless the closing tag is spoken of too.
    return is_noun and not source.match(rf"(?i:[^\n]*?(?<! and | or )</{tag['name']}>)", tag.end())
