"""Japanese numbers in kana, and how they change before a counter. Sudachi reads digits one by one."""

import re

from realizer.speech.reading.language import Language

_DIGITS = "ゼロ イチ ニ サン ヨン ゴ ロク ナナ ハチ キュウ".split()  # noqa: SIM905
_NUMERALS = dict(zip("〇一二三四五六七八九", _DIGITS, strict=True)) | {
    **{"十": "ジュウ", "百": "ヒャク", "千": "セン", "万": "マン ", "億": "オク ", "兆": "チョウ "},
    **{"三百": "サンビャク", "六百": "ロッピャク", "八百": "ハッピャク", "三千": "サンゼン", "八千": "ハッセン"},
    "一兆": "イッチョウ ",
}
_DAYS = {
    2: "フツ",
    3: "ミッ",
    4: "ヨッ",
    5: "イツ",
    6: "ムイ",
    7: "ナノ",
    8: "ヨウ",
    9: "ココノ",
    10: "トオ",
    20: "ハツ",
}
_DAYS |= {14: "ジュウヨッ", 24: "ニジュウヨッ"}
_THINGS = {1: "ヒト", 2: "フタ", 3: "ミッ", 4: "ヨッ", 5: "イツ", 6: "ムッ", 7: "ナナ", 8: "ヤッ", 9: "ココノ"}
_OTHER_ENDINGS = {
    **dict.fromkeys(("時", "時間"), (("ヨン", "ヨ"), ("ナナ", "シチ"), ("キュウ", "ク"))),
    **dict.fromkeys(("年", "年間", "円", "人"), (("ヨン", "ヨ"),)),
    "月": (("ヨン", "シ"), ("ナナ", "シチ"), ("キュウ", "ク")),
}
_COUNTERS = {"月": "ガツ", "人": "ニン", "日": "ニチ", "年": "ネン", "時": "ジ"}
_WITH_H = {
    **{"本": ("ホン", "ポン", "ボン"), "杯": ("ハイ", "パイ", "バイ"), "匹": ("ヒキ", "ピキ", "ビキ")},
    **{"分": ("フン", "プン", "プン"), "分間": ("フンカン", "プンカン", "プンカン"), "泊": ("ハク", "パク", "パク")},
}
"""Each as it is said plainly, after a doubled consonant, and after three."""


def number_in_kana(digits: str, language: Language) -> str:
    """Empty unless `digits` is a number."""
    if not (number := re.fullmatch(r"([0-9]+)(?:\.([0-9]+))?", digits.replace(",", ""))):
        return ""
    whole, decimals = number.groups(default="")
    if len(whole) > 15 or whole[0] == "0":
        kana = " ".join(_DIGITS[int(digit)] for digit in whole)
    else:
        kanji = language.spelled(int(whole), "cardinal")
        kana = re.sub("[三六八]百|[三八]千|一兆|.", lambda numeral: _NUMERALS.get(numeral[0], ""), kanji).strip()
    return kana + (" テン " + " ".join(_DIGITS[int(digit)] for digit in decimals) if decimals else "")


def counted(digits: str, number: str, written: str, counter: str, is_date: bool) -> tuple[str, str]:
    """The kana of a `number` and of the `counter` after it, which is `written` so, when they are said together."""
    value = int(digits) if digits.isdecimal() and len(digits) < 3 else 0
    if written in ("日", "日間") and value in _DAYS:
        return _DAYS[value], "カ" if written == "日" else "カカン"
    if (written, value, is_date) == ("日", 1, True):
        return "ツイ", "タチ"
    if (written == "つ" and value in _THINGS) or (written == "人" and value in (1, 2)):
        return _THINGS[value], "ツ" if written == "つ" else "リ"
    for usual, other in _OTHER_ENDINGS.get(written, ()):
        number = re.sub(f"{usual}$", other, number)
    doubled = re.sub("(?<=[イハ])チ$|(?<=ジュ)ウ$|(?<=[ロャ])ク$", "ッ", number)
    if written in _WITH_H:
        after_n = number.endswith("ン") and (written[0] in "分泊" or not number.endswith("ヨン"))
        return doubled, _WITH_H[written][1 if doubled != number else 2 if after_n else 0]
    if written[:1] in "個回階ヶかカ件曲" or (written[:1] in "歳才冊週点通頭" and not number.endswith("ク")):
        return (doubled if written not in ("か", "から", "かける") else number), counter
    return number, _COUNTERS.get(written, counter)
