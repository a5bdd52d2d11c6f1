"""Cutting a speech into the pieces that are made one after the other: at sentences, breaks and changes of voice."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

from realizer.bml.delivery import PLAIN, SENTENCE_PAUSE, Span, Style
from realizer.bml.model import Behavior
from realizer.speech.messages import AlignFile, Speak
from realizer.speech.sentences import CLOSE_STOP, CLOSERS, COMMA, OPENERS, SPACED_STOP, THAI_SPACE, ends_sentence
from realizer.speech.text import has_words
from realizer.speech.voice import ESPEAK, PIPER, VoiceSpec

_CLAUSE_PAUSE = 0.15
"""Seconds."""
_QUICK_PIECE = (400, 2_000)
"""The fewest and most characters of one for espeak-ng, which is so quick that less is not worth cutting."""
_PIECE = (0, 400)
_MOST_SENTENCES = 200
"""Each piece retimes its block, so a great many short sentences are taken together."""
_FOLLOWING = 200
"""Characters in which a word must come for the speech to count as going on."""
_CLOSERS, _OPENERS = regex.escape(CLOSERS), regex.escape(OPENERS)
_SENTENCE_END = regex.compile(
    rf"(?P<sign>{SPACED_STOP})[{_CLOSERS}]*(?=\s+[{_OPENERS}]*(?P<following>\w))"
    rf"|{CLOSE_STOP}+(?:(?![{_OPENERS}])[{_CLOSERS}]|[\"'](?!\w))*|(?={THAI_SPACE})"
)
_PART_ENDS = (regex.compile(rf"[.,;:!?](?=\s)|{COMMA}"), regex.compile(r"\S(?=\s)"))
_LONGEST_WORD = 40
_NO_ABBREVIATION = regex.compile(r"[\p{L}\p{M}'’-]{5,}|[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}'’-]+|\p{Hangul}")

_HAN, _KANA = "\u3400-\u9fff", "\u3040-\u30ff"
_SCRIPTS = {
    f"[{_HAN}{_KANA}]+": "cmn zh yue hak ja ko",
    "[\u0400-\u052f]+": "ru uk be bg mk sr kk ky tt ba cv mn nog",
    # One letter alone is a symbol, which every voice can name.
    "[\u0370-\u03ff\u1f00-\u1fff]{2,}": "el grc",
    "[\u0600-\u06ff]+": "ar fa ur sd ug",
    "[\u0590-\u05ff]+": "he",
    "[\u0900-\u097f]+": "hi mr ne kok",
    "[\u0e00-\u0e7f]+": "th",
    "[\uac00-\ud7af]+": "ko",
}
"""Each with the languages that are written in it, the likeliest first."""
_RUNS = re.compile("|".join(rf"({word}+(?:[\W\d]*{word}+)*+)" for word in _SCRIPTS))
_LANGUAGES = [languages.split() for languages in _SCRIPTS.values()]


class Piece(NamedTuple):
    """A stretch of a speech's text, and the silence after it [s]."""

    offset: int
    request: Speak | AlignFile | None
    """None if it has no words."""
    pause: float = 0.0


def cut(speech: Behavior, voice_of: Callable[[Style], VoiceSpec]) -> list[Piece]:
    """Pieces that cover all of the text, in order."""
    text, spans = speech.text, [Span(0, PLAIN), *speech.spans]
    if not text.isascii():
        spans = list(_with_languages(text, spans, voice_of))
    if len(spans) == 1 and not speech.breaks and has_words(text) and _needs_no_cut(text, voice := voice_of(PLAIN)):
        return [Piece(0, Speak(text, voice))]
    ends = [*(span.offset for span in spans[1:]), len(text)]
    spoken = [span for span, end in zip(spans, ends, strict=True) if any(map(str.isalnum, text[span.offset : end]))]
    # Punctuation after a change of voice belongs to the words before it.
    voices = [
        (len(text) - len(text[at:].lstrip(".,:;!?)，。、！？；：」』")), voice_of(style))
        for at, style in spoken or spans[:1]
    ]
    breaks = dict(speech.breaks)
    changes = [offset for (_, before), (offset, voice) in pairwise(voices) if voice != before]
    pieces: list[Piece] = []
    for first, last in pairwise([0, *sorted({*breaks, *changes}), len(text)]):
        if not has_words(text[first:last]):
            pieces.append(Piece(first, None, breaks.get(last, 0.0) if first < last else 0.0))
            continue
        voice = next((voice for offset, voice in reversed(voices) if offset < last), voices[0][1])
        shortest, longest = _piece_lengths(text, voice)
        sentences = pairwise([first, *_sentence_starts(text, first, last, shortest), last])
        starts = [start for sentence in sentences for start in _part_starts(text, *sentence, longest)]
        starts = [start for start in starts if start == first or not _is_inside_phonemes(spans, start)]
        for start, end in pairwise([*starts, last]):
            follows = has_words(text[end : end + _FOLLOWING])
            words = text[start:end]
            pause = _pause_after(words, text[end : end + _FOLLOWING].lstrip()) if follows else 0.0
            goes_on = follows and not pause and words.rstrip()[-1:].isalnum()
            request = Speak(words, voice, _spans_within(spans, start, end), goes_on)
            pieces.append(Piece(start, request if has_words(words) else None, breaks.get(end, pause)))
    return pieces


