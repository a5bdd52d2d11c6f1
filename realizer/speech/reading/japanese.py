"""Japanese as the kana that espeak-ng can read. The readings of kanji come from Sudachi, of the `japanese` extra."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from realizer.speech.reading.japanese_numbers import counted, number_in_kana
from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import Match, Reading, before

_KANJI = "[々〆〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_NO_EXTRA = "kanji are left out, since reading them needs the japanese extra: pip install 'bml-realizer[japanese]'"
_STRETCH = re.compile(r"[^。！？]{1,2000}")
"""Sudachi takes only so much at once."""
_SPOKEN = {"私": "ワタシ", "日本": "ニホン", "明日": "アシタ", "日本人": "ニホンジン", "何人": "ナンニン"}
"""Where the dictionary has the formal reading first."""
_RELATIVES = {"母": "カア", "父": "トウ", "兄": "ニイ", "姉": "ネエ"}
"""Before a title, as in お母さん."""
_ATTACHED = ("助詞", "助動詞", "接尾辞", "補助記号")
"""Particles, auxiliaries, suffixes and punctuation are said in one go with the word before them."""
_SMALL = "ぁぃぅぇぉゃゅょゕゖゎァィゥェォャュョヵヶヮヷヸヹヺ"
_FULL_SIZE = dict(zip(_SMALL, "あいうえおやゆよかけわアイウエオヤユヨカケワバビベボ", strict=True))
_SYLLABLE = (
    "[きぎしじちぢにひびぴみり][ゃゅょ]|[キギシジチヂニヒビピミリ][ャュョ]|[ふゔつ][ぁぃぇぉ]|[フヴツ][ァィェォ]"
    "|[てで][ぃゅ]|[テデ][ィュ]|[とど]ぅ|[トド]ゥ|う[ぃぇぉ]|ウ[ィェォ]|[しじち]ぇ|[シジチ]ェ"
)
"""Those with a small kana that espeak-ng knows."""
_VOWELS = dict(zip("AIUEO", "アイウエオ", strict=True))


def read_japanese(reading: Reading) -> None:
    """Kanji that cannot be read are left out, with a note. espeak-ng would say "Chinese letter" for each."""
    has_extra = all(map(find_spec, ("sudachipy", "sudachidict_small")))
    if has_extra:
        stretches = _STRETCH.finditer(reading.text)
        reading.change([change for each in stretches for change in _in_kana(each[0], each.start(), reading.language)])
    if unread := "".join(dict.fromkeys(re.findall(_KANJI, reading.text))):
        reading.notes.append(f"the kanji '{unread[:40]}' have no known reading" if has_extra else _NO_EXTRA)
        reading.replace(f"{_KANJI}+", " ")
    # It would say "Japanese letter" for these.
    reading.replace("[ゝゞヽヾ]", lambda match, _: before(match)[-1:].strip("ゝゞヽヾ"))
    reading.replace("[・゠゛゜\u3099\u309a〃〄〒-〠〰ゟヿ]", " ")
    reading.replace(f"{_SYLLABLE}|(?P<small>[{_SMALL}])", _full_size)
    reading.replace("ー+", _long_vowel)


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="small")


def _in_kana(text: str, offset: int, language: Language) -> Iterator[tuple[int, int, str]]:
    words = list(_dictionary().tokenizer().tokenize(text))
    said = [_word_in_kana(word, text[word.end() : word.end() + 1], language) for word in words]
    attached = [word.part_of_speech()[0] in _ATTACHED for word in words]
    for index, word in enumerate(words[:-1]):
        attached[index + 1] |= word.part_of_speech()[0] == "接頭辞"
        if word.part_of_speech()[1] == "数詞":
            counter = words[index + 1].surface()
            is_date = index > 0 and words[index - 1].surface() == "月"
            said[index : index + 2] = counted(word.normalized_form(), said[index], counter, said[index + 1], is_date)
            attached[index + 1] |= bool(re.match(_KANJI, counter))
    for word, kana, is_attached in zip(words, said, attached, strict=True):
        if word.begin() < word.end():
            yield offset + word.begin(), offset + word.end(), kana if is_attached else f" {kana}"


def _word_in_kana(word: Any, following: str, language: Language) -> str:
    written, (kind, subkind, *_) = word.surface(), word.part_of_speech()
    if subkind == "数詞" and (
        number := number_in_kana(written if written.isascii() else word.normalized_form(), language)
    ):
        return number
    if kind == "助詞" and written in ("は", "へ"):
        return "ワ" if written == "は" else "エ"
    if written in _RELATIVES and following in ("さ", "様", "ち"):
        return _RELATIVES[written]
    if written == "何" and following in ("を", "が", "も", "か", "に"):
        return "ナニ"
    kana = _SPOKEN.get(written) or (word.reading_form() if re.search(_KANJI, written) else "") or written
    # Greetings and conjunctions that end in the particle.
    if kind in ("感動詞", "接続詞", "副詞") and written.endswith("は") and not written.endswith("はは"):
        return f"{kana[:-1]}ワ"
    return str(kana)


def _full_size(match: Match, _: Language) -> str | None:
    return _FULL_SIZE.get(match["small"])


def _long_vowel(match: Match, _: Language) -> str:
    """The name of a kana ends in its vowel."""
    name = unicodedata.name(before(match)[-1:] or " ", "")
    return _VOWELS.get(name[-1:], "") if name.startswith(("HIRAGANA", "KATAKANA")) else ""
