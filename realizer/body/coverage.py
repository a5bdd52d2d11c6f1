"""Which bones an avatar must have, and what will not move for want of the others."""

from collections.abc import Collection, Iterator, Sequence

from realizer.base.errors import RealizerError
from realizer.body.joints import EYES, FINGERS, NECK, ROOT, SIDE_WORDS, SIDES, SPINE

_NEEDED_ON_EACH_SIDE = {"shoulder": "upper arm", "elbow": "forearm", "hip": "thigh", "knee": "shin"}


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
