"""From our 52 face weights to whatever shapes an avatar has: ARKit's, Oculus visemes or VRM expressions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from realizer.body.bone_names import listed, squeeze
from realizer.body.face import SHAPES
from realizer.body.rig import FACE_INPUTS, Expression, Morph

Gains = Mapping[str, float]
"""Face inputs and their factors. A name without its `Left` or `Right` stands for the mean of both."""

# Fitted to our own visemes. A linear estimate cannot tell those apart that differ only in the
# tongue: they show as the nearest vowel.
_VOWELS: dict[str, Gains] = {
    "aa": {
        "jawOpen": 2.3,
        "mouthClose": -2.3,
        "mouthStretch": -1.8,
        "mouthFunnel": -0.9,
        "mouthPucker": -0.8,
    },
    "ee": {"mouthStretch": 4.2, "mouthLowerDown": -1.3, "mouthSmile": -1.0},
    "ih": {"mouthLowerDown": 1.8, "jawOpen": -1.7, "mouthFunnel": -0.8},
    "oh": {"mouthFunnel": 3.2, "mouthPucker": -1.0, "mouthLowerDown": -5.5},
    "ou": {"mouthPucker": 1.5, "jawOpen": -1.8, "mouthFunnel": -0.3},
}
_VISEMES: dict[str, Gains] = {
    "aa": _VOWELS["aa"],
    "e": _VOWELS["ee"],
    **dict.fromkeys(("i", "ih"), _VOWELS["ih"]),
    **dict.fromkeys(("o", "oh"), _VOWELS["oh"]),
    **dict.fromkeys(("u", "ou"), _VOWELS["ou"]),
    "pp": {"mouthPress": 1.4, "mouthRollUpper": 1.4},
    "ff": {"mouthRollLower": 1.3, "mouthRollUpper": -1.3},
    "th": {"tongueOut": 1.6},
}
_EMOTIONS: dict[str, Gains] = {
    "happy": {"mouthSmile": 0.8},
    "angry": {"browDown": 1.0, "browInnerUp": -1.0},
    "sad": {"mouthFrown": 0.7, "browInnerUp": 0.4, "browOuterUp": -0.5},
    "surprised": {"eyeWide": 0.7, "browOuterUp": 0.3},
}
_WINKS: dict[str, Gains] = {"blinkleft": {"eyeBlinkLeft": 1.0}, "blinkright": {"eyeBlinkRight": 1.0}}
_BLINK: Gains = {"eyeBlink": 1.0}
# A look shape is at its full weight with the eye turned about 35 degrees.
_LOOK_GAIN = 1.75
_WAYS = ("Left", "Right", "Up", "Down")
_VRM_LOOKS = {f"look{w.lower()}": {f"{eye}Eye{w}": _LOOK_GAIN / 2 for eye in ("left", "right")} for w in _WAYS}
_ARKIT_LOOKS = {
    f"eyeLook{word}{eye.title()}": {f"{eye}Eye{way}": _LOOK_GAIN}
    for eye, words in (("left", ("Out", "In", "Up", "Down")), ("right", ("In", "Out", "Up", "Down")))
    for word, way in zip(words, _WAYS, strict=True)
}
_NAMED_IN_WARNING = 8
_KINDS = {
    **dict.fromkeys(_VOWELS, "mouth"),
    **dict.fromkeys((*_WINKS, "blink"), "blink"),
    **dict.fromkeys(_VRM_LOOKS, "lookAt"),
}
"""The presets that others can override."""
_SPEECH_RESIDUE = 0.2
"""Plain speech leaves up to this much in the estimate of an emotion. That must not block the lips or the lids."""


@dataclass(frozen=True)
class Control:
    """Something that an avatar's face can do: a named morph target, or an expression made of several."""

    name: str
    targets: tuple[tuple[int, int, float], ...]
    """Node, morph index and weight."""
    on_eyeball: bool = False
    binary: bool = False
    overrides: Mapping[str, str] = field(default_factory=dict)
    """What a VRM expression does to those of `mouth`, `blink` and `lookAt`: `block` or `blend`."""


