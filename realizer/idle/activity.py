"""What idle motion has to know of the layers: when there is speech, and which parts of the body BML has taken."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise, zip_longest
from math import inf
from operator import attrgetter
from typing import NamedTuple

from realizer.animation.layers import ClipLayer, FaceLayer, GazeLayer, Layer, Level, LipLayer
from realizer.animation.postures import only_stands
from realizer.body.face import SHAPES
from realizer.body.skeleton import Rest
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.unit import TimedUnit

_PAUSE = 0.15
"""A silence that is long enough to breathe in [s]."""
_SAME_TURN = 0.7
"""One who will speak within this time has the turn [s]."""
_LIDS = [index for index, shape in enumerate(SHAPES) if shape.startswith(("eyeBlink", "eyeWide"))]
_LONGEST_STARE = 4.0
_QUESTION_MARKS = frozenset("?？؟")
_STOP = re.compile(r"[.!?。！？؟]+(?=\W*$)")


class Sentence(NamedTuple):
    """On the world's clock [s]."""

    start: float
    end: float
    is_question: bool


@dataclass(eq=False)
class Spoken:
    """A stretch of speech on the world's clock [s]."""

    speech: TimedSpeech
    start: float
    end: float
    zero: float
    """When the first sample of its sound would be played."""

    @cached_property
    def phrases(self) -> list[tuple[float, float]]:
        """From when to when the voice goes on with no pause."""
        phrases, begins = [], self.start
        for word, following in pairwise(self.speech.words):
            ends, resumes = self.zero + word.end, self.zero + following.start
            if resumes - ends >= _PAUSE and self.start < ends and resumes < self.end:
                phrases.append((begins, ends))
                begins = resumes
        return [*phrases, (begins, self.end)]

    @cached_property
    def sentences(self) -> list[Sentence]:
        """As far as its text tells."""
        sentences, begins, text, words = [], self.start, self.speech.text, self.speech.words
        for word, following in zip_longest(words, words[1:]):
            ends, written = self.zero + word.end, text[word.offset : following.offset if following else None]
            if (stop := _STOP.search(written)) and begins < ends <= self.end + _PAUSE:
                sentences.append(Sentence(begins, ends, not _QUESTION_MARKS.isdisjoint(stop[0])))
                begins = self.zero + following.start if following else inf
        return [*sentences, Sentence(begins, self.end, False)] if begins < self.end else sentences


@dataclass(slots=True)
class Activity:
    """What the character has been asked to do. It holds until the layers next change."""

    spoken: dict[Layer, Spoken] = field(default_factory=dict)
    """What is being said or has its time, in order."""
    shifts: list[tuple[float, float]] = field(default_factory=list)
    """When a gaze of BML's moves the eyes [s], and how far [rad]."""
    has_turn: bool = False
    """Whether the character `speaks` at the moment of the change."""
    gazes: bool = False
    has_head: bool = False
    has_legs: bool = False
    has_lids_until: float = -inf
    emitters: dict[str, TimedUnit] = field(default_factory=dict)
    """By their element's name."""
    irrelevant: set[Layer] = field(default_factory=set, compare=False)
    """The layers that play and mean nothing to idle motion, as most do. They are not looked at again."""

    def speaks(self, now: float) -> bool:
        """Whether the character has the turn."""
        return any(each.start - _SAME_TURN <= now < each.end for each in self.spoken.values())

    def phrase_from(self, time: float) -> tuple[float, float]:
        """The start and the end of the first phrase that begins at this time or later; or infinity."""
        for spoken in self.spoken.values():
            if (index := bisect_left(spoken.phrases, (time,))) < len(spoken.phrases):
                return spoken.phrases[index]
        return inf, inf

    def sentences_from(self, time: float) -> Iterator[Sentence]:
        """Those that have not ended by then."""
        for spoken in self.spoken.values():
            yield from islice(spoken.sentences, bisect_left(spoken.sentences, time, key=attrgetter("end")), None)

    def after(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> "Activity":
        """The one that these layers make at `now`."""
        new = Activity()
        for layer in chain(playing, waiting):
            if isinstance(layer, LipLayer) and layer.speech.has_voice:
                start, end = layer.times["start"], layer.times["end"]
                new.spoken[layer] = self.spoken.get(layer) or Spoken(layer.speech, start, end, start - layer.first)
        for layer in playing:
            if layer in self.irrelevant or not new._note(layer, rest):
                new.irrelevant.add(layer)
        new.shifts.sort()
        new.has_turn = new.speaks(now)
        return new

    def _note(self, layer: Layer, rest: Rest) -> bool:
        """Take in what a layer that plays has of the body. Returns whether it is relevant."""
        if isinstance(layer, GazeLayer):
            self.gazes |= not layer.with_idle
            self.has_head |= not layer.leads_eyes
            self.shifts += [(layer.times[point], layer.angle) for point in ("start", "relax") if point in layer.times]
        elif isinstance(layer, ClipLayer):
            has_head = layer.level > Level.HELD and "skullbase" in layer.clip.names
            self.has_head |= has_head
            self.has_legs |= layer.clip.moves_legs and not only_stands(layer.clip, rest)
            return has_head or layer.clip.moves_legs
        elif isinstance(layer, FaceLayer) and layer.level is Level.HELD and layer.shapes.take(_LIDS, -1).max() > 0.8:
            until = min(layer.weight.fallen, layer.weight.rise + _LONGEST_STARE)
            self.has_lids_until = max(self.has_lids_until, until)
        elif layer.unit.behavior.kind.endswith("emitter"):
            self.emitters[layer.unit.behavior.kind] = layer.unit
        else:
            return False
        return True
