"""What idle motion has to know of the layers: when there is speech, and which parts of the body BML has taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from math import inf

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

    def after(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> "Activity":
        """The one that these layers make at `now`."""
        new = Activity()
        for layer in chain(playing, waiting):
            if isinstance(layer, LipLayer) and layer.speech.duration:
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
            self.gazes = True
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