@dataclass(frozen=True)
class FaceMap:
    """How a face is driven, and what it cannot show."""

    morphs: tuple[Morph, ...]
    expressions: tuple[Expression, ...]
    sources: tuple[str, ...]
    """What was found, in words."""
    warnings: tuple[str, ...]
    opens_mouth: bool
    turns_eyes: bool


def map_face(targets: Sequence[Control], expressions: Sequence[Control], *, eye_bones: bool, jaw_bone: bool) -> FaceMap:
    """Drive named morph `targets` and VRM `expressions` (presets by their 1.0 names) from the face inputs."""
    arkit = arkit_controls(expressions) | arkit_controls(targets)
    driven: list[tuple[Control, Gains]] = []
    for shape, controls in arkit.items():
        if shape in _ARKIT_LOOKS and not eye_bones:
            driven += [(control, _ARKIT_LOOKS[shape]) for control in controls]
        else:  # An eyeball that its bone turns must not be turned again by a shape.
            driven += [(c, {shape: 1.0}) for c in controls if not (shape in _ARKIT_LOOKS and c.on_eyeball)]

    visemes = [] if "jawOpen" in arkit else _named(targets, _VISEMES, prefix=r"(.*viseme|vrcv)?")
    wanted: dict[str, Gains] = {}
    if "jawOpen" not in arkit and not visemes:
        wanted |= _VOWELS
    if "mouthSmileLeft" not in arkit:
        wanted |= _EMOTIONS
    if "eyeBlinkLeft" not in arkit:
        wanted |= _WINKS if len(_named(expressions, _WINKS)) == len(_WINKS) else {"blink": _BLINK}
    if not eye_bones and not arkit.keys() & _ARKIT_LOOKS.keys():
        wanted |= _VRM_LOOKS
    presets = _named(expressions, wanted)
    driven += visemes + presets
    for shape, spare in (
        ("eyeBlinkLeft", {"blink": _BLINK, "eyesclosed": _BLINK}),
        ("mouthSmileLeft", {"mouthsmile": {"mouthSmile": 1.0}}),
        ("jawOpen", {"mouthopen": {"jawOpen": 1.0}}),
    ):
        if not any(_spread(gains).get(shape, 0) > 0 for _, gains in driven):
            driven += _named(targets, spare)

    shown = {name for _, gains in driven for name, gain in _spread(gains).items() if gain > 0}
    sources = (
        *([f"{len(arkit)} of {len(SHAPES)} ARKit shapes"] if arkit else []),
        *(["Oculus visemes"] if visemes else []),
        *([f"VRM expressions ({', '.join(control.name for control, _ in presets)})"] if presets else []),
    )
    turns_eyes = not shown <= set(SHAPES)
    warnings = tuple(_warnings(shown, sources, jaw_bone=jaw_bone))
    morphs, of_vrm = _morphs(driven), set(map(id, expressions))
    ruled = _expressions([(control, gains) for control, gains in driven if id(control) in of_vrm], morphs)
    return FaceMap(morphs, ruled, sources, warnings, "jawOpen" in shown, turns_eyes)


def map_expressions(names: Sequence[str]) -> FaceMap:
    """For a VRM that another program shows, and whose overrides that applies. A morph's `node` indexes `names`."""
    controls = [Control(name, ((place, 0, 1.0),)) for place, name in enumerate(names)]
    face = map_face([], controls, eye_bones=True, jaw_bone=False)
    expressions = []
    for expression in face.expressions:
        name = names[face.morphs[expression.morphs[0]].node]
        expressions.append(replace(expression, threshold=_SPEECH_RESIDUE if squeeze(name) in _EMOTIONS else 0.0))
    return replace(face, expressions=tuple(expressions))


