"""The face's behaviors: lexemes, action units, morphs and frames. They add up, so they claim nothing."""

from itertools import pairwise

import numpy as np

from realizer.animation.layers import QUICKEST_FACE, FaceFramesLayer, FaceLayer, Level
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.state import state_level, state_unit
from realizer.bml.model import Behavior, Part
from realizer.bml.vocabulary import BEHAVIORS
from realizer.body.face import SHAPES
from realizer.body.quaternion import Array
from realizer.lexicon.bindings import FACE_FRAMES, Binding
from realizer.lexicon.faces import action_unit, face_frames, mirrored_faces, morphs
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.unit_spec import MotionUnitSpec, attributes_of
from realizer.motion.manner import RepeatedUnit
from realizer.motion.murml.unit import FaceFrames, Murml, face_of
from realizer.timing.phases import Role, phase
from realizer.timing.unit import TimedUnit

_NEARLY = 0.9
_MURML_PEAKS = np.array([0.1, 0.9])


def plan_face(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    lexicon = context.lexicon
    if behavior.kind == "face" and not behavior.parts:
        raise RealizerError("<face> needs a <lexeme> or an <ext:facs> inside it")
    intensity = behavior.number("intensity" if behavior.kind == "bmlt:facemorph" else "amount")
    if behavior.kind == "faceLexeme" and (entry := _binding(behavior, lexicon)).type == FACE_FRAMES:
        frames = lexicon.face_frames(entry, attributes_of(behavior))
        if frames.times[-1] > frames.times[0]:  # A single frame is a pose like any other.
            return _frames_unit(behavior, frames, intensity)
    if behavior.kind in ("face", "faceShift"):
        shapes = sum(
            (part.number("amount") * _weights(part, lexicon) for part in behavior.parts), np.zeros(len(SHAPES))
        )
    else:
        shapes = _weights(behavior, lexicon)
    overshoot = float(behavior.attributes.get("ext:overshoot", 0.0))
    is_exact = any("lexeme" not in part.attributes for part in behavior.parts or [behavior])
    level, covers = state_level(behavior), frozenset(["face"])
    layer = FaceLayer(level=level, covers=covers, shapes=shapes, overshoot=overshoot, is_exact=is_exact)
    parameters = {"intensity": intensity}
    return state_unit(
        behavior, [layer], there=0.3, hold=1.2, back=0.5, least=QUICKEST_FACE, parameters=parameters, parameter_limit=1
    )


def plan_face_frames(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    library = context.lexicon.library
    if behavior.inline is None and not behavior.string("name"):
        raise RealizerError(f"<{behavior.kind}> needs a name, or a <FaceInterpolator> inside it")
    if behavior.inline is None:
        return _frames_unit(behavior, library.face_frames(behavior.string("name"), behavior.string("type")), 1.0)
    frames = FaceFrames(*face_frames(behavior.inline, behavior.string("type"), library.face_poses))
    return _frames_unit(behavior, frames, 1.0)


def plan_murml_face(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    return _frames_unit(behavior, face_of(MotionUnitSpec.named(behavior, context.assets).unit), 1.0, _MURML_PEAKS)


def face_layers(spec: MotionUnitSpec, *, is_prepared: bool) -> list[FaceLayer]:
    """The frames of the face that a unit may have. If it `is_prepared`, those before its stroke play meanwhile."""
    unit = spec.written
    if not isinstance(unit, Murml) or not unit.morphs:
        return []
    times, faces, _ = unit.face
    if isinstance(repeated := spec.unit, RepeatedUnit):
        again, cycle = times >= min(unit.preparation + QUICKEST_FACE, times[-1]), repeated.cycle_seconds
        faces = np.concatenate([faces, *[faces[again]] * (repeated.count - 1)])
        times = np.concatenate([times, *(times[again] + n * cycle for n in range(1, repeated.count))])
    keys, lasts = spec.unit.keys, float(times[-1])
    if is_prepared:
        keys = {"start": 0.0, **dict.fromkeys(("ready", "strokeStart"), unit.preparation / lasts), "strokeEnd": 1.0}
    shapes = mirrored_faces(faces) if spec.switch("mirror") else faces
    return [FaceFramesLayer(level=Level.HELD, shapes=shapes, phases=times / lasts, keys=keys, pace=spec.speed / lasts)]


def _frames_unit(behavior: Behavior, frames: FaceFrames, intensity: float, peaks: Array | None = None) -> TimedUnit:
    """`attackPeak` and `relax` are at the shares `peaks` of its time, or where it is first and last nearly full."""
    times, faces, faults = frames
    points, lasts = BEHAVIORS[behavior.kind].points, float(times[-1] - times[0]) or 1.0
    shares, fullness = (times - times[0]) / lasts, faces.sum(axis=1)
    full = shares[fullness >= _NEARLY * fullness.max()] if peaks is None else peaks
    keys = [0.0, float(full[0]), float(full[-1]), 1.0] if "relax" in points else [0.0, 1.0]
    phases = tuple(phase(Role.STROKE, (b - a) * lasts) for a, b in pairwise(keys))
    by_point = dict(zip(points, keys, strict=True))
    layer = FaceFramesLayer(level=Level.HELD, shapes=faces, phases=shares, keys=by_point, pace=1 / lasts)
    parameters = {"intensity": intensity}
    return TimedMotionUnit(
        behavior, points, phases, parameters=parameters, parameter_limit=1, layers=[layer], holds=True, notes=faults
    )


def _weights(part: Part, lexicon: Lexicon) -> Array:
    try:
        if "au" in part.attributes:
            return action_unit(int(part.number("au")), part.string("side"), lexicon.library.face_poses)
        if "targetname" in part.attributes:
            return morphs(part.string("targetname"), lexicon.library.face_poses)
    except RealizerError as error:
        raise RealizerError(error.message, line=part.line) from None
    return lexicon.face(_binding(part, lexicon), attributes_of(part))


def _binding(part: Part, lexicon: Lexicon) -> Binding:
    return lexicon.bindings.require("faceLexeme", attributes_of(part), "lexeme", "face lexeme")


PLANNERS = {
    **dict.fromkeys(("faceLexeme", "ext:faceFacs", "face", "faceShift", "bmlt:facemorph"), plan_face),
    "bmlt:facekeyframe": plan_face_frames,
    "murml:murmlface": plan_murml_face,
}
