"""`<bmlt:facekeyframe>`: frames of the face, stretched from its start to its end."""

from collections.abc import Sequence

from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.lexicon.face_units import face_frames
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.player.face_frames import FaceFrames
from realizer.timing.phases import Phase, Phrase, Role


class FaceFramesPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        library = context.lexicon.library
        if behavior.inline is None and not behavior.string("name"):
            raise RealizerError(f"<{behavior.kind}> needs a name, or a <FaceInterpolator> inside it")
        root = behavior.inline or library.face_frames(behavior.string("name"))
        times, faces = face_frames(root, behavior.string("type"), library.face_poses)
        lasts = float(times[-1] - times[0]) or 1.0
        self._act = FaceFrames((times - times[0]) / lasts, faces, 1 / lasts)
        self.phrase = Phrase(SPAN_POINTS, (Phase.lasting(Role.STROKE, lasts),))
        self.dials = Dials({"intensity": 1.0}, most=1)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [self._act]
