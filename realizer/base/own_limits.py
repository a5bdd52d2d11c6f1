"""The limits as settings: by their names in lower case, and for the whole process."""

from collections.abc import Mapping
from math import inf

from realizer.base import limits
from realizer.base.errors import unknown

_FIXED = {"formula_value", "parameter_value", "impulse", "radians"}
"""They only keep numbers finite."""
_CEILINGS = {"seconds", "anticipated_seconds", "audio_seconds", "metres", "repetitions", "xml_depth", "formula_depth"}
"""The schemas, the clock's range or the stack allow no more."""

USUAL: Mapping[str, float] = {
    name.lower(): value for name, value in vars(limits).items() if name.isupper() and name.lower() not in _FIXED
}


def checked(name: str, value: object) -> float:
    """The value, if the limit may have it. Raises a `ValueError`."""
    if name not in USUAL:
        raise ValueError(unknown("limit", name, USUAL))
    whole = isinstance(USUAL[name], int)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < inf or (whole and value % 1):
        raise ValueError(f"{name} must be a {'whole ' * whole}number above 0")
    if name in _CEILINGS and value > USUAL[name]:
        raise ValueError(f"{name} can be lowered from {USUAL[name]:g}, but not raised")
    return int(value) if whole else value


def use_limits(own: Mapping[str, float]) -> None:
    """Put checked values in the place of ours."""
    for name, value in own.items():
        setattr(limits, name.upper(), value)
