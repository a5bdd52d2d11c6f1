"""`<posture>` and `<postureShift>`: a stance for the whole body, and poses for parts of it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior, Part
from realizer.body import quaternion as quat
from realizer.body.joints import EYES, INDEX, JOINTS
from realizer.body.skeleton import Skeleton
from realizer.body.stance import Rest, planted_root
from realizer.lexicon.lexicon import Lexicon
from realizer.motion import effort
from realizer.motion.track import Track
from realizer.planners.context import Context
from realizer.planners.controller import control
from realizer.planners.states import StatePlanner
from realizer.planners.units import Choice, attributes_of
from realizer.player.cue import Act
from realizer.player.states import Posture

_STANDING = ("stance", "STANDING")
_SAMPLES = np.linspace(0, 1, 65)
_TO_STANCE, _TO_POSE, _HOLD = 1.4, 0.9, 2.0


class PosturePlanner(StatePlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        stances = [part for part in behavior.parts if part.kind == "stance"]
        if not behavior.parts or len(stances) > 1:
            raise RealizerError(f"<{behavior.kind}> needs one <stance>, some <pose> elements, or both")
        wanted = tuple(_named(part) for part in (*stances, *(p for p in behavior.parts if p.kind == "pose")))
        controls = _controls(wanted, behavior, context) if behavior.kind == "posture" else {}
        self._controls = list(controls.values())
        wanted = tuple(named for named in wanted if named not in controls)
        for part in (part for part in behavior.parts if _named(part) in wanted):
            try:
                _track(_named(part), context.lexicon, context.rest.skeleton, _stance(wanted))
            except RealizerError as error:
                raise RealizerError(error.message, file=error.file, line=error.line or part.line) from None
        if not wanted:
            self.offer(self._controls.pop(), there=_TO_POSE, hold=_HOLD, back=_TO_POSE, part="posture")
            return
        track = _combined(wanted, context.lexicon, context.rest.skeleton)
        way = effort.travel(context.rest.rotations, track.over(context.rest.rotations, -1))
        there = max(_TO_STANCE if stances else _TO_POSE, effort.least_time(way))
        self.offer(Posture(track), there=there, hold=_HOLD, back=there, part="posture")

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [*super().build(parts), *self._controls]


@lru_cache(maxsize=32)
def resting(lexicon: Lexicon, skeleton: Skeleton) -> Rest:
    """The body in the stance STANDING."""
    rotations = _track(_STANDING, lexicon, skeleton).over(np.tile(quat.IDENTITY, (len(JOINTS), 1)), -1)
    return Rest(skeleton, planted_root(skeleton.offsets, rotations), rotations)


def _named(part: Part) -> tuple[str, str]:
    if part.kind == "stance":
        return "stance", part.string("type")
    return part.string("part").upper(), part.string("lexeme")


def _stance(wanted: tuple[tuple[str, str], ...]) -> str:
    return dict((_STANDING, *wanted))["stance"]


def _controls(wanted: tuple[tuple[str, str], ...], behavior: Behavior, context: Context) -> dict[tuple[str, str], Act]:
    """For those of the wanted parts that a binding gives to a physical controller."""
    lexicon, controls = context.lexicon, dict[tuple[str, str], Act]()
    for part, lexeme in wanted:
        if entry := lexicon.bindings.controller("posture", {"stance": _stance(wanted), part: lexeme}, part):
            parameters = entry.parameters(attributes_of(behavior), behavior.parameters)
            controls[part, lexeme] = control(lexicon.controller(entry, parameters), context.rest)
    return controls


def _track(wanted: tuple[str, str], lexicon: Lexicon, skeleton: Skeleton, stance: str = _STANDING[1]) -> Track:
    """The entry of a pose may also ask for a `stance`."""
    part, lexeme = wanted
    if not lexicon.bindings.by_value("posture", part):
        parts = (key for entry in lexicon.bindings.entries if entry.kind == "posture" for key in entry.constraints)
        raise RealizerError(unknown("pose part", part, (key for key in parts if key != "stance")))
    what = part if part == "stance" else f"{part} pose"
    binding = lexicon.bindings.require("posture", {"stance": stance, part: lexeme}, part, what)
    return Choice(lexicon.library.unit(binding.unit), binding.defaults).track(skeleton)


@lru_cache(maxsize=64)
def _combined(wanted: tuple[tuple[str, str], ...], lexicon: Lexicon, skeleton: Skeleton) -> Track:
    """One track for all. A stance settles every joint, so that nothing is left of the posture before it."""
    tracks = [_track(part, lexicon, skeleton, _stance(wanted)) for part in wanted]
    poses = np.tile(resting(lexicon, skeleton).rotations, (len(_SAMPLES), 1, 1))
    shift = np.zeros((len(_SAMPLES), 3))
    for track in tracks:
        rows = [track.row(time) for time in _SAMPLES]
        poses[:, track.joints] = track.table[rows]
        shift = shift if track.shift is None else track.shift[rows]
    whole = wanted[0][0] == "stance"
    names = tuple(j for j in JOINTS if (whole and j not in EYES) or any(j in track.names for track in tracks))
    moves = whole or any(track.shift is not None for track in tracks)
    return Track(skeleton, names, poses[:, [INDEX[name] for name in names]], shift if moves else None)
