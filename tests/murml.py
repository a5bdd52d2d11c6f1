"""Writing MURML in few words, and measuring hands against it."""

import numpy as np
from scipy.spatial.transform import Rotation
from stage import Stage, block

NAMESPACE = 'xmlns="http://www.techfak.uni-bielefeld.de/ags/soa/murml"'
SLOTS = {"at": "HandLocation", "palm": "PalmOrientation", "fingers": "ExtFingerOrientation", "shape": "HandShape"}
SLOTS |= {"gaze": "GazeDirection"}
LEFT, UP, AHEAD = np.eye(3)


def _scope(arm):
    return f' scope="{arm}_arm"' if arm else ""


def static(arm="", **slots):
    return parallel(*(f'<static slot="{SLOTS[name]}" value="{value}"{_scope(arm)}/>' for name, value in slots.items()))


def segment(type="linear", **values):
    inside = "".join(f'<value type="{role}" name="{name}"/>' for role, name in values.items())
    return f'<dynamicElement type="{type}">{inside}</dynamicElement>'


def dynamic(slot, *segments, arm=""):
    return f'<dynamic slot="{SLOTS[slot]}"{_scope(arm)}>{"".join(segments)}</dynamic>'


def parallel(*parts):
    return f"<parallel>{''.join(parts)}</parallel>"


def sequence(*parts):
    return f"<sequence>{''.join(parts)}</sequence>"


def symmetrical(part, symmetry="SymMS", dominant="right"):
    return f'<symmetrical dominant="{dominant}_arm" symmetry="{symmetry}">{part}</symmetrical>'


def keyframes(*phases, attributes=""):
    """Each phase has its postures by their times."""
    frames = ("".join(f'<frame ftime="{t}"><posture>{p}</posture></frame>' for t, p in each.items()) for each in phases)
    return f"<dynamic><keyframing {attributes}><phase>{'</phase><phase>'.join(frames)}</phase></keyframing></dynamic>"


def description(part):
    return f"<murml-description {NAMESPACE}>{part}</murml-description>"


def gesture(part, attributes='id="g"', element="murmlgesture"):
    return f"<{element} {NAMESPACE} {attributes}>{description(part)}</{element}>"


def played(part, attributes='id="g"', element="murmlgesture", **options):
    """A stage on which it has played with no warning and no jump."""
    stage = Stage(**options).play(block(gesture(part, attributes, element)))
    stage.assert_clean()
    stage.assert_smooth()
    return stage


def at(stage, point, later=0.0):
    return stage.frame_at(stage.at(f"bml1:g:{point}") + later)


def in_stroke(stage):
    return stage.frames_between(stage.at("bml1:g:strokeStart"), stage.at("bml1:g:strokeEnd"))


def scales(skeleton):
    """From MURML's metres to this body's, as the manual has it."""
    arm = (skeleton.length("r_elbow") + skeleton.length("r_wrist")) / 0.52
    return np.array([arm, (skeleton.centre("l_eyeball_joint") - skeleton.centre("vl5"))[1] / 0.59, arm])


def place(height, degrees, distance):
    return np.array([distance * np.tan(np.radians(degrees)), height, distance])


def wrist(frame, side="r"):
    """From `vl5` [m]."""
    return frame.position(f"{side}_wrist") - frame.position("vl5")


def off(frame, point, side="r"):
    """How far a wrist is from a point in MURML's metres [m]."""
    return np.linalg.norm(wrist(frame, side) - scales(frame.skeleton) * point)


def palm_and_fingers(frame, side="r"):
    return Rotation.from_quat(frame.orientation(f"{side}_wrist")).apply([LEFT if side == "r" else -LEFT, -UP])


LOW, HIGH = "LocStomach LocPeripheryRight LocFar", "LocNeck LocPeripheryRight LocFar"
AT_LOW, AT_HIGH = place(0.08, -35, 0.3), place(0.44, -35, 0.3)
LEFT_HIGH = "LocShoulder LocPeripheryLeft LocNorm"
RISE = dynamic("at", segment(start=LOW, end=HIGH))
DIGITS = ("thumb", "index", "middle", "ring", "pinky")


def lasts(stage, first="strokeStart", last="strokeEnd"):
    return stage.at(f"bml1:g:{last}") - stage.at(f"bml1:g:{first}")


def upper_arm(frame, side):
    return frame.position(f"{side}_elbow") - frame.position(f"{side}_shoulder")


def stretched(frame):
    """The digits whose last joints are far from the little finger's side of the palm."""
    middle = (frame.position("r_wrist") + frame.position("r_ring1")) / 2
    far = {digit: np.linalg.norm(frame.position(f"r_{digit}3") - middle) for digit in DIGITS}
    return {digit for digit, distance in far.items() if distance > (0.095 if digit == "thumb" else 0.075)}
