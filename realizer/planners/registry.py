"""Which planner takes which behavior."""

from collections.abc import Hashable
from functools import lru_cache

from realizer.bml.model import Behavior
from realizer.bml.problems import WarningType
from realizer.body.skeleton import Rest
from realizer.lexicon.lexicon import Lexicon
from realizer.planners.background import EmitterPlanner, NoisePlanner
from realizer.planners.context import Context, PlanningError
from realizer.planners.control import ActivatePlanner, InterruptPlanner
from realizer.planners.controller import BoundControllerPlanner, ControllerPlanner, controller_entry
from realizer.planners.event import EventPlanner
from realizer.planners.face import FacePlanner
from realizer.planners.face_frames import FaceFramesPlanner
from realizer.planners.gaze import GazePlanner
from realizer.planners.gesture import GesturePlanner
from realizer.planners.locomotion import LocomotionPlanner
from realizer.planners.parameter import ParameterPlanner
from realizer.planners.planner import Planner
from realizer.planners.playback import HeadPlanner, ProcAnimationPlanner
from realizer.planners.pointing import PointingPlanner
from realizer.planners.posture import PosturePlanner, expected_posture, will_lie
from realizer.planners.speech import AudioFilePlanner, SpeechPlanner
from realizer.planners.text import TextPlanner
from realizer.planners.transition import TransitionPlanner
from realizer.planners.wait import WaitPlanner

PLANNERS: dict[str, type[Planner]] = {
    "speech": SpeechPlanner,
    "bmlt:audiofile": AudioFilePlanner,
    **dict.fromkeys(("gesture", "bmlt:procanimationgesture"), GesturePlanner),
    "pointing": PointingPlanner,
    "head": HeadPlanner,
    **dict.fromkeys(("bmlt:procanimation", "bmlt:keyframe"), ProcAnimationPlanner),
    **dict.fromkeys(("gaze", "gazeShift", "headDirectionShift"), GazePlanner),
    **dict.fromkeys(("faceLexeme", "ext:faceFacs", "face", "faceShift", "bmlt:facemorph"), FacePlanner),
    "bmlt:facekeyframe": FaceFramesPlanner,
    "bmlt:text": TextPlanner,
    **dict.fromkeys(("posture", "postureShift"), PosturePlanner),
    "bmlt:controller": ControllerPlanner,
    "bmlt:transition": TransitionPlanner,
    "locomotion": LocomotionPlanner,
    "wait": WaitPlanner,
    "bmla:interrupt": InterruptPlanner,
    "bmla:activate": ActivatePlanner,
    **dict.fromkeys(("bmla:parametervaluechange", "bmlt:setparameter"), ParameterPlanner),
    "bmlt:noise": NoisePlanner,
    **dict.fromkeys(("bmlt:blinkemitter", "bmlt:breathingemitter"), EmitterPlanner),
    "realizer:event": EventPlanner,
}
_SHARED = ("gesture", "head", "faceLexeme")
"""Only the lexicon and the posture have a say in how these are prepared, so two that are alike share the work."""


def plan(behavior: Behavior, context: Context) -> Planner:
    """The planner for `behavior`, with its work done."""
    planner = _prepared(behavior, context)
    if any(clip.moves_legs for clip in planner.clips) and will_lie(context):
        planner.notes = [*planner.notes, "it moves the legs, so it has no effect but on the arms of one who lies"]
    return planner


def _prepared(behavior: Behavior, context: Context) -> Planner:
    if behavior.kind not in PLANNERS:
        message = f"<{behavior.kind}> is not supported; these are: {', '.join(PLANNERS)}"
        raise PlanningError(WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, message)
    if behavior.kind not in _SHARED:
        return PLANNERS[behavior.kind](behavior, context)
    posture = expected_posture(context).pose.rotations.tobytes()
    asked = behavior.kind, tuple(behavior.attributes.items()), tuple(behavior.parameters.items()), posture
    models = _models(context.lexicon, context.rest, asked)
    if not models:
        if behavior.kind != "faceLexeme" and controller_entry(behavior, context):
            return BoundControllerPlanner(behavior, context)
        models.append(PLANNERS[behavior.kind](behavior, context))
    return models[0].again(behavior, context)


@lru_cache(maxsize=256)
def _models(lexicon: Lexicon, rest: Rest, asked: Hashable) -> list[Planner]:
    """Where the planner is kept that has prepared this. It is only ever copied."""
    return []
