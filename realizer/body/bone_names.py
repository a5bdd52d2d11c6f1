"""Finding our joints among the nodes of an avatar or of motion capture by their names, and reporting those missing."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from realizer.base.errors import RealizerError
from realizer.body.joints import EYES, FINGERS, JAW, JOINTS, NECK, PARENT, ROOT, SIDE_WORDS, SIDES, SPINE
from realizer.body.node_tree import NodeTree

_PHALANGES = ("Proximal", "Intermediate", "Distal")
_VRM_DIGITS = {"thumb": "Thumb", "index": "Index", "middle": "Middle", "ring": "Ring", "pinky": "Little"}
_VRM_MIDLINE = {
    **{"hips": ROOT, "spine": "vl5", "chest": "vt10", "upperChest": "vt6"},
    **{"neck": "vc4", "head": "skullbase", "jaw": JAW},
}
_VRM_SIDED = {
    **{"UpperLeg": "hip", "LowerLeg": "knee", "Foot": "ankle", "Toes": "midtarsal", "Eye": "eyeball_joint"},
    **{"Shoulder": "sternoclavicular", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist"},
    **{word + phalanx: f"{digit}{n}" for digit, word in _VRM_DIGITS.items() for n, phalanx in enumerate(_PHALANGES, 1)},
}
# VRM 1.0 renamed the thumb's bones, so that "proximal" means another one.
_VRM_1_THUMB = {"ThumbMetacarpal": "thumb1", "ThumbProximal": "thumb2"}
VRM_BONES = {joint: bone for bone, joint in _VRM_MIDLINE.items()} | {
    f"{side}_{joint}": word + bone
    for side, word in SIDE_WORDS.items()
    for bone, joint in (*_VRM_SIDED.items(), *_VRM_1_THUMB.items())
}
"""For each of our joints that VRM 1.0 has, its name there."""
_MIXAMO_MIDLINE = {"spine1": "vt10", "spine2": "vt6"}
_MIXAMO_SIDED = {
    **{"UpLeg": "hip", "Leg": "knee", "ToeBase": "midtarsal", "Arm": "shoulder", "ForeArm": "elbow"},
    **{f"Hand{digit}{n}": f"{digit}{n}" for digit in _VRM_DIGITS for n in (1, 2, 3)},
    **{f"{word}{n}": f"{digit}{n}" for digit, word in _VRM_DIGITS.items() for n in (1, 2, 3)},
}
_HANIM_2_SIDED = {
    **{"talocrural": "ankle", "metatarsophalangeal2": "midtarsal", "radiocarpal": "wrist"},
    **{"carpometacarpal1": "thumb1", "metacarpophalangeal1": "thumb2", "carpalinterphalangeal1": "thumb3"},
    **{
        f"{word}{number}": f"{finger}{n}"
        for number, finger in enumerate(FINGERS, 2)
        for n, word in enumerate(
            ("carpometacarpal", "metacarpophalangeal", "proximalinterphalangeal", "distalinterphalangeal")
        )
    },
}
_HANIM_2_SIDED |= {f"carpal{name}": joint for name, joint in _HANIM_2_SIDED.items() if "linter" in name}
_CAPTURE_SIDED = {
    **dict.fromkeys(("Collar", "Clavicle"), "sternoclavicular"),
    **dict.fromkeys(("Shldr", "ShldrBend", "UpArm", "Humerus"), "shoulder"),
    **dict.fromkeys(("Elbow", "ForearmBend", "LowArm", "Radius"), "elbow"),
    **dict.fromkeys(("Hip", "Thigh", "ThighBend", "Femur"), "hip"),
    **dict.fromkeys(("Knee", "Shin", "Calf", "LowLeg", "Tibia"), "knee"),
    **dict.fromkeys(("Toe", "Toe0", "Ball"), "midtarsal"),
    **{"Wrist": "wrist", "Ankle": "ankle", "Thumb": "thumb1"},
    **{f"{word}{n}": f"{digit}{n}" for word, digit in (("Mid", "middle"), ("Pinky", "pinky")) for n in (1, 2, 3)},
    **{f"{digit}0{n}": f"{digit}{n}" for digit in _VRM_DIGITS for n in (1, 2, 3)},
    **{f"Finger{i}{n or ''}": f"{digit}{n + 1}" for i, digit in enumerate(_VRM_DIGITS) for n in range(3)},
}

_NEEDED_ON_EACH_SIDE = {"shoulder": "upper arm", "elbow": "forearm", "hip": "thigh", "knee": "shin"}


class _Match(NamedTuple):
    """A node whose name is a `prefix` and then the name of one of our joints."""

    node: int
    joint: str
    prefix: str


def squeeze(name: str) -> str:
    """A name in lower case, with letters and digits only."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def joints_of_vrm(human_bones: Mapping[str, int]) -> dict[str, int]:
    """Our joints' nodes, from a VRM humanoid map of either version."""
    names = _spellings(_VRM_MIDLINE, _VRM_SIDED | _thumb_names(human_bones))
    return {names[squeeze(bone)]: node for bone, node in human_bones.items() if squeeze(bone) in names}


def joints_by_name(tree: NodeTree, candidates: Collection[int]) -> dict[str, int]:
    """Our joints' nodes among `candidates`, by the naming convention that fits most of them."""
    conventions = (
        _spellings(_VRM_MIDLINE | _MIXAMO_MIDLINE, _VRM_SIDED | _MIXAMO_SIDED | _thumb_names(tree.names)),
        _spellings({joint: joint for joint in JOINTS}, _HANIM_2_SIDED),
    )
    return max((_choose(tree, list(_matches(tree, candidates, names))) for names in conventions), key=len)


