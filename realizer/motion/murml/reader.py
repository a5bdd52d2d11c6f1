"""Reading a `<murml-description>`, or several in a row. What cannot be used costs only its own element."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.namespaces import MURML_ROOT
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.quaternion import Array
from realizer.motion.key_positions import in_order
from realizer.motion.keyposes.reader import STILL_SECONDS, stroke_durations
from realizer.motion.keyposes.unit import KeyPoses
from realizer.motion.murml import symbols, tracks
from realizer.motion.murml.faults import Faults
from realizer.motion.murml.hand_shapes import HandShapes, hand_shape
from realizer.motion.murml.key_poses import key_poses
from realizer.motion.murml.keyframes import HANGING, KeyframeReader
from realizer.motion.murml.slots import ReadValue, segments
from realizer.motion.murml.tracks import FINGERS, GAZE, JOINT, LOCATION, MORPH, PALM, SHAPE, Channel, Key, Span
from realizer.motion.murml.unit import Murml

_ATTRIBUTES = {
    MURML_ROOT: ("scope", "pointStroke", "description"),
    "parallel": ("scope", "start", "end"),
    "sequence": ("scope", "start", "end"),
    "symmetrical": ("scope", "dominant", "symmetry", "center"),
    "static": ("scope", "slot", "value", "mode"),
    "dynamic": ("scope", "slot", "value", "mode"),
}
_ARMS = {"right_arm": "r", "left_arm": "l"}
_NO_TIME = 0.01
_SYMMETRIES = ("Sym", "SymMS", "SymMT", "SymMF", "SymMST", "SymMSF", "SymMTF", "SymMSTF")


def read_murml(root: Element, shapes: HandShapes, morphs: Mapping[str, Array]) -> Murml:
    """The unit that `root` describes, with these hand shapes, and these weights for the names in a face."""
    faults = Faults()
    try:
        if span := _Reader(shapes, morphs, faults).read(root, "r"):
            return _unit(span, hand_shape("soft", shapes), faults.found)
    except TooLargeError as error:
        error.file, error.line = root.file, error.line or root.line
        raise
    raise faults.found[0] if faults.found else root.error(f"<{MURML_ROOT}> is empty")


class _Reader:
    def __init__(self, shapes: HandShapes, morphs: Mapping[str, Array], faults: Faults) -> None:
        self._faults, self._keyframes = faults, KeyframeReader(morphs, faults)
        self._slots: dict[str, ReadValue] = {
            LOCATION: symbols.location,
            FINGERS: symbols.direction,
            PALM: symbols.palm,
            SHAPE: partial(hand_shape, shapes=shapes),
            GAZE: symbols.gaze,
        }

    def read(self, element: Element, side: str) -> Span | None:
        """None if nothing is left of it. `side` is the arm of a slot that names none."""
        with self._faults.leaving_out(element):
            if element.name not in _ATTRIBUTES:
                raise element.error(unknown("element", element.name, list(_ATTRIBUTES)[1:]))
            self._faults.check_attributes(element, *_ATTRIBUTES[element.name])
            if stray := element.text.strip():
                self._faults.add(element, f"the text '{stray[:40]}' in <{element.name}> is left out")
            if element.name in ("static", "dynamic"):
                return self._leaf(element, side)
            return self._group(element, _ARMS.get(element.string("scope", "").lower(), side))
        return None

    def _group(self, element: Element, side: str) -> Span | None:
        flips = None
        if element.name == "symmetrical":
            side = _ARMS[element.choice("dominant", _ARMS, "right_arm")]
            letters = element.choice("symmetry", _SYMMETRIES, "SymMS").removeprefix("Sym")
            flips = np.array([-1 if letter in letters else 1 for letter in "STF"])
        if not (spans := [span for child in element if (span := self.read(child, side))]):
            return None
        if flips is not None:
            return tracks.symmetrical(tracks.parallel(spans), side, flips)
        is_in_turn = element.name == "sequence" or any(child.name == MURML_ROOT for child in element)
        span = tracks.sequence(spans) if is_in_turn else tracks.parallel(spans)
        if element.name == MURML_ROOT and span.seconds < _NO_TIME:  # A still pose has to be seen for a moment.
            return span._replace(seconds=STILL_SECONDS)
        return span

    def _leaf(self, element: Element, side: str) -> Span | None:
        inside: dict[str, list[Element]] = {"dynamicElement": [], "keyframing": []}
        for child in element:
            if child.name in inside:
                inside[child.name].append(child)
            else:
                self._faults.add(child, f"in <{element.name}>: {unknown('element', child.name, inside)}")
        spans = []
        for keyframing in inside["keyframing"]:
            with self._faults.leaving_out(keyframing):
                spans.append(self._keyframes.read(keyframing))
        if inside["dynamicElement"] or not inside["keyframing"]:
            spans += self._slot(element, inside["dynamicElement"], side)
        return tracks.sequence(spans) if spans else None

    def _slot(self, element: Element, inside: list[Element], side: str) -> list[Span]:
        slot = element.choice("slot", self._slots)
        scoped = next((each for each in (element, *inside) if each.string("scope", "")), None)
        if scoped and slot != GAZE and scoped.string("scope").lower() != "hand":
            side = _ARMS[scoped.choice("scope", _ARMS)]
        if inside:
            keys = segments(inside, slot, self._slots[slot], self._faults)
        else:
            keys = [Key(0.0, self._slots[slot](element.string("value")), element.line)]
        return [Span({Channel(slot, "" if slot == GAZE else side): keys}, keys[-1].time)] if keys else []


def _unit(span: Span, usual_shape: Array, faults: Sequence[RealizerError]) -> Murml:
    slots = {channel: keys for channel, keys in span.tracks.items() if channel.kind not in (JOINT, MORPH)}
    before, seconds = span.preparation, span.preparation + span.seconds
    if seconds > limits().clip_seconds:
        raise TooLargeError(f"a MURML description may last {limits().clip_seconds:g} s, not {seconds:.0f}")
    poses = None
    if slots:
        own = key_poses(slots, span.seconds, usual_shape)
        poses = KeyPoses(stroke_durations(span.seconds), in_order({}), {"size": 1.0}, own)
    joints, morphs = {}, []
    for channel, keys in span.tracks.items():
        if channel.kind == JOINT:
            joints[channel.name] = _from_start(keys, before, np.append(HANGING.get(channel.name, quat.IDENTITY), 0))
        elif channel.kind == MORPH:
            morphs.append(_from_start(keys, before, np.zeros(len(SHAPES))))
    named = {key.sync: key.time for keys in slots.values() for key in reversed(keys) if key.sync}
    points = {name: min((before + time) / seconds, 1.0) for name, time in {"ready": 0.0, **named}.items()}
    durations = replace(stroke_durations(seconds), recorded=True)
    return Murml(durations, in_order(points), poses, joints, morphs, faults)


def _from_start(keys: Sequence[Key], preparation: float, neutral: Array) -> list[Key]:
    """A track that is timed from the unit's start, where it is `neutral`."""
    later = [key._replace(time=preparation + key.time) for key in tracks.starting_from(neutral, keys)]
    return [Key(0.0, neutral, keys[0].line), *later] if preparation else later
