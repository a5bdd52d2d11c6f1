"""The order in which the finders of markup are tried."""

from realizer.lexicon.lexicon import Lexicon
from realizer.say.brackets import find_bracket
from realizer.say.citations import find_citation
from realizer.say.elements import find_element
from realizer.say.emoji import find_emoji
from realizer.say.emphasis import find_emphasis
from realizer.say.formatting import find_layout, find_rest_of_host
from realizer.say.formulas import find_formula
from realizer.say.markup import Markup
from realizer.say.mentions import is_mentioned
from realizer.say.model_output import find_model_output
from realizer.say.source import Source
from realizer.say.tool_calls import find_tool_call


def find_markup(source: Source, at: int, lexicon: Lexicon, *, opens_sentence: bool) -> Markup | None:
    """What begins at the offset `at`, if that is no plain text."""
    character, before = source[at], source[at - 1]
    if character.isspace() or (character.isalnum() and before.isalnum() and before.isascii()):
        return None
    if (end := source.past_terminal_code(at)) > at:
        return Markup(end)
    if is_mentioned(source, at):  # It may still be a tag of ours.
        return find_bracket(source, at, lexicon, opens_sentence=opens_sentence)
    return (
        find_model_output(source, at)
        or find_tool_call(source, at)
        or find_citation(source, at)
        or (find_rest_of_host(source, at) if opens_sentence else None)
        or find_layout(source, at)
        or find_element(source, at, lexicon)
        or find_emoji(source, at, lexicon)
        or find_bracket(source, at, lexicon, opens_sentence=opens_sentence)
        or find_formula(source, at)
        or find_emphasis(source, at, lexicon, opens_sentence=opens_sentence)
    )
