"""Finding the clips of a stance and its poses in the bindings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.body import quaternion as quat
from realizer.body.contact import Contact
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, LEGS, SIDES
from realizer.body.skeleton import Rest, Skeleton, neutral_poses, planted_root
from realizer.lexicon.bindings import Binding
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.unit_spec import MotionUnitSpec
from realizer.motion.clip import Clip
from realizer.motion.inspection import faults_of
from realizer.motion.manner import within_range
from realizer.motion.murml.unit import Murml
from realizer.motion.posture import STANDING, Parts, Posture, at_rest
from realizer.motion.posture_change import Pose, resting_on_floor
from realizer.timing.unit import Note

Wanted = tuple[tuple[str, str], ...]
"""Parts with their lexemes. The part `stance` comes first."""

_SAMPLES = np.linspace(0, 1, 129)
_LEFT_LEG = tuple(joint for joint in LEGS if joint.startswith("l_"))
_FALLBACK_PARTS = {
    **dict.fromkeys(("LEFT_ARM", "RIGHT_ARM"), ("ARMS",)),
    **dict.fromkeys(("LEFT_LEG", "RIGHT_LEG"), ("LEGS",)),
    "WHOLEBODY": ("ARMS", "LEGS", "HEAD"),
}
"""The parts whose poses a part takes too."""


@lru_cache(maxsize=32)
def resting(lexicon: Lexicon, skeleton: Skeleton) -> Rest:
    """The body in the stance STANDING."""
    entry = lexicon.bindings.require("posture", {"stance": STANDING}, "stance", "stance")
    rotations = _baked(entry, lexicon, skeleton).over(np.tile(quat.IDENTITY, (len(JOINTS), 1)), -1)
    return Rest(skeleton, planted_root(skeleton.offsets, rotations), rotations)


def own_stance(wanted: Wanted, lexicon: Lexicon) -> str | None:
    """The stance that a posture names, as its entry spells it. A whole-body pose that is also a stance counts."""
    own = None
    for part, lexeme in wanted:
        entry = _entry(("stance", lexeme), lexeme, lexicon) if part in ("stance", "WHOLEBODY") else None
        if entry:
            own = entry[1].constraints["stance"].upper()
        elif part == "stance":
            own = lexeme
    return own


def check_pose(named: tuple[str, str], own: str | None, found: str, lexicon: Lexicon, skeleton: Skeleton) -> list[Note]:
    """Raise if a pose is unknown, or not made for the posture's `own` stance. For the one `found`, it is a note."""
    if _clip(named, own or found, lexicon, skeleton) and (entry := _entry(named, own or found, lexicon)):
        unit = lexicon.unit(entry[1])
        has_face = isinstance(unit, Murml) and unit.morphs
        return [*faults_of(unit), *(["a posture does not play the face of its unit"] if has_face else [])]
    bindings, (part, lexeme) = lexicon.bindings, named
    suited = [name for name in bindings.by_value("posture", "stance") if _entry(named, name, lexicon)]
    if suited and part != "stance":
        message = f"the pose {lexeme} is not made for the stance {own or found}, only for: {', '.join(suited)}"
        if own:
            raise RealizerError(message)
        return [f"{message}; it has no effect"]
    bindings.refuse_unusable("posture", {"stance": own or found, part: lexeme})
    known = [name for key in (part, *_FALLBACK_PARTS.get(part, ())) for name in bindings.by_value("posture", key)]
    if not known:
        raise RealizerError(unknown("pose part", part, {*bindings.posture_parts, *_FALLBACK_PARTS} - {"stance"}))
    raise RealizerError(unknown(part if part == "stance" else f"{part} pose", lexeme, known))


def _entry(named: tuple[str, str], stance: str, lexicon: Lexicon) -> tuple[str, Binding] | None:
    """The part that has an entry for this pose, and the entry. That may also ask for a `stance`."""
    part, lexeme = named
    for key in (part, *_FALLBACK_PARTS.get(part, ())):
        if entry := lexicon.bindings.find("posture", {"stance": stance, key: lexeme}, key):
            return key, entry
    return None


def _baked(entry: Binding, lexicon: Lexicon, skeleton: Skeleton) -> Clip:
    clip = MotionUnitSpec(lexicon.unit(entry), entry.defaults).clip(skeleton)
    if "speed" in entry.defaults and "speed" not in lexicon.unit(entry).parameters:
        clip = replace(clip, speed=within_range("speed", finite(entry.defaults["speed"]) or 0.0))
    if "arms" not in entry.defaults:
        return clip
    arms = MotionUnitSpec(lexicon.library.unit(entry.defaults["arms"]), {}).clip(skeleton)
    clips = [clip, arms.only((*ARM["l"], *ARM["r"]), shift=False)]
    return _combined(clips, Pose(neutral_poses(), np.zeros(3)), False, skeleton)