def arkit_controls(controls: Sequence[Control]) -> dict[str, list[Control]]:
    """For each ARKit shape, those that are named after it."""
    found = defaultdict(list)
    endings = {shape.lower(): shape for shape in SHAPES}
    for control in controls:
        name = squeeze(control.name)
        spellings = (name, name.removesuffix("l") + "left", name.removesuffix("r") + "right")
        spellings_used = spellings if name.endswith(("l", "r")) else spellings[:1]
        shape = next((endings[e] for text in spellings_used for e in endings if text.endswith(e)), None)
        if shape is not None:
            found[shape].append(control)
    return found


def _named(controls: Sequence[Control], table: Mapping[str, Gains], prefix: str = "") -> list[tuple[Control, Gains]]:
    names = (re.sub(f"^{prefix}", "", squeeze(control.name)) for control in controls)
    return [(control, table[name]) for control, name in zip(controls, names, strict=True) if name in table]


def _spread(gains: Gains) -> dict[str, float]:
    spread: dict[str, float] = {}
    for name, gain in gains.items():
        spread |= {name: gain} if name in FACE_INPUTS else {name + "Left": gain / 2, name + "Right": gain / 2}
    return spread


def _morphs(driven: Sequence[tuple[Control, Gains]]) -> tuple[Morph, ...]:
    sums: dict[tuple[int, int], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for control, gains in driven:
        for node, target, weight in control.targets:
            for name, gain in _spread(gains).items():
                sums[node, target][FACE_INPUTS.index(name)] += weight * gain
    return tuple(Morph(*key, tuple(terms), tuple(terms.values())) for key, terms in sorted(sums.items()))


def _expressions(driven: Sequence[tuple[Control, Gains]], morphs: Sequence[Morph]) -> tuple[Expression, ...]:
    places = {(morph.node, morph.target): place for place, morph in enumerate(morphs)}
    overriding = defaultdict(list)
    for place, (control, _) in enumerate(driven):
        for kind, way in control.overrides.items():
            if kind != _KINDS.get(squeeze(control.name)):  # VRM lets none override its own kind.
                overriding[kind, way].append(place)
    expressions = []
    for control, gains in driven:
        name, spread = squeeze(control.name), _spread(gains)
        expression = Expression(
            inputs=tuple(map(FACE_INPUTS.index, spread)),
            gains=tuple(spread.values()),
            morphs=tuple(places[node, target] for node, target, _ in control.targets),
            weights=tuple(weight for _, _, weight in control.targets),
            threshold=_SPEECH_RESIDUE if name in _EMOTIONS and _suppresses(control, driven) else 0.0,
            binary=control.binary,
            blocked_by=tuple(overriding[_KINDS.get(name, ""), "block"]),
            blended_by=tuple(overriding[_KINDS.get(name, ""), "blend"]),
        )
        expressions.append(expression)
    return tuple(expressions)


def _suppresses(control: Control, driven: Sequence[tuple[Control, Gains]]) -> bool:
    """Whether the least bit of it switches another expression off."""
    binary_kinds = {_KINDS.get(squeeze(other.name)) for other, _ in driven if other.binary}
    return any(way == "block" or kind in binary_kinds for kind, way in control.overrides.items())


def _warnings(shown: set[str], sources: Sequence[str], *, jaw_bone: bool) -> Iterator[str]:
    if not shown:
        effect = "only the jaw will move in the face" if jaw_bone else "the face and lips will not move"
        yield f"no ARKit shapes, Oculus visemes or VRM expressions with morph targets: {effect}"
        return
    missing = [s for s in SHAPES if s not in shown and s not in _ARKIT_LOOKS and not (jaw_bone and s == "jawOpen")]
    if len(missing) > _NAMED_IN_WARNING:
        parts = {"eyeBlink": "eyelids", "brow": "brows", "cheek": "cheeks", "nose": "nose", "mouth": "lips"}
        still = [word for start, word in parts.items() if not any(s.startswith(start) for s in shown)]
        effect = f"the {listed(still)} will not move" if still else "finer expressions will not show"
        yield f"the face has only {listed(sources or ['a few shapes'])}: {effect}"
    elif missing:
        yield f"no shape for {listed(missing, 'or')}: that part of an expression will not move"
