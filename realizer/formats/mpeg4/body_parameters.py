"""Which body parameter (BAP) turns which joint about which axis, in H-Anim's frame."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from realizer.body.joints import INDEX, ROOT, SIDES

DEFINED = 186
ROOT_SHIFT = (182, 181, 183)
"""Along X, Y and Z [mm]."""


class Turn(NamedTuple):
    """One degree of freedom."""

    number: int
    axis: str
    sign: int
    """The standard's. With Greta's, every parameter turns about the positive axis."""


_VERTEBRAE = (
    "skullbase",
    *(f"v{part}{n + 1}" for part, count in (("c", 7), ("t", 12), ("l", 5)) for n in range(count)),
)
_FINGERS = {"pinky": 123, "ring": 135, "middle": 147, "index": 159}

# The left side's numbers, from the parent outward. The right side's are one higher.
_SIDED: dict[str, dict[str, int]] = {
    "hip": {"X": 4, "Z": 6, "Y": 8},
    "knee": {"X": 10, "Y": 12},
    "ankle": {"Y": 16, "X": 14},
    "subtalar": {"Z": 18},
    "midtarsal": {"Z": 20},
    "metatarsal": {"X": 22},
    "sternoclavicular": {"Z": 24, "Y": 26},
    "acromioclavicular": {"Z": 28, "Y": 30},
    "shoulder": {"X": 32, "Z": 34, "Y": 36},
    "elbow": {"X": 38, "Y": 40},
    "wrist": {"Y": 46, "Z": 42, "X": 44},
    **{
        f"{finger}{n}": turns
        for finger, at in _FINGERS.items()
        for n, turns in enumerate(({"Z": at}, {"Z": at + 2, "X": at + 4, "Y": at + 6}, {"Z": at + 8}, {"Z": at + 10}))
    },
    "thumb1": {"X": 171, "Y": 173, "Z": 175},
    "thumb2": {"X": 177},
    "thumb3": {"X": 179},
}
_DEFINED: dict[str, dict[str, int]] = {
    ROOT: {"Y": 184, "Z": 185, "X": 186},
    "sacroiliac": {"X": 1, "Y": 2, "Z": 3},
    **{
        vertebra: {"Z": 48 + 3 * n, "Y": 49 + 3 * n, "X": 50 + 3 * n}
        for n, vertebra in reversed(list(enumerate(_VERTEBRAE)))
    },
    **{
        f"{side}_{joint}": {axis: number + right for axis, number in turns.items()}
        for joint, turns in _SIDED.items()
        for right, side in enumerate(SIDES)
    },
}
_NEGATIVE = {
    *(10, 11, 32, 33, 38, 39),  # Knees, shoulders and elbows flex forward.
    *(at + n for at in _FINGERS.values() for n in (1, 3, 9, 11)),  # Right fingers curl as left ones do.
    *(at + 4 for at in _FINGERS.values()),
}


def _joints() -> Iterator[tuple[str, tuple[Turn, ...]]]:
    extensions = iter(range(DEFINED + 1, 297))
    for joint, turns in _DEFINED.items():
        # Last in the product, so that a player that ignores them loses the least.
        whole = turns | {axis: next(extensions) for axis in "XYZ" if axis not in turns and joint in INDEX}
        yield joint, tuple(Turn(number, axis, -1 if number in _NEGATIVE else 1) for axis, number in whole.items())


TURNS: Mapping[str, tuple[Turn, ...]] = dict(_joints())
"""Each joint's three, in the order of their product; the vertebrae from the lowest up.

The axes that MPEG-4 leaves a joint without are in its user extensions. Files depend on this numbering.
"""
