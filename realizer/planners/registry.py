"""Which planner takes which behavior."""

from realizer.bml.model import Behavior
from realizer.bml.problems import WarningType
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
from realizer.planners.posture import PosturePlanner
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


def plan(behavior: Behavior, context: Context) -> Planner:
    """The planner for `behavior`, with its work done."""
    if behavior.kind not in PLANNERS:
        message = f"<{behavior.kind}> is not supported; these are: {', '.join(PLANNERS)}"
        raise PlanningError(WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, message)
    if behavior.kind in ("gesture", "head") and controller_entry(behavior, context):
        return BoundControllerPlanner(behavior, context)
    return PLANNERS[behavior.kind](behavior, context)
