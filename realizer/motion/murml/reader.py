"""Reading a `<murml-description>`, or several in a row. What cannot be used costs only its own element."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from realizer.base.errors import TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.namespaces import MURML_ROOT
from realizer.body import quaternion as quat
from realizer.body.joints import EYES, NECK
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
from realizer.motion.murml.tracks import FINGERS, GAZE, HEAD, JOINT, LOCATION, MORPH, PALM, SHAPE, Channel, Key, Span
from realizer.motion.murml.unit import Morph, Murml

_ATTRIBUTES = {
    MURML_ROOT: ("scope", "pointStroke", "description"),
    "parallel": ("scope", "start", "end"),
    "sequence": ("scope", "start", "end"),
    "symmetrical": ("scope", "dominant", "symmetry", "center"),
    "static": ("scope", "slot", "value", "mode"),
    "dynamic": ("scope", "slot", "value", "mode"),
}
_ARMS = {"right_arm": "r", "left_arm": "l"}
_OTHER_SCOPES = ("hand", "head", "neck", "face", "body", "undef")
_NO_TIME = 0.01
_SYMMETRIES = ("Sym", "SymMS", "SymMT", "SymMF", "SymMST", "SymMSF", "SymMTF", "SymMSTF")


def read_murml(root: Element, shapes: HandShapes, morphs: Mapping[str, Array]) -> Murml:
    """The unit that `root` describes, with these hand shapes, and these weights for the names in a face."""
    reader = _Reader(shapes, morphs, faults := Faults())
    try:
        if span := reader.read(root, "r"):
            return reader.unit(span)
    except TooLargeError as error:
        error.file, error.line = root.file, error.line or root.line
        raise
    raise faults.found[0] if faults.found else root.error(f"<{MURML_ROOT}> is empty")


class _Reader:
    def __init__(self, shapes: HandShapes, morphs: Mapping[str, Array], faults: Faults) -> None:
        self._faults, self._keyframes = faults, KeyframeReader(morphs, faults)
        self._points: dict[str, Element] = {}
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
            return self._symmetrical(element) if element.name == "symmetrical" else self._group(element, side)
        return None

    def _side(self, element: Element, usual: str) -> str:
        return _ARMS.get(element.choice("scope", (*_ARMS, *_OTHER_SCOPES), "undef"), usual)

    def _parts(self, element: Element, side: str) -> list[Span]:
        return [span for child in element if (span := self.read(child, side))]

    def _symmetrical(self, element: Element) -> Span | None:
        side = _ARMS[element.choice("dominant", _ARMS, "right_arm")]
        letters = element.choice("symmetry", _SYMMETRIES, "SymMS").removeprefix("Sym")
        flips = np.array([-1 if letter in letters else 1 for letter in "STF"])
        return (
            tracks.symmetrical(tracks.parallel(spans), side, flips) if (spans := self._parts(element, side)) else None
        )

    def _group(self, element: Element, side: str) -> Span | None:
        with self._faults.leaving_out(element, "the attribute"):
            side = self._side(element, side)
        if not (spans := self._parts(element, side)):
            return None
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
        side, by_side = self._side(element, side), defaultdict(list)
        for segment in inside:
            with self._faults.leaving_out(segment):
                side = self._side(segment, side)
                by_side[side].append(segment)
        keyed = {side: segments(own, slot, self._slots[slot], self._faults) for side, own in by_side.items()}
        self._points |= {key.sync: element for keys in keyed.values() for key in keys if key.sync}
        if not inside:
            keyed[side] = [Key(0.0, self._slots[slot](element.string("value")), element.line)]
        spans = [Span({HEAD if slot == GAZE else Channel(slot, s): k}, k[-1].time) for s, k in keyed.items() if k]
        return [tracks.parallel(spans)] if spans else []

    def unit(self, span: Span) -> Murml:
        """The unit whose stroke is `span`."""
        slots = {channel: keys for channel, keys in span.tracks.items() if channel.kind not in (JOINT, MORPH)}
        turned = [channel.name for channel in span.tracks if channel.kind == JOINT]
        is_of_the_head = not slots and {*NECK, *EYES}.issuperset(turned)
        before = span.preparation or (STILL_SECONDS if is_of_the_head and turned else 0.0)
        if (seconds := before + span.seconds) > limits().clip_seconds:
            raise TooLargeError(f"a MURML description may last {limits().clip_seconds:g} s, not {seconds:.0f}")
        poses = None
        if slots:
            own = key_poses(slots, span.seconds, self._slots[SHAPE]("soft"))
            poses = KeyPoses(stroke_durations(span.seconds), in_order({}), {"size": 1.0}, own)
        joints, morphs = {}, []
        for (kind, name), keys in span.tracks.items():
            if kind == JOINT:
                joints[name] = _from_start(keys, before, np.append(HANGING.get(name, quat.IDENTITY), 0))
            elif kind == MORPH:
                morphs.append(Morph(_from_start(keys, before, np.zeros(1)), self._keyframes.faces_of(name)))
        named = {"stroke": 0.0} | {key.sync: key.time for keys in slots.values() for key in reversed(keys) if key.sync}
        for name in [name for name in self._points if name not in named]:
            self._faults.add(self._points[name], f"the sync point '{name}' is left out: another element has its slot")
        points = {name: min((before + time) / seconds, 1.0) for name, time in named.items()}
        points["ready"] = 0.0 if is_of_the_head else before / seconds  # A nod is repeated from its start.
        durations = replace(stroke_durations(seconds), recorded=True)
        return Murml(durations, in_order(points), poses, joints, morphs, is_of_the_head, self._faults.found)


def _from_start(keys: Sequence[Key], preparation: float, neutral: Array) -> list[Key]:
    """A track that is timed from the unit's start, where it is `neutral`."""
    later = [key._replace(time=preparation + key.time) for key in tracks.starting_from(neutral, keys)]
    return [Key(0.0, neutral, keys[0].line), *later] if preparation else later
