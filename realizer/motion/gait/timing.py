"""How long a gait takes over a route, and how fast it must go to take a given time."""

import cmath

from realizer.motion.gait.build import TOP_SPEED
from realizer.motion.gait.gait import RESPONSE, TURN_LAG, TURN_RATE, Gait
from realizer.scene.floor import wrapped
from realizer.scene.navigation.route import BRAKING, Route, corner_speed

_SLOWEST = 0.3
"""Nobody walks more slowly than this [m/s]; one waits at the goal instead."""
_SETTING_OFF, _LAST_STEP = 0.15, 0.2
"""[s]"""


def time_for(speed: float, gait: Gait, now: float, route: Route, facing: float | None, stopping: bool = False) -> float:
    """Until it stands at the route's end, facing that way [s]. If it is `stopping`, it is on its last steps."""
    place, length, pace = gait.place(now), route.length, gait.build.pace
    if stopping:
        heading = gait.turning(gait.turning.end).real
        return max(gait.path.end, gait.turning.end) - now + _LAST_STEP + _turn(heading, facing, 0.05) * pace
    first = route.ahead(0.7) - route.corners[0] or place.ahead
    last = route.end - route.corners[max(len(route.corners) - 2, 0)] or place.ahead
    speed = min(speed, _SLOWEST + (BRAKING * length) ** 0.5)
    onward = (gait.path.velocity(now) * first.conjugate()).real / abs(first)
    seconds = length / speed + 0.6 * RESPONSE * pace * (1 - min(onward / speed, 1.5))
    seconds += (_SETTING_OFF + gait.getting_up) * (not gait.has_legs)
    seconds += max(abs(wrapped(cmath.phase(first) - place.heading)) - 0.5, 0) / TURN_RATE * pace
    for _, angle in route.turns():
        seconds += max(speed - corner_speed(angle), 0) ** 2 / (BRAKING * speed)
    return seconds + 0.25 + speed / (4 * BRAKING) + _LAST_STEP + _turn(cmath.phase(last), facing, 1.0) * pace


def speed_for(seconds: float, gait: Gait, now: float, route: Route, facing: float | None) -> float:
    """The speed at which it takes that long, as far as there is one [m/s]."""
    low, high = _SLOWEST * gait.build.pace, TOP_SPEED * gait.build.pace
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if time_for(middle, gait, now, route, facing) > seconds else (low, middle)
    return high


def _turn(heading: float, facing: float | None, free: float) -> float:
    """What a turn on the spot adds [s]. One of less than `free` [rad] is made on the way."""
    angle = 0.0 if facing is None else abs(wrapped(facing - heading))
    return TURN_LAG / 2 + angle / TURN_RATE if angle > free else 0.0
