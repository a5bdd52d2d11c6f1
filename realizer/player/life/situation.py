"""What idle life has to know of a plan: when there is speech, and what BML has taken."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from math import inf

from realizer.body.face import SHAPES
from realizer.body.skeleton import Rest
from realizer.player.background import PaceLayer
from realizer.player.cue import Cue
from realizer.player.dials import Dials
from realizer.player.layers import ClipLayer, FaceLayer, GazeLayer, Layer, Level
from realizer.player.standing import only_stands
from realizer.player.states import Look
from realizer.player.voice import Speech

_PAUSE = 0.15
"""A silence that is long enough to breathe in [s]."""
_SAME_TURN = 0.7
"""One who will speak within this time has the turn [s]."""
_LIDS = [index for index, shape in enumerate(SHAPES) if shape.startswith(("eyeBlink", "eyeWide"))]
_LONGEST_STARE = 4.0


@dataclass(frozen=True)
class Spoken:
    """A stretch of speech on the world's clock [s]."""

    speech: Speech
    start: float
    end: float

    @property
    def zero(self) -> float:
        """When its utterance's first sample would sound."""
        return self.start - self.speech.first

    @cached_property
    def phrases(self) -> list[tuple[float, float]]:
        """From when to when the voice goes on with no pause."""
        zero = self.zero
        gaps = [(zero + a.end, zero + b.start) for a, b in pairwise(self.speech.utterance.words)]
        pauses = (gap for gap in gaps if gap[1] - gap[0] >= _PAUSE and self.start < gap[0] and gap[1] < self.end)
        edges = [self.start, *chain.from_iterable(pauses), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


@dataclass(slots=True)
class Situation:
    """It holds until the plan next changes."""

    spoken: dict[Cue, Spoken] = field(default_factory=dict)
    """What is being said or has its time, in order."""
    shifts: list[tuple[float, float]] = field(default_factory=list)
    """When a gaze of BML's moves the eyes [s], and how far [rad]."""
    gazes: bool = False
    has_head: bool = False
    has_legs: bool = False
    has_lids_until: float = -inf
    paces: dict[str, Dials] = field(default_factory=dict)
    """What emitters ask of habits."""

    def speaks(self, now: float) -> bool:
        """Whether the character has the turn."""
        return any(each.start - _SAME_TURN <= now < each.end for each in self.spoken.values())

    def after(self, playing: Mapping[Cue, Sequence[Layer]], waiting: Iterable[Cue], rest: Rest) -> "Situation":
        """The one that these cues make."""
        new = Situation()
        for cue in chain(playing, waiting):
            if isinstance(cue.act, Speech) and cue.act.utterance.duration:
                new.spoken[cue] = self.spoken.get(cue) or Spoken(cue.act, cue.times["start"], cue.times["end"])
        for cue, layers in playing.items():
            if isinstance(cue.act, Look):
                new.shifts += [(cue.times[point], cue.act.angle) for point in ("start", "relax") if point in cue.times]
            for layer in layers:
                new._note(layer, rest)
        new.shifts.sort()
        return new

    def _note(self, layer: Layer, rest: Rest) -> None:
        if isinstance(layer, GazeLayer):
            self.gazes = True
            self.has_head |= not layer.leads_eyes
        elif isinstance(layer, PaceLayer):
            self.paces[layer.habit] = layer.dials
        elif isinstance(layer, ClipLayer):
            self.has_head |= layer.level > Level.HELD and "skullbase" in layer.clip.names
            self.has_legs |= layer.clip.moves_legs and not only_stands(layer.clip, rest)
        elif isinstance(layer, FaceLayer) and layer.level is Level.HELD and layer.shapes[_LIDS].max() > 0.8:
            until = min(layer.weight.fallen, layer.weight.rise + _LONGEST_STARE)
            self.has_lids_until = max(self.has_lids_until, until)
