"""How the parts of the body share a look, and how long that takes. Yaw is to the left and pitch is down [rad]."""

import math
from dataclasses import dataclass
from functools import cache

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct
from realizer.body.vector import Vector

KEPT_OUT = -1.0
"""In a `ShareTable`, for a segment that takes no part."""
_BENDING = 0.8
"""People bend less readily than they twist: this much of a share holds for the pitch, unless that share is all."""

Shares = tuple[float | None, ...]
"""For the lumbar spine, the thoracic spine and the neck: how much each takes of the turn that those below it left.

None keeps one out.
"""

_WAIST: Shares = (0.25, 0.4, 0.8)
_NECK: Shares = (None, None, 0.8)
INFLUENCES: dict[str, Shares] = {
    "EYES": (None, None, None),
    "HEAD": _NECK,
    "NECK": _NECK,
    "SHOULDER": (None, 0.35, 0.8),
    **dict.fromkeys(("TORSO", "WAIST", "LEGS", "WHOLE"), _WAIST),
}
HEAD_ONLY: Shares = (None, None, 1.0)


@dataclass(eq=False)
class ShareTable(Struct):
    """`Shares`, as the kernel reads them."""

    yaw: Vector
    pitch: Vector


def saccade_time(angle: float) -> float:
    """How long the eyes take to jump `angle` [s]: 25 ms and 2.4 ms a degree (Lee and others 2002)."""
    return 0.025 + 0.0024 * math.degrees(angle)


def turn_time(angle: float, shares: Shares) -> float:
    """How long a look takes to get there, with the segments that join in [s]."""
    segments = sum(share is not None for share in shares)
    return 0.2 + 0.12 * segments + (0.15 + 0.1 * segments) * angle if segments else 0.1 + saccade_time(angle)


@cache
def share_table(shares: Shares) -> ShareTable:
    lumbar, thoracic, neck = (KEPT_OUT if share is None else share for share in shares)
    return ShareTable((lumbar, thoracic, neck), (_bent(lumbar), _bent(thoracic), _bent(neck)))


def _bent(share: float) -> float:
    return share if share in (1, KEPT_OUT) else _BENDING * share


@compiled
def bearing(direction: Vector) -> tuple[float, float, float]:
    """The yaw, pitch and length of a vector."""
    x, y, z = direction
    level = math.sqrt(x * x + z * z)
    return math.atan2(x, z), math.atan2(-y, level), math.sqrt(level * level + y * y)


@compiled
def toward(yaw: float, pitch: float) -> Vector:
    """The unit vector with this yaw and pitch."""
    level = math.cos(pitch)
    return math.sin(yaw) * level, -math.sin(pitch), math.cos(yaw) * level
