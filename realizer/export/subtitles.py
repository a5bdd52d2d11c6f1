"""WebVTT: a cue for each sentence, or for as much of it as can be read at once, with the time of every word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise

import regex

from realizer.bml.feedback import Feedback, SyncPointProgress, WordProgress
from realizer.speech.sentences import COMMA, ends_sentence
from realizer.speech.text import plain

_LINE = 42
"""Characters; a cue has about two lines."""
_LONGEST_WORD = 2.0
"""Feedback tells when a word begins. If nothing follows for this long [s], there is a pause."""
_CLAUSE_END = regex.compile(f"(?:[,;:]|{COMMA})$")


def write_vtt(feedback: Iterable[Feedback], span: tuple[float, float], *, voices: bool) -> bytes:
    """The words within `span` [s], timed from its beginning. With `voices`, a cue names who speaks."""
    began, ended = span
    cues = []
    for words, end in _speeches(feedback, ended):
        groups = list(_grouped([word for word in words if word.global_time >= began - 1e-3]))
        for group, following in zip(groups, [*(group[0].global_time for group in groups[1:]), end], strict=False):
            times = [*(word.global_time for word in group), min(following, group[-1].global_time + _LONGEST_WORD)]
            stamps = _rising(round(1000 * (time - began)) for time in times)
            voice = f"<v {_escaped(group[0].character_id)}>" if voices else ""
            cues.append((stamps[0], f"{_stamp(stamps[0])} --> {_stamp(stamps[-1])}\n{voice}{_text(group, stamps)}\n"))
    return "\n".join(["WEBVTT\n", *(text for _, text in sorted(cues))]).encode()


def _speeches(feedback: Iterable[Feedback], ended: float) -> Iterator[tuple[list[WordProgress], float]]:
    running: dict[str, list[WordProgress]] = {}
    for message in feedback:
        if isinstance(message, WordProgress):
            running.setdefault(message.id, []).append(replace(message, word=message.written or message.word))
        elif isinstance(message, SyncPointProgress) and (speech := message.id.removesuffix(":end")) in running:
            yield running.pop(speech), message.global_time
    yield from ((words, ended) for words in running.values())


def _grouped(words: Sequence[WordProgress]) -> Iterator[list[WordProgress]]:
    group: list[WordProgress] = []
    for word in words:
        length = sum(len(earlier.word) + 1 for earlier in group)
        if group and (
            ends_sentence(" ".join(earlier.word for earlier in group), word.word)
            or (length > _LINE and _CLAUSE_END.search(group[-1].word))
            or length + len(word.word) > 2 * _LINE
            or word.global_time - group[-1].global_time > _LONGEST_WORD
        ):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _text(words: Sequence[WordProgress], stamps: Sequence[int]) -> str:
    text = _escaped(words[0].word)
    for (before, word), stamp in zip(pairwise(words), stamps[1:], strict=False):
        space = "" if word.offset == before.offset + len(before.word) and not before.written else " "
        text += f"{space}<{_stamp(stamp)}>{_escaped(word.word)}"
    return text


def _escaped(text: str) -> str:
    return escape(plain(text), quote=False)


def _rising(milliseconds: Iterable[int]) -> list[int]:
    """WebVTT wants each time later than the one before."""
    stamps = [-1]
    for time in milliseconds:
        stamps.append(max(time, stamps[-1] + 1))
    return stamps[1:]


def _stamp(milliseconds: int) -> str:
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds % 1000:03}"
