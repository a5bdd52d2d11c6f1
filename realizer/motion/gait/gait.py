"""A body that goes where it is told to. It knows nothing of the scene.

Its place follows the wanted velocity and heading with the least jerk. Each foot is sent to where that place will be,
and stays where it has landed. It changes only at exact times, so the frame rate has no say in it.
"""

import cmath
import math

from realizer.motion.gait.build import MANNERS, TOP_SPEED, Build, Manner
from realizer.motion.gait.glide import Glide
from realizer.motion.gait.step import Step
from realizer.scene.floor import Place, ramp, wrapped

RESPONSE = 0.7
"""The time in which it takes on a new velocity [s]."""
TURN_RATE = 1.9
"""The mean one of a long turn [rad/s]."""
TURN_LAG = 0.45
"""What any turn takes besides [s]."""

_SIDEWAYS, _BACKWARD = 0.35, 0.5
"""The greatest speeds [m/s]."""
_TAKING_OVER, _LETTING_GO, _FIRST_LIFT = 0.25, 0.5, 0.2
"""To take the legs from the plan, to give them back, and from the first move of the body to that of a foot [s]."""
_COMMITTED = 0.16
"""A foot that lands within this time [s] is not sent elsewhere."""
_TRACK = 0.055
"""How far from the line of a walk the ankles come down [m]."""
_TOED_IN, _TOED_OUT = 0.3, 1.35
"""How far a foot can be put down turned toward the other, and away from it [rad]."""
_APART = 0.11
"""The least width between the ankles [m]."""


