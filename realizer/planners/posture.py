"""`<posture>` and `<postureShift>`: a stance for the whole body, and poses for parts of it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import inf

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior, Part
from realizer.bml.vocabulary import BEHAVIORS
from realizer.body import quaternion as quat
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, LEGS
from realizer.body.skeleton import Rest, Skeleton, planted_root
from realizer.lexicon.bindings import Binding
from realizer.lexicon.lexicon import Lexicon
from realizer.motion.clip import Clip
from realizer.motion.posture_change import TO_STANCE, Pose, resting_on_floor
from realizer.planners.context import Context
from realizer.planners.controller import control
from realizer.planners.states import StatePlanner
from realizer.planners.units import Choice, attributes_of
from realizer.player.cue import Act
from realizer.player.postures import STANDING, Held, Parts, Posture, lasting
from realizer.timing.clock import SECOND, micros

Wanted = tuple[tuple[str, str], ...]
"""Parts with their lexemes. The part `stance` comes first."""

_SAMPLES = np.linspace(0, 1, 129)
_TO_POSE, _HOLD = 0.9, 2.0
_ROUNDING = 10
"""[µs]"""
_LATEST = 4
"""How many of the poses since the last stance count toward what is expected. A queue may be long."""
_LEFT_LEG = tuple(joint for joint in LEGS if joint.startswith("l_"))
_BORROWS = {
    **dict.fromkeys(("LEFT_ARM", "RIGHT_ARM"), ("ARMS",)),
    **dict.fromkeys(("LEFT_LEG", "RIGHT_LEG"), ("LEGS",)),
    "WHOLEBODY": ("ARMS", "LEGS", "HEAD"),
}
"""The parts whose poses a part takes too."""


class PosturePlanner(StatePlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        stances = [part for part in behavior.parts if part.kind == "stance"]
        if not behavior.parts or len(stances) > 1:
            raise RealizerError(f"<{behavior.kind}> needs one <stance>, some <pose> elements, or both")
        parts = {_named(part): part for part in (*stances, *(p for p in behavior.parts if p.kind == "pose"))}
        controls = _controls(tuple(parts), behavior, context) if behavior.kind == "posture" else {}
        self._controls, self._player = list(controls.values()), context.walker.player
        wanted = tuple(named for named in parts if named not in controls)
        if not wanted:
            self.offer(self._controls.pop(), there=_TO_POSE, hold=_HOLD, back=_TO_POSE, part="posture")
            return
        found = expected_posture(context)
        for named in wanted:
            try:
                self._check(named, _own_stance(wanted, context.lexicon), found.stance, context)
            except RealizerError as error:
                raise RealizerError(error.message, file=error.file, line=error.line or parts[named].line) from None
        posture = _posture(wanted, context.lexicon, context.rest)
        (held, _, change), least = posture.clips(found), posture.least_time(found)
        there = max(change.seconds if change else least, TO_STANCE if stances else _TO_POSE)
        self.offer(posture, there=there, hold=_HOLD, back=there, part="posture", least=least)
        if behavior.kind == "postureShift":
            self.claim = self.claim and replace(self.claim, finishes=True)  # The next one sets out from it.
            context.postures.append(held)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [*super().build(parts), *self._controls]

    def revise(self, now: int) -> bool:
        """Take over the body's times where they are later: only the player knows which postures it really finds.

        Returns whether the block has to be solved again.
        """
        self._player.advance(now / SECOND)
        if (weight := self._player.weight_of(self.slot)) is None:
            return False
        slot, before = self.slot, self.slot.performed_times
        points, fall = BEHAVIORS[self.behavior.kind].points[1:], weight.fall
        if slot.times[0] == now and slot.anchored.isdisjoint(("relax", "end")) and not self._is_nested(fall):
            fall = max(fall, weight.risen + (slot.times[-2] - slot.times[1]) / SECOND)  # It keeps its whole hold.
        for point, time in zip(points, (weight.risen, fall, weight.fallen), strict=False):
            place, times, phases = slot.phrase.places[point], slot.performed_times, [*slot.phrase.phases]
            if place >= slot.passed and time < inf and micros(time) > times[place] + _ROUNDING:
                phases[place - 1] = replace(phases[place - 1], least=micros(time) - times[place - 1])
                slot.phrase = replace(slot.phrase, phases=tuple(phases))
        return slot.performed_times != before

    def _is_nested(self, fall: float) -> bool:
        """Whether another posture is held until then too [s], and ends later."""
        return sum(fall <= layer.weight.fall < inf for layer in lasting(self._player.stack.body)) > 1

    def _check(self, named: tuple[str, str], own: str | None, found: str, context: Context) -> None:
        """A pose that is not made for the stance is refused; but the stance that is found may yet change."""
        if _clip(named, own or found, context.lexicon, context.rest.skeleton):
            return
        bindings, (part, lexeme) = context.lexicon.bindings, named
        suited = [name for name in bindings.by_value("posture", "stance") if _entry(named, name, context.lexicon)]
        if suited and part != "stance":
            message = f"the pose {lexeme} is not made for the stance {own or found}, only for: {', '.join(suited)}"
            if own:
                raise RealizerError(message)
            self.notes.append(f"{message}; it has no effect")
            return
        bindings.refuse_passed_over("posture", {"stance": own or found, part: lexeme})
        known = [name for key in (part, *_BORROWS.get(part, ())) for name in bindings.by_value("posture", key)]
        if not known:
            keys = (key for entry in bindings.entries if entry.kind == "posture" for key in entry.constraints)
            raise RealizerError(unknown("pose part", part, {*keys, *_BORROWS} - {"stance"}))
        raise RealizerError(unknown(part if part == "stance" else f"{part} pose", lexeme, known))


def expected_posture(context: Context) -> Held:
    """What the shifts that are planned so far lead to."""
    if not context.postures:
        context.postures.append(_after_earlier_blocks(context))
    return context.postures[-1]


def _after_earlier_blocks(context: Context) -> Held:
    cues = context.walker.player.cues
    shifts = [cue.act for cue in cues if isinstance(cue.act, Posture) and "relax" not in cue.times]
    last_stance = max((index for index, shift in enumerate(shifts) if shift.stance), default=0)
    held = Held.at_rest(context.rest)
    for shift in (*shifts[last_stance : last_stance + 1], *shifts[last_stance + 1 :][-_LATEST:]):
        held = shift.leads_to(held)
    return held


def will_lie(context: Context) -> bool:
    """Whether the shifts that are planned so far leave the body on the floor."""
    return expected_posture(context).pose.is_on_floor(context.rest.skeleton)


@lru_cache(maxsize=32)
def resting(lexicon: Lexicon, skeleton: Skeleton) -> Rest:
    """The body in the stance STANDING."""
    entry = lexicon.bindings.require("posture", {"stance": STANDING}, "stance", "stance")
    rotations = _baked(entry, lexicon, skeleton).over(np.tile(quat.IDENTITY, (len(JOINTS), 1)), -1)
    return Rest(skeleton, planted_root(skeleton.offsets, rotations), rotations)


def _named(part: Part) -> tuple[str, str]:
    if part.kind == "stance":
        return "stance", part.string("type")
    return part.string("part").upper(), part.string("lexeme")


def _own_stance(wanted: Wanted, lexicon: Lexicon) -> str | None:
    """By the name of its entry. A pose of the whole body that is also a stance counts as that."""
    own = None
    for part, lexeme in wanted:
        entry = _entry(("stance", lexeme), lexeme, lexicon) if part in ("stance", "WHOLEBODY") else None
        own = entry[1].constraints["stance"].upper() if entry else lexeme if part == "stance" else own
    return own


def _controls(wanted: Wanted, behavior: Behavior, context: Context) -> dict[tuple[str, str], Act]:
    """For those of the wanted parts that a binding gives to a physical controller."""
    lexicon, controls = context.lexicon, dict[tuple[str, str], Act]()
    stance = dict(wanted).get("stance", STANDING)
    for part, lexeme in wanted:
        if entry := lexicon.bindings.controller("posture", {"stance": stance, part: lexeme}, part):
            parameters = entry.parameters(attributes_of(behavior), behavior.parameters)
            controls[part, lexeme] = control(lexicon.controller(entry, parameters), context.rest)
    return controls


def _entry(named: tuple[str, str], stance: str, lexicon: Lexicon) -> tuple[str, Binding] | None:
    """The part that has an entry for this pose, and the entry. That may also ask for a `stance`."""
    part, lexeme = named
    for key in (part, *_BORROWS.get(part, ())):
        if entry := lexicon.bindings.find("posture", {"stance": stance, key: lexeme}, key):
            return key, entry
    return None


def _baked(entry: Binding, lexicon: Lexicon, skeleton: Skeleton) -> Clip:
    return Choice(lexicon.library.unit(entry.unit), entry.defaults).clip(skeleton)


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
def _posture(wanted: Wanted, lexicon: Lexicon, rest: Rest) -> Posture:
    def stance_clip(stance: str) -> Clip:
        return _parts((), lexicon, rest.skeleton, stance, True).clip

    return Posture(rest, _own_stance(wanted, lexicon), partial(_parts, wanted, lexicon, rest.skeleton), stance_clip)


@lru_cache(maxsize=64)
def _parts(wanted: Wanted, lexicon: Lexicon, skeleton: Skeleton, stance: str, enters: bool) -> Parts:
    """A stance settles every joint, so that nothing is left of the posture before it."""
    rest = Held.at_rest(resting(lexicon, skeleton)).pose
    own = _clip(("stance", stance), stance, lexicon, skeleton) or _still(rest, LEGS, skeleton)
    base = rest.after(own)
    on_floor = base.is_on_floor(skeleton)
    whole = enters or any(part == "stance" for part, _ in wanted)
    clips = [own if enters else _still(base, own.names, skeleton)] if whole else []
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
    return Parts(
        _combined(clips, rest, whole, skeleton), _still(legs, placed, skeleton) if placed else None, keeps_hips
    )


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
    for clip in clips:
        rows = [clip.row(time) for time in _SAMPLES]
        poses[:, clip.joints] = clip.table[rows]
        shift = shift if clip.shift is None else clip.shift[rows]
    names = tuple(j for j in JOINTS if (whole and j not in EYES) or any(j in clip.names for clip in clips))
    moves = whole or any(clip.shift is not None for clip in clips)
    return Clip(skeleton, names, poses[:, [INDEX[name] for name in names]], shift if moves else None)
