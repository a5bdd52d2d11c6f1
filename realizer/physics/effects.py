"""What controllers ask of the physical body, and which of its parts has which of the skeleton's joints."""

from dataclasses import dataclass

from realizer.body.joints import ARM, NECK, SIDES, SPINE

LEG_LINKS = {f"{side}_{joint}": f"{joint}s" for joint in ("ankle", "knee", "hip") for side in SIDES}
SPINE_LINKS = dict.fromkeys(SPINE[:3], "waist") | dict.fromkeys(SPINE[3:], "chest") | dict.fromkeys(NECK, "neck")
PARTS = {
    "legs": tuple(LEG_LINKS),
    "spine": tuple(SPINE_LINKS),
    **{f"{side}_arm": ARM[side][2:5] for side in SIDES},
}
"""The joints that can be physical. A part is physical as a whole, or not at all."""
PART_OF = {joint: part for part, joints in PARTS.items() for joint in joints}


@dataclass(frozen=True, slots=True)
class Drive:
    """A spring and a damper on one axis of a joint [rad, N m/rad, N m s/rad]."""

    joint: str
    axis: int
    angle: float
    stiffness: float
    damping: float


@dataclass(frozen=True, slots=True)
class Limp:
    """No muscle holds this joint."""

    joint: str


@dataclass(frozen=True, slots=True)
class Drag:
    """Resists the motion of the segment that this joint turns [N m s/rad, N s/m]."""

    joint: str
    turning: float
    moving: float


@dataclass(frozen=True, slots=True)
class Balance:
    """Stand with the hips this far above the ankles [m]."""

    height: float


@dataclass(frozen=True, slots=True)
class SpineGains:
    """The spine's own stiffness and damping are multiplied by these."""

    stiffness: float
    damping: float


Effect = Drive | Limp | Drag | Balance | SpineGains
