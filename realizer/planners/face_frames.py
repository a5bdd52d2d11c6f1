"""`<bmlt:facekeyframe>`: frames of the face, stretched from its start to its end."""

from collections.abc import Sequence
from itertools import pairwise

from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.body.quaternion import Array
from realizer.lexicon.face_units import face_frames
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.player.face_frames import FaceFrames
from realizer.timing.phases import Phase, Phrase, Role

_NEARLY = 0.9


class FaceFramesPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        library = context.lexicon.library
        if behavior.inline is None and not behavior.string("name"):
            raise RealizerError(f"<{behavior.kind}> needs a name, or a <FaceInterpolator> inside it")
        root = behavior.inline or library.face_frames(behavior.string("name"))
        times, faces = face_frames(root, behavior.string("type"), library.face_poses)
        self._act, self.phrase = frames_act(times, faces, SPAN_POINTS)
        self.dials = Dials({"intensity": 1.0}, most=1)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [self._act]


def frames_act(times: Array, faces: Array, points: tuple[str, ...]) -> tuple[FaceFrames, Phrase]:
    """With the four `points` of a face, `attackPeak` and `relax` are where it is first and last near its fullest."""
    lasts = float(times[-1] - times[0]) or 1.0
    phases, fullness = (times - times[0]) / lasts, faces.sum(axis=1)
    full = phases[fullness >= _NEARLY * fullness.max()]
    keys = [0.0, *([] if points == SPAN_POINTS else [float(full[0]), float(full[-1])]), 1.0]
    phrase = Phrase(points, tuple(Phase.lasting(Role.STROKE, (b - a) * lasts) for a, b in pairwise(keys)))
    return FaceFrames(phases, faces, 1 / lasts, dict(zip(points, keys, strict=True))), phrase