class Gait:
    """Times are the world's [s], and never go back. Spots and velocities are as in `scene.floor`."""

    def __init__(self, build: Build, place: Place) -> None:
        self.build = build
        self.path, self.turning = Glide.still(place.spot), Glide.still(place.heading)
        self.running, self.weight = Glide.still(0), Glide.still(0)
        """How far it runs and does not walk, and how far it has the legs; each from 0 to 1."""
        self.glance = Glide.still(place.heading)
        """The heading of the head, which leads a turn."""
        self.feet = [Step.standing(side, self._stance(side, place), 0.0) for side in range(2)]
        """The latest step that each foot has begun."""
        self.steps: list[Step] = []
        """The last few, and the next."""
        self.getting_up = 0.0
        """How long the body needs to leave its posture, or to go back to it [s]."""
        self.has_legs = False
        """Whether it has any say in the pose."""
        self.next_lift = math.inf
        self._free_at = self._released_at = 0.0
        self._has_spot = False

    def place(self, time: float) -> Place:
        return Place(self.path(time), self.turning(time).real)

    def hold(self, time: float) -> float:
        """How far it has the body, from 0 to 1."""
        return min(max(round(self.weight(time).real, 9), 0.0), 1.0)

    @property
    def stands_at(self) -> float:
        """When it has come to rest with its feet together; infinity while there are steps to take."""
        return math.inf if self.next_lift < math.inf else max(step.land for step in self.feet)

    def want(self, now: float, velocity: complex, heading: float, manner: Manner = MANNERS["WALK"]) -> None:
        """Go on at this velocity, facing this way, until told otherwise. Sideways and backward it is slower."""
        self.advance(now)
        velocity *= min(1.0, self.top_speed(cmath.phase(velocity) - self.turning(now).real) / (abs(velocity) or 1))
        if velocity or self._must_turn(heading):
            now = self._set_off(now, velocity, heading)
        if self.next_lift < math.inf and (velocity != self.path.final_velocity or self._has_spot):
            self._has_spot = False
            self.path = self.path.to_velocity(now, velocity, RESPONSE * self.build.pace)
        self._follow(now, heading, float(abs(velocity) > manner.runs_from * self.build.pace))

    def stop_at(self, now: float, spot: complex, heading: float) -> None:
        """Come to rest on a spot that is a step or two away."""
        self.advance(now)
        way = spot - self.path(now)
        if abs(way) > 1e-3 or self._must_turn(heading):
            now = self._set_off(now, way, heading)
        if self.next_lift < math.inf:
            self.path, self._has_spot = self.path.to_rest(now, spot, self.stopping_time(way, now)), True
        self._follow(now, heading, 0.0)

    def halt(self, now: float) -> None:
        """Come to rest as soon as it can."""
        self.advance(now)
        self.want(now, 0j, (self.turning(now) + 0.3 * self.turning.velocity(now)).real)

    def top_speed(self, angle: float) -> float:
        """How fast it can go at this angle to its heading [m/s]."""
        ahead, aside = math.cos(angle), max(abs(math.sin(angle)) - 0.4, 0.0) / 0.6
        if ahead < 0:
            return self.build.pace / math.hypot(ahead / _BACKWARD, math.sin(angle) / _SIDEWAYS)
        return self.build.pace / math.hypot(ahead / TOP_SPEED, aside**2 / _SIDEWAYS)

    def stopping_time(self, way: complex, now: float) -> float:
        """What `stop_at` takes for this way [s]."""
        onward = (self.path.velocity(now) * way.conjugate()).real / (abs(way) or 1)
        creep = 0.5 * min(self.top_speed(cmath.phase(way) - self.turning(now).real), self.build.pace)
        return max(0.5 * self.build.pace, 2 * abs(way) / max(onward, creep + abs(way) / 2))

    def advance(self, time: float) -> None:
        """Lift the feet that are due by `time`."""
        while (now := self.next_lift) <= time:
            step = self.steps[-1]
            self._lift(step, now)
            self.next_lift = math.inf
            if self._needs_step(1 - step.side, now + step.period) or self._needs_step(step.side, step.land):
                self._plan(1 - step.side, now, now + step.period)
            else:
                rests = max(step.land, self.path.end, self.turning.end)
                self.weight = self.weight.to_rest(max(rests, self.weight.end), 0, max(_LETTING_GO, self.getting_up))
                self._released_at = self.weight.end
        self.has_legs = time < self._released_at

    def _must_turn(self, heading: float) -> bool:
        return abs(wrapped(heading - self.turning(self.turning.end).real)) > 1e-3

    def _set_off(self, now: float, way: complex, heading: float) -> float:
        """See that there is a step to come. Returns when the body may move."""
        if self.next_lift == math.inf:
            lacking = 1 - self.hold(now)
            self.weight = self.weight.to_rest(now, 1, max(_TAKING_OVER, self.getting_up * math.sqrt(lacking)))
            self._free_at, self._released_at = self.weight.end - 0.15 if lacking > 0.01 else now, math.inf
            self.has_legs = True
            lift, last = self._free_at + _FIRST_LIFT, self.steps[-1] if self.steps else None
            if last and now < last.land + 0.2:
                self._plan(1 - last.side, now, max(lift, last.lift + last.period))
            else:  # The foot on the inside of a turn goes first.
                place = self.place(now)
                leftward = wrapped(heading - place.heading) + (way / place.ahead).imag
                self._plan(int(leftward < 0.05), now, lift, abs(way))
        return max(now, self._free_at)

    def _follow(self, now: float, heading: float, running: float) -> None:
        if self.next_lift == math.inf:
            return
        if self._must_turn(heading):
            own = self.turning(now).real
            # A turn that is under way decides which way round a half turn goes.
            onward = own + 0.2 * self.turning.velocity(now).real
            angle = onward + wrapped(heading - onward) - own
            self.turning = self.turning.to_rest(now, own + angle, self.build.pace * (TURN_LAG + abs(angle) / TURN_RATE))
        self.glance = self.glance.to_rest(now, self.turning(self.turning.end), 0.5 * self.build.pace)
        if running != round(self.running(self.running.end).real):
            self.running = self.running.to_rest(now, running, 0.8)
        for step in self.feet:
            if step.lift <= now < step.land - _COMMITTED:
                self._aim(step, now)

    def _plan(self, side: int, now: float, lift: float, least_speed: float = 0.0) -> None:
        speed = max(abs(self.path.velocity(lift + 0.2)), least_speed)
        running = min(max(self.running(lift + 0.2).real, 0.0), 1.0)
        period = self.build.step_time(speed, running)
        swing = period * (0.72 + 0.1 * ramp(speed, 0.2, 1.2 * self.build.pace) + 0.54 * running)
        lift = max(lift, self.feet[side].land + 0.15 * self.build.pace)
        foot = self.feet[side]
        step = Step(side, now, lift, lift + swing, period, foot.way, foot.turn, foot.roll, running=running)
        self.steps, self.next_lift = [*self.steps[-3:], step], lift

    def _lift(self, step: Step, now: float) -> None:
        build, before = self.build, self.feet[step.side]
        earlier, pitch = (before.pitch(time, self.place(time), build) for time in (now - 1e-3, now))
        self.feet[step.side] = step
        self._aim(step, now)
        landing = self.place(step.land).inward(step.footprint.spot).real / build.size
        length = abs(step.footprint.spot - before.footprint.spot) / build.size
        step.strike = min(max(1.15 * landing, 0.0), 0.4) * (1 - 0.6 * step.running)
        early, late = 0.018 + 0.022 * ramp(length, 0, 0.8), 0.008 + 0.002 * ramp(length, 0, 1)
        step.heights = build.size * (early + 0.07 * step.running * length), build.size * (late + 0.02 * step.running)
        rate = min((pitch - earlier) / 1e-3, 1.8 / (step.land - now))
        step.roll = Glide.still(pitch, rate, now).swung(now, -step.strike, step.land - now)

    def _aim(self, step: Step, now: float) -> None:
        """A foot lands where the body will be over it, some way into its stance."""
        stance = 2 * step.period - (step.land - step.lift)
        over = step.land + stance * (0.385 - 0.09 * step.running)
        body = Place(self.path(over), self.turning(over + 0.15 * stance).real)
        spot, yaw = self._stance(step.side, body)
        speed = (self.path.velocity(over) / body.ahead).real / self.build.pace
        wide = abs(self.build.stance[step.side].spot.imag) - _TRACK * self.build.size
        spot -= step.sign * 1j * body.ahead * max(wide, 0.0) * ramp(speed, 0.1, 1.0)
        yaw -= 0.3 * self.build.stance[step.side].heading * ramp(speed, 0.1, 1.0)

        other = self.feet[1 - step.side].footprint
        yaw = other.heading + step.sign * min(max(step.sign * (yaw - other.heading), -_TOED_IN), _TOED_OUT)
        between = Place(other.spot, (yaw + other.heading) / 2)
        least = min(_APART * self.build.size, abs(self.build.stance[0].spot - self.build.stance[1].spot))
        spot += step.sign * 1j * between.ahead * max(0.9 * least - step.sign * between.inward(spot).imag, 0.0)
        step.way, step.turn = step.way.swung(now, spot, step.land - now), step.turn.swung(now, yaw, step.land - now)

    def _needs_step(self, side: int, time: float) -> bool:
        """Whether a foot is anywhere but where it will stand at rest."""
        if self.path.final_velocity:
            return True
        rest, foot = self._stance(side, self.place(max(time, self.path.end, self.turning.end))), self.feet[side]
        return abs(rest.spot - foot.footprint.spot) > 0.003 or abs(rest.heading - foot.footprint.heading) > 0.015

    def _stance(self, side: int, body: Place) -> Place:
        own = self.build.stance[side]
        return Place(body.outward(own.spot), body.heading + own.heading)