def _piece_lengths(text: str, voice: VoiceSpec) -> tuple[int, int]:
    """The fewest and the most characters."""
    shortest, longest = _QUICK_PIECE if voice.kind == ESPEAK else _PIECE
    return max(shortest, len(text) // _MOST_SENTENCES), longest


def _needs_no_cut(text: str, voice: VoiceSpec) -> bool:
    shortest, longest = _piece_lengths(text, voice)
    return len(text) < shortest or (len(text) <= longest and not any(_sentence_starts(text, 0, len(text), shortest)))


def _sentence_starts(text: str, first: int, last: int, shortest: int) -> Iterator[int]:
    """Where in doubt there is no cut: that costs only a little time, and a wrong one would be heard."""
    start = first
    for end in _SENTENCE_END.finditer(text, first, last):
        before, following = text[max(end.start() - _LONGEST_WORD, 0) : end.start() + 1], end["following"] or ""
        word = before.split()[-1].lstrip(OPENERS)[:-1] if end["sign"] else ""
        ends = end["sign"] != "." or (_NO_ABBREVIATION.fullmatch(word) and ends_sentence(before, following))
        if not ends or _is_lower_case(following) or end.end() - start < shortest:
            continue
        if has_words(text[start : end.end()]) and any(map(str.isalnum, text[end.end() : last])):
            yield (start := end.end())


def _is_lower_case(letter: str) -> bool:
    """Georgian begins no sentence with a capital, though it has them."""
    return letter.title() != letter


def _part_starts(text: str, first: int, last: int, longest: int) -> Iterator[int]:
    """A sentence that is too long for a voice is cut after a comma or the like, or failing that between words."""
    yield first
    while last - first > longest:
        half = first + longest // 2
        places = ([cut.end() for cut in sign.finditer(text, half, first + longest)] for sign in _PART_ENDS)
        first = next((found[-1] for found in places if found), first + longest)
        yield first


def _is_inside_phonemes(spans: list[Span], offset: int) -> bool:
    """A cut there would have them said twice."""
    span = spans[bisect_right(spans, offset, key=attrgetter("offset")) - 1]
    return bool(span.style.phonemes) and span.offset < offset


def _pause_after(text: str, following: str) -> float:
    text = text.rstrip().rstrip(CLOSERS)
    if text.endswith(".") or ends_sentence(text, following):
        return SENTENCE_PAUSE
    return 0.0 if text[-1:].isalnum() else _CLAUSE_PAUSE


def _spans_within(spans: list[Span], first: int, last: int) -> tuple[Span, ...]:
    """Counted from `first`, and only if any is not plain."""
    holding = bisect_right(spans, first, key=attrgetter("offset")) - 1
    inside = spans[holding : bisect_left(spans, last, key=attrgetter("offset"))]
    styles = {max(offset - first, 0): replace(style, voice="", language="") for offset, style in inside}
    return tuple(map(Span, styles, styles.values())) if set(styles.values()) != {PLAIN} else ()


def _with_languages(text: str, spans: Sequence[Span], voice_of: Callable[[Style], VoiceSpec]) -> Iterator[Span]:
    """`spans`, and more that give a language to words in a script that their voice would only spell out.

    A voice of the user's or the system's gets any script.
    """
    for (first, style), (last, _) in pairwise([*spans, Span(len(text), PLAIN)]):
        yield Span(first, style)
        if style.phonemes:
            continue
        for run in _RUNS.finditer(text, first, last):
            voice, languages = voice_of(style), _LANGUAGES[(run.lastindex or 1) - 1]
            if voice.kind in (ESPEAK, PIPER) and re.split("[-_]", voice.language.lower())[0] not in languages:
                language = "ja" if re.search(f"[{_KANA}]", run[0]) else languages[0]
                yield Span(run.start(), replace(style, language=language))
                yield Span(run.end(), style)
