"""Emoji, their shortcodes, and smileys."""

import re
import unicodedata

from realizer.lexicon.lexicon import Lexicon
from realizer.say import tags
from realizer.say.markup import Markup
from realizer.say.source import Source

_PICTURE = re.compile(
    "(?![♭♮♯❶-➓])"
    "[\U0001f000-\U0001faff\u2500-\u27bf\u2194-\u21aa\u2122\u2139\u00ae\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa]"
)
_ENCLOSED_LETTER = re.compile(
    "[⒜-ⓩ\U0001f110-\U0001f129\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]"
)
_MODIFIER = re.compile("[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_JOINER, _LONGEST_EMOJI = "\u200d", 20

_SHORTCODE = (
    r"(?<!(?<!\W:[\w+-]+|^:[\w+-]+):):(?P<name>[a-z][a-z0-9_-]*|[+-]1|100):(?::skin-tone-\d:)?(?![A-Za-z0-9])"
    r"|<a?:(?P<name>\w+):\d+>"
)
_ARMS = r"[¯\\_/ヽノﾉ╯╰︵٩۶づっ✧*:･ﾟ゜┻━彡ง]"
_FEATURES = r"\^´｀ω▽∀◕‿≧≦□ツ╥﹏•ᴗ｡･・＾ಠ͜ʖДд◠⌒◡＿＞＜≖ᵕ˘‸益ᴥ〇°"
_KAOMOJI = (
    rf"(?:¯\\{{0,2}}_|[ヽ٩╰\\])?[(（](?:ツ|(?:[^\p{{L}}\p{{N}}()（）\n]|[{_FEATURES}ToOノﾉづっヮ])"
    rf"{{3,14}}(?<=[{_FEATURES}_][^(（]*))[)）](?:(?![*:]){_ARMS}(?: ?(?=┻)|{_ARMS})*)?"
)
_FACES = (
    r"(?<![A-Za-z0-9])(?:(?P<laughing>xD+|(?<!\p{Lu}\w* )XD+)|(?P<crying>T_T|T\.T(?!\.)|;[_-];|Q_Q)"
    r"|(?P<confused>[oO][_.][O0]|[O0]_[oO]|o_o)|(?P<smile>\^[.oω-]\^|[uU]w[uU]|[oO]w[oO](?<!owo)|(?<!\S):3|:\^\)|(?<!\S)[B8]-\))"
    r"|(?P<cheer>\\o/)|(?P<embarrassed>>[_.]<)|(?P<sad></3)|x_x"
    r"|(?P<tender>(?<=\b(?:I|[Ww]e|you|[Tt]hanks) )<3"
    r"|(?<!\b(?:\p{L}|\p{N}+) )<3+(?! ?[\p{Ll}%]|[.,]\d)))(?![A-Za-z0-9])"
)
"""Those that could be words or formulas, so that what stands around them counts. A group is named for its tag."""
_FIRST_OF_FACES = "B8xXT;QoO0^uU:\\><"


def find_emoji(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    """What begins at the offset `at`, if that is a picture."""
    if _MODIFIER.match(source[at]):
        return Markup(at + 1)
    if _ENCLOSED_LETTER.match(source[at]):  # Unicode counts it as a symbol, so it would make no word.
        name = unicodedata.name(source[at])
        return Markup(at + 1, reads=[(name[-1].lower() if "SMALL" in name else name[-1], at)])
    found = _shortcode(source, at, lexicon) or _kaomoji(source, at, lexicon) or _smiley(source, at, lexicon)
    return found or _face(source, at, lexicon) or _emoji(source, at, lexicon)


def _shortcode(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    if source[at] not in ":<" or not (code := source.match(_SHORTCODE, at, 60)):
        return None
    name = code["name"]
    from rich.emoji import Emoji  # Few texts need its table.

    picture = Emoji.replace(f":{name}:").strip(":")
    if source[at - 1].isalnum() and (picture == name or len(name) < 3 or name.isdigit()):
        return None
    return Markup(code.end(), tags.of_sign(picture, lexicon) or tags.of_tag(name, lexicon) or ())


def _kaomoji(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    if source[at] not in "(（¯ヽ٩╰\\" or not (face := source.match(_KAOMOJI, at, 40)):
        return None
    tag = "shrug" if "ツ" in face[0] else "smile" if re.search("[\\^＾◕‿ᴗ▽]", face[0]) else ""
    return Markup(face.end(), lexicon.meanings.get(tag, ()))


def _smiley(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    for smiley in lexicon.text.smileys.get(source[at], ()):
        if source.has(smiley, at) and not source[at - 1].isdigit():
            end = source.past(smiley[-1], at + len(smiley))
            if not source[end].isalnum():
                return Markup(end, tags.of_sign(smiley, lexicon))
    return None


def _face(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    if source[at] not in _FIRST_OF_FACES or not (face := source.match(_FACES, at, 20)):
        return None
    return Markup(face.end(), lexicon.meanings.get(face.lastgroup or "", ()))


def _emoji(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    if not _PICTURE.match(source[at]):
        return None
    end = at + 1
    while end < at + _LONGEST_EMOJI and (source[end] == _JOINER or _MODIFIER.match(source[end])):
        end += 2 if source[end] == _JOINER and source[end + 1] > "\u2000" else 1
    return Markup(end, tags.of_sign(source.text[at:end], lexicon))