def _clip(named: tuple[str, str], stance: str, lexicon: Lexicon, skeleton: Skeleton) -> Clip | None:
    """One arm takes its own half of a pose for both. One leg does as the left does in a pose for both."""
    if not (found := _entry(named, stance, lexicon)):
        return None
    part, (key, entry) = named[0], found
    clip = _baked(entry, lexicon, skeleton)
    if key == "stance":
        return resting_on_floor(clip)
    if key == part or part == "WHOLEBODY":
        return clip
    if key == "ARMS":
        return clip.only(ARM[part[0].lower()], shift=False)
    left = clip.only(_LEFT_LEG, shift=False)
    return left if part == "LEFT_LEG" else left.mirror


@lru_cache(maxsize=64)
def find_posture(wanted: Wanted, lexicon: Lexicon, rest: Rest) -> Posture:
    """The posture with these poses. Its clips are made when the stance that it starts from is known."""

    def stance_clip(stance: str) -> Clip:
        return _parts((), lexicon, rest.skeleton, stance, True).clip

    return Posture(rest, own_stance(wanted, lexicon), partial(_parts, wanted, lexicon, rest.skeleton), stance_clip)


@lru_cache(maxsize=64)
def _parts(wanted: Wanted, lexicon: Lexicon, skeleton: Skeleton, stance: str, enters: bool) -> Parts:
    """A stance settles every joint, so that nothing is left of the posture before it."""
    rest = at_rest(resting(lexicon, skeleton)).pose
    own = _clip(("stance", stance), stance, lexicon, skeleton) or _still(rest, LEGS, skeleton)
    base = rest.after(own)
    on_floor = base.is_on_floor(skeleton)
    whole = enters or any(part == "stance" for part, _ in wanted)
    held = replace(_still(base, own.names, skeleton), contacts=[contact.at_end([1, 1]) for contact in own.contacts])
    clips = [own if enters else held] if whole else []
    legs, placed, keeps_hips = base, set[str](), True
    for part, lexeme in _paired(wanted):
        if part == "stance" or not (clip := _clip((part, lexeme), stance, lexicon, skeleton)):
            continue
        if _is_for_legs(part, clip):
            side = {"LEFT_LEG": "l_", "RIGHT_LEG": "r_"}.get(part, "")
            legs, keeps_hips = legs.after(clip), keeps_hips and (on_floor or bool(side))
            placed |= {joint for joint in LEGS if joint.startswith(side)}
        else:
            clips.append(clip.only(set(JOINTS) - set(LEGS), shift=False) if on_floor else clip)
    still_legs = _still(legs, placed, skeleton) if placed else None
    return Parts(_combined(clips, rest, whole, skeleton), still_legs, keeps_hips)


def _paired(wanted: Wanted) -> Wanted:
    """Both legs in the same pose take the one for both: two cannot each be crossed over the other."""
    lexemes = {part: lexeme.upper() for part, lexeme in wanted}
    if "LEFT_LEG" not in lexemes or lexemes["LEFT_LEG"] != lexemes.get("RIGHT_LEG") or "LEGS" in lexemes:
        return wanted
    return tuple(("LEGS" if part == "LEFT_LEG" else part, lexeme) for part, lexeme in wanted if part != "RIGHT_LEG")


def _is_for_legs(part: str, clip: Clip) -> bool:
    """Whether it is a still pose of the legs alone, to which the steps have to be added."""
    is_still = np.ptp(clip.table, axis=0).max(initial=0) < 1e-6
    return part.endswith("_LEG") or bool(is_still and set(clip.names) <= set(LEGS))


def _still(pose: Pose, joints: Collection[str], skeleton: Skeleton) -> Clip:
    return Clip(skeleton, JOINTS, np.array([pose.rotations] * 2), np.array([pose.shift] * 2)).only(joints)


def _combined(clips: Sequence[Clip], rest: Pose, whole: bool, skeleton: Skeleton) -> Clip:
    """One clip for all, each over those before it."""
    poses = np.tile(rest.rotations, (len(_SAMPLES), 1, 1))
    shift = np.zeros((len(_SAMPLES), 3))
    contacts: list[Contact] = []
    for clip in clips:
        contacts = [*(each for each in contacts if f"{SIDES[each.side]}_shoulder" not in clip.names), *clip.contacts]
        rows = [clip.row(time) for time in _SAMPLES]
        poses[:, clip.joints] = clip.table[rows]
        shift = shift if clip.shift is None else clip.shift[rows]
    names = tuple(j for j in JOINTS if (whole and j not in EYES) or any(j in clip.names for clip in clips))
    moves = whole or any(clip.shift is not None for clip in clips)
    table, speed = poses[:, [INDEX[name] for name in names]], max((clip.speed for clip in clips), default=1.0)
    return Clip(skeleton, names, table, shift if moves else None, contacts=contacts, speed=speed)
