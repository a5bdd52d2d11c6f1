"""How long a gait takes over a route, and how fast it must go to take a given time."""

import cmath
import math

from realizer.locomotion.gait.anatomy import TOP_SPEED
from realizer.locomotion.gait.gait import ACCELERATION, RESPONSE, TURN_LAG, TURN_RATE, Gait
from realizer.locomotion.navigation.route import BRAKING, Route, corner_speed
from realizer.scene.floor import wrapped

_SLOWEST = 0.3
"""Nobody walks more slowly than this [m/s]; one waits at the goal instead."""
_SETTING_OFF, _LAST_STEP = 0.15, 0.25
"""[s]"""


def travel_time(
    speed: float, gait: Gait, now: float, route: Route, facing: float | None, stopping: bool = False
) -> float:
    """The time until the gait stands at the route's end, facing that way [s]. `stopping`: on its last steps."""
    place, length, pace = gait.place(now), route.length, gait.anatomy.pace
    if stopping:
        turned = gait.turning.end + _LAST_STEP * (gait.turning.end > gait.path.end)
        return max(gait.path.end - 0.1, turned) - now + _turn(gait.turning(gait.turning.end).real, facing, 0.05) * pace
    if length < 0.02:
        return _turn(place.heading, facing, 0.05) * pace + (_SETTING_OFF + 2 * _LAST_STEP) * (facing != place.heading)
    first = route.ahead(0.7) - route.corners[0] or place.ahead
    last = route.end - route.corners[max(len(route.corners) - 2, 0)] or place.ahead
    moving = min(abs(gait.path.velocity(now)) / speed, 1.0)
    speed = min(speed, _SLOWEST + math.sqrt(BRAKING * length * (1 + moving)))
    onward = (gait.path.velocity(now) * first.conjugate()).real / abs(first)
    lacking = 1 - min(onward / speed, 1.5)
    seconds = length / speed + 0.45 * RESPONSE * pace * lacking + lacking * abs(lacking) * speed / (3 * ACCELERATION)
    seconds += (_SETTING_OFF + gait.posture_time) * (not gait.is_active)
    seconds += max(abs(wrapped(cmath.phase(first) - place.heading)) - 0.7, 0) / TURN_RATE * pace
    for _, angle in route.turns():
        seconds += max(speed - corner_speed(angle), 0) ** 2 / (BRAKING * speed)
    return seconds + _LAST_STEP + speed / (10 * BRAKING) + _turn(cmath.phase(last), facing, 1.0) * pace


def speed_for(seconds: float, gait: Gait, now: float, route: Route, facing: float | None) -> float:
    """The speed at which it takes that long, as far as there is one [m/s]."""
    low, high = _SLOWEST * gait.anatomy.pace, TOP_SPEED * gait.anatomy.pace
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if travel_time(middle, gait, now, route, facing) > seconds else (low, middle)
    return high


def _turn(heading: float, facing: float | None, free: float) -> float:
    """What a turn on the spot adds [s]. One of less than `free` [rad] is made on the way."""
    angle = 0.0 if facing is None else abs(wrapped(facing - heading))
    return TURN_LAG / 2 + angle / TURN_RATE if angle > free else 0.0