def joints_of_capture(tree: NodeTree) -> dict[str, int]:
    """The nodes of the head and the limbs. "Shoulder" is the upper arm on some rigs, and the collarbone on others."""
    sided = _VRM_SIDED | _MIXAMO_SIDED | _CAPTURE_SIDED | _thumb_names(tree.names)
    head = dict.fromkeys(("head", "skullbase"), "skullbase")
    conventions = (_spellings(head, sided | {"Shoulder": "shoulder"}), _spellings(head, sided))
    found = [_choose(tree, list(_matches(tree, range(len(tree.names)), names))) for names in conventions]
    return max(*found, joints_by_name(tree, range(len(tree.names))), key=_sided_count)


def _sided_count(joints: Collection[str]) -> int:
    return sum(joint[1] == "_" for joint in joints)


def _thumb_names(names: Collection[str]) -> dict[str, str]:
    return _VRM_1_THUMB if any("thumbmetacarpal" in squeeze(name) for name in names) else {}


def _spellings(midline: Mapping[str, str], sided: Mapping[str, str]) -> dict[str, str]:
    names = {squeeze(name): joint for name, joint in midline.items()}
    for side in SIDES:
        for part, joint in sided.items():
            for word in (side, SIDE_WORDS[side]):
                names[word + part.lower()] = names[part.lower() + word] = f"{side}_{joint}"
    return names


def _matches(tree: NodeTree, candidates: Collection[int], names: Mapping[str, str]) -> Iterator[_Match]:
    longest = max(map(len, names))
    for node in tree.order:
        if node not in candidates:
            continue
        name = tree.names[node]
        # Some exporters number every node: "Hips_01".
        for text in (squeeze(name), squeeze(re.sub(r"[_.]\d{1,4}$", "", name))):
            cuts = range(max(len(text) - longest, 0), len(text))
            cut = next((cut for cut in cuts if text[cut:] in names), None)
            if cut is not None:
                yield _Match(node, names[text[cut:]], text[:cut])
                break


def _choose(tree: NodeTree, matches: list[_Match]) -> dict[str, int]:
    """Names such as "Forehead" also end in a bone's: trust the usual prefix, and otherwise the hierarchy."""
    if not matches:
        return {}
    usual = Counter(match.prefix for match in matches).most_common(1)[0][0]
    ranked = sorted(matches, key=lambda match: match.prefix != usual)
    chosen: dict[str, int] = {}
    for joint in JOINTS:
        parent = PARENT[joint]
        while parent is not None and parent not in chosen:
            parent = PARENT[parent]
        rivals = [match for match in ranked if match.joint == joint]
        inside = tree.below(chosen[parent]) if rivals and parent is not None else None
        fitting = [match for match in rivals if inside is None or match.node in inside]
        fitting += [match for match in rivals if match.prefix == usual]
        if fitting:
            chosen[joint] = fitting[0].node
    return chosen


def require_humanoid(joints: Collection[str]) -> None:
    """Refuse an avatar that has only these joints, if they do not make a body."""
    needed = {"hips": [ROOT], "spine": list(SPINE), "head": ["skullbase"]} | {
        f"{SIDE_WORDS[side]} {word}": [f"{side}_{joint}"]
        for joint, word in _NEEDED_ON_EACH_SIDE.items()
        for side in SIDES
    }
    missing = [word for word, any_of in needed.items() if not any(joint in joints for joint in any_of)]
    if missing:
        cause = "no bone" if len(missing) == len(needed) else f"no bone for the {listed(missing, 'or')}"
        raise RealizerError(f"no humanoid skeleton: {cause} has a Mixamo, VRM or H-Anim name")


def bone_warnings(joints: Collection[str], *, eyes_by_shapes: bool) -> Iterator[str]:
    """One warning for each kind of bone that is not among `joints`."""

    def lacking(*any_of: str) -> list[str]:
        return [side for side in SIDES if not any(f"{side}_{joint}" in joints for joint in any_of)]

    if not any(joint in joints for joint in NECK[:-1]):
        yield "no neck bone: the head turns, but the neck will not bend"
    for sides, bone, effect in (
        (lacking("sternoclavicular", "acromioclavicular"), "collarbone", "shrugs will not show"),
        (lacking("wrist"), "hand bone", "the wrist and fingers will not move"),
        (lacking("ankle"), "foot bone", "the ankle and toes will not move"),
        ([s for s in lacking("midtarsal") if f"{s}_ankle" in joints], "toe bone", "the toes will not bend"),
    ):
        if sides:
            yield f"no {bone} {_where(sides)}: {effect}"
    yield from _finger_warnings(joints)
    blind = [eye[0] for eye in EYES if eye not in joints]
    if blind and not eyes_by_shapes:
        yield f"no eye bone {_where(blind)} and no shapes for looking: the eyes will not turn, only the head"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Words as a list in a sentence."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def _where(sides: Sequence[str]) -> str:
    return "on either side" if len(sides) == len(SIDES) else f"on the {SIDE_WORDS[sides[0]]}"


def _finger_warnings(joints: Collection[str]) -> Iterator[str]:
    digits = ("thumb", *FINGERS)
    hands = [side for side in SIDES if f"{side}_wrist" in joints]
    counts = {(s, d): sum(f"{s}_{d}{n}" in joints for n in (1, 2, 3)) for s in hands for d in digits}
    bare = [side for side in hands if not any(counts[side, digit] for digit in digits)]
    if bare:
        yield f"no finger bones {_where(bare)}: hand shapes and the pointing finger will not show"
    short = [f"{SIDE_WORDS[s]} {digit}" for (s, digit), count in counts.items() if count < 3 and s not in bare]
    if short:
        yield f"finger bones are missing: the {listed(short)} will not bend at every joint"
