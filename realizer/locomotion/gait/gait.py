"""Footstep planning: a body walks at the velocity and heading that it is given. It knows nothing of the scene.

Its place follows the wanted velocity and heading with the least jerk. Each foot is sent to where that place will be,
and stays where it has landed. It changes only at exact times, so it does not depend on the frame rate.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct
from realizer.body.easing import clamp, ramp
from realizer.locomotion.gait.anatomy import MANNERS, TOP_SPEED, Anatomy, Manner
from realizer.locomotion.gait.quintic import Quintic, value_at
from realizer.locomotion.gait.step import HEEL_OFF_TIME, Step, pitch_at
from realizer.scene.floor import Place, wrapped

RESPONSE = 0.7
"""The least time in which it takes on a new velocity [s]."""
TURN_RATE = 1.9
"""The mean rate of a long turn [rad/s]."""
TURN_LAG = 0.45
"""What any turn takes besides [s]."""

_SIDEWAYS, _BACKWARD = 0.35, 0.5
"""The greatest speeds [m/s]."""
ACCELERATION, _DECELERATION = 1.6, 3.0
"""Mean rates [m/s^2]."""
_LONGEST_STEP = 0.9
"""Of a walk [m]."""
_SNAP_TO_REST = 0.13
"""A foot that would land this near to where it will stand at rest [m] lands there."""
_FURTHEST = 0.34
"""The furthest that a foot lands from the body [m]."""
_TRAILING = 0.6
"""A foot that would be left further behind than this [m] lifts early."""
_BLEND_IN, _BLEND_OUT = 0.25, 0.5
"""To blend the gait's legs in over those of the animation plan, and out again [s]."""
_HEAD_RETURN = 0.8
"""For a head that looks back to come round to the way [s]."""
_COMMITTED = 0.16
"""A foot that lands within this time [s] is not sent elsewhere."""
_HALF_STEP_WIDTH = 0.055
"""How far from the line of a walk the ankles come down [m]."""
_TOED_IN, _TOED_OUT = 0.3, 1.35
"""How far a foot can be put down turned toward the other, and away from it [rad]."""
_APART = 0.11
"""The least width between the ankles [m]."""


@dataclass(eq=False)
class Walk(Struct):
    """What the kernel reads of a `Gait` that is active."""

    anatomy: Anatomy
    path: Quintic
    turning: Quintic
    running: Quintic
    weight: Quintic
    looks_ahead: Quintic
    head_heading: Quintic
    feet: Sequence[Step]
    steps: Sequence[Step]


@dataclass(eq=False)
class GaitTable(Struct):
    """A `Gait` until it next changes: its walk, or else the place where it stands."""

    walk: Walk | None
    spot: complex
    heading: float


@compiled
def place_at(gait: GaitTable, time: float) -> Place:
    if gait.walk:
        return Place(value_at(gait.walk.path, time), value_at(gait.walk.turning, time).real)
    return Place(gait.spot, gait.heading)


@compiled
def weight_of_gait(gait: GaitTable, time: float) -> float:
    """Its blend weight over the animation plan, from 0 to 1."""
    return _as_weight(value_at(gait.walk.weight, time)) if gait.walk else 0.0


@compiled
def _as_weight(value: complex) -> float:
    """Rounded, so that the end of a blend is exactly 0 or 1."""
    return clamp(round(value.real * 1e9) / 1e9, 0.0, 1.0)


class Gait:
    """The path of one character over the floor, and its footsteps along that path.

    Times are the world's [s], and never go back. Spots and velocities are complex numbers, as in `scene.floor`.
    """

    def __init__(self, anatomy: Anatomy, place: Place) -> None:
        self.anatomy = anatomy
        self.path, self.turning = Quintic.linear(place.spot), Quintic.linear(place.heading)
        self.running, self.weight = Quintic.linear(0), Quintic.linear(0)
        """How far it runs and does not walk, and its blend weight; each from 0 to 1."""
        self.looks_ahead = Quintic.linear(0)
        """How far the head is kept to the way, from 0 to 1."""
        self.head_heading = Quintic.linear(place.heading)
        """The heading of the head, which leads a turn."""
        self.feet = [Step.standing(side, self._stance(side, place)) for side in range(2)]
        """The latest step that each foot has begun."""
        self.steps: list[Step] = []
        """The last few, and the next."""
        self.posture_time = 0.0
        """How long the body needs to leave its posture, or to go back to it [s]."""
        self.is_active = False
        """Whether it affects the pose."""
        self.next_lift = math.inf
        self._free_at = self._released_at = 0.0
        self._wanted: complex | None = 0j
        """The velocity; None while it stops on a spot."""
        self._runs = False
        self._stands = place
        """Its place while it is not active."""

    @cached_property
    def table(self) -> GaitTable:
        """It is made anew after each change."""
        walk = None
        if self.is_active:
            curves = self.path, self.turning, self.running, self.weight, self.looks_ahead, self.head_heading
            walk = Walk(self.anatomy, *curves, [*map(replace, self.feet)], [*map(replace, self.steps)])
        return GaitTable(walk, *self._stands)

    def place(self, time: float) -> Place:
        return Place(self.path(time), self.turning(time).real) if self.is_active else self._stands

    def weight_at(self, time: float) -> float:
        """Its blend weight over the animation plan, from 0 to 1."""
        return _as_weight(self.weight(time))

    @property
    def stands_at(self) -> float:
        """When it has come to rest with its feet together; infinity while there are steps to take."""
        return math.inf if self.next_lift < math.inf else max(foot.land for foot in self.feet)

    def set_velocity(self, now: float, velocity: complex, heading: float, manner: Manner = MANNERS["WALK"]) -> None:
        """Go on at this velocity, facing this way, until told otherwise. Sideways and backward it is slower."""
        self.advance(now)
        self._forget_table()
        most = min(self.top_speed(cmath.phase(velocity) - facing) for facing in (self.turning(now).real, heading))
        velocity *= min(1.0, most / (abs(velocity) or 1))
        changed, self._wanted = velocity != self._wanted, velocity
        self._runs = abs(velocity) > manner.runs_from * self.anatomy.pace
        if velocity or self._must_turn(heading):
            now = self._start_stepping(now, velocity, heading)
        if changed and self.next_lift < math.inf:
            self._accelerate(now, velocity)
        self._turn_to(now, heading)

    def stop_at(self, now: float, spot: complex, heading: float) -> None:
        """Come to rest on a spot that is a step or two away."""
        self.advance(now)
        self._forget_table()
        way = spot - self.path(now)
        self._wanted, self._runs = None, False
        if abs(way) > 1e-3 or self._must_turn(heading):
            now = self._start_stepping(now, way, heading)
        if self.next_lift < math.inf:
            self.path = self.path.to_rest(now, spot, self.stopping_time(way, now))
        self._turn_to(now, heading)

    def halt(self, now: float) -> None:
        """Come to rest as soon as it can."""
        self.advance(now)
        self.set_velocity(now, 0j, (self.turning(now) + 0.3 * self.turning.velocity(now)).real)

    def response(self, now: float, velocity: complex) -> float:
        """The time in which it takes on this velocity [s]."""
        present = self.path.velocity(now)
        most = ACCELERATION if abs(velocity) > abs(present) else _DECELERATION
        return max(RESPONSE * self.anatomy.pace, abs(velocity - present) / most)

    def top_speed(self, angle: float) -> float:
        """How fast it can go at this angle to its heading [m/s]."""
        ahead, aside = math.cos(angle), abs(math.sin(angle))
        onward = TOP_SPEED if ahead > 0 else _BACKWARD
        return self.anatomy.pace / max(abs(ahead) / onward, aside / (_SIDEWAYS * (1 + 0.7 * max(ahead, 0))))

    def stopping_time(self, way: complex, now: float) -> float:
        """What `stop_at` takes for this way [s]."""
        onward = (self.path.velocity(now) * way.conjugate()).real / (abs(way) or 1)
        creep = 0.5 * min(self.top_speed(cmath.phase(way) - self.turning(now).real), self.anatomy.pace)
        return max(0.5 * self.anatomy.pace, 2 * abs(way) / max(onward, creep + abs(way) / 2))

    def advance(self, time: float) -> None:
        """Lift the feet that are due by `time`."""
        while (now := self.next_lift) <= time:
            self._forget_table()
            step = self.steps[-1]
            self._lift(step, now)
            self.next_lift = math.inf
            if self._needs_step(1 - step.side, now + step.period) or self._needs_step(step.side, step.land):
                self._plan(1 - step.side, now, step.next_lift)
                if self._wanted and self._wanted != self.path.final_velocity:
                    self._accelerate(now, self._wanted)
                    self._aim(step, now)
            else:
                rests = max(step.land, self.path.end, self.turning.end)
                self.weight = self.weight.to_rest(max(rests, self.weight.end), 0, max(_BLEND_OUT, self.posture_time))
                self.looks_ahead = self.looks_ahead.to_rest(now, 0, self.weight.end - now)
                self._released_at = self.weight.end
        if self.is_active and time >= self._released_at:
            self._stands, self.is_active = self.place(time), False
            self._forget_table()

    def _forget_table(self) -> None:
        vars(self).pop("table", None)

    def _accelerate(self, now: float, velocity: complex) -> None:
        """Change the path to this velocity, limited to what the planned steps can cover."""
        steps = (step for step in self.steps if step.land > now)
        most = min(self.anatomy.size * (_LONGEST_STEP + 0.6 * step.running) / step.period for step in steps)
        most = max(most, abs(self.path.velocity(now)))
        velocity *= min(1.0, most / (abs(velocity) or 1))
        self.path = self.path.to_velocity(now, velocity, self.response(now, velocity))

    def _must_turn(self, heading: float) -> bool:
        return abs(wrapped(heading - self.turning(self.turning.end).real)) > 1e-3

    def _start_stepping(self, now: float, way: complex, heading: float) -> float:
        """See that there is a step to come. Returns when the body may move."""
        if self.next_lift == math.inf:
            lacking = 1 - self.weight_at(now)
            self.weight = self.weight.to_rest(now, 1, max(_BLEND_IN, self.posture_time * math.sqrt(lacking)))
            self.looks_ahead = self.looks_ahead.to_rest(now, 1, _HEAD_RETURN)
            self._free_at, self._released_at = self.weight.end - 0.15 if lacking > 0.01 else now, math.inf
            self.is_active = True
            lift, last = self._free_at + HEEL_OFF_TIME, self.steps[-1] if self.steps else None
            if last and now < last.land + 0.2:
                self._plan(1 - last.side, now, max(lift, last.next_lift))
            else:  # The foot on the inside of a turn goes first.
                place = self.place(now)
                leftward = wrapped(heading - place.heading) + (way / place.ahead).imag
                self._plan(int(leftward < 0.05), now, lift)
        return max(now, self._free_at)

    def _turn_to(self, now: float, heading: float) -> None:
        """Turn body and head to this heading, and fit the steps to the new path."""
        if self.next_lift == math.inf:
            return
        if self._must_turn(heading):
            own = self.turning(now).real
            # A turn that is under way decides which way round a half turn goes.
            onward = own + 0.2 * self.turning.velocity(now).real
            angle = onward + wrapped(heading - onward) - own
            self.turning = self.turning.to_rest(
                now, own + angle, self.anatomy.pace * (TURN_LAG + abs(angle) / TURN_RATE)
            )
        self.head_heading = self.head_heading.to_rest(now, self.turning(self.turning.end), 0.5 * self.anatomy.pace)
        for step in self.feet:
            if step.lift <= now < step.land - _COMMITTED:
                self._aim(step, now)
        self._schedule_lift(now)

    def _schedule_lift(self, now: float) -> None:
        """Lift the next foot earlier if it would trail too far. It lands as planned, which keeps the rhythm."""
        step = self.steps[-1]
        spot, earliest = self.feet[step.side].footprint.spot, max(now, self.feet[step.side].land + 0.12)
        step.lift = self.next_lift = max(step.land - step.swing, now)
        while step.lift - 0.02 >= earliest and abs(self.path(step.lift) - spot) > _TRAILING * self.anatomy.size:
            step.lift = self.next_lift = step.lift - 0.02

    def _plan(self, side: int, now: float, lift: float) -> None:
        """Plan the next step of this foot, which lifts at about `lift`."""
        speed = max(abs(self.path.velocity(lift + 0.3)), abs(self._wanted or 0))
        running = min(max(self.feet[1 - side].running + (0.5 if self._runs else -0.5), 0.0), 1.0)
        running *= ramp(abs(self.path.velocity(lift + 0.3)) / self.anatomy.pace, 0.4, 1.2)
        period = self.anatomy.step_time(speed, running)
        swing = period * (0.72 + 0.1 * ramp(speed, 0.2, 1.2 * self.anatomy.pace) + 0.54 * running)
        foot = self.feet[side]
        lift = foot.lifts_again = max(lift, foot.land + HEEL_OFF_TIME)
        step = Step(side, now, lift, lift + swing, swing, period, foot.path, foot.turn, foot.roll, running=running)
        self.steps, self.next_lift = [*self.steps[-3:], step], lift
        self._schedule_lift(now)

    def _lift(self, step: Step, now: float) -> None:
        """Begin the swing of a planned step."""
        anatomy, before = self.anatomy, self.feet[step.side]
        earlier, pitch = (pitch_at(before, time, self.place(time), anatomy) for time in (now - 1e-3, now))
        self.feet[step.side], step.path, step.turn = step, before.path, before.turn
        self.running = self.running.to_rest(now, step.running, step.period)
        self._aim(step, now)
        landing = self.place(step.land).to_local(step.footprint.spot).real / anatomy.size
        length = abs(step.footprint.spot - before.footprint.spot) / anatomy.size
        step.strike = min(max(1.15 * landing, 0.0), 0.4) * (1 - 0.6 * step.running)
        early, late = 0.018 + 0.022 * ramp(length, 0, 0.8), 0.008 + 0.002 * ramp(length, 0, 1)
        step.heights = (
            anatomy.size * (early + 0.07 * step.running * length),
            anatomy.size * (late + 0.02 * step.running),
        )
        rate = min((pitch - earlier) / 1e-3, 1.8 / (step.land - now))
        step.roll = Quintic.linear(pitch, rate, now).to_rest_cubic(now, -step.strike, step.land - now)

    def _aim(self, step: Step, now: float) -> None:
        """A foot lands where the body will be over it, some way into its stance."""
        stance = 2 * step.period - step.swing
        over = step.land + stance * (0.385 - 0.09 * step.running)
        landing = self.path(step.land)
        ahead = self.path(over) - landing
        ahead *= min(1.0, _FURTHEST * self.anatomy.size / (abs(ahead) or 1))
        body = Place(landing + ahead, self.turning(over + 0.15 * stance).real)
        spot, yaw = self._stance(step.side, body)
        if not self._wanted:  # A walker who is nearly there takes no extra step.
            rest = self._stance(step.side, self.place(max(self.path.end, self.turning.end)))
            if abs(rest.spot - spot) < _SNAP_TO_REST * self.anatomy.size and abs(rest.heading - yaw) < 0.3:
                (spot, yaw), over = rest, self.path.end
        speed = (self.path.velocity(over) / body.ahead).real / self.anatomy.pace
        wide = abs(self.anatomy.stands_on[step.side].imag) - _HALF_STEP_WIDTH * self.anatomy.size
        spot -= step.sign * 1j * body.ahead * max(wide, 0.0) * ramp(speed, 0.1, 1.0)
        yaw -= 0.3 * self.anatomy.toed_out[step.side] * ramp(speed, 0.1, 1.0)

        other = self.feet[1 - step.side].footprint
        yaw = other.heading + step.sign * min(max(step.sign * (yaw - other.heading), -_TOED_IN), _TOED_OUT)
        between = Place(other.spot, (yaw + other.heading) / 2)
        least = min(_APART * self.anatomy.size, abs(self.anatomy.stands_on[0] - self.anatomy.stands_on[1]))
        spot += step.sign * 1j * between.ahead * max(0.9 * least - step.sign * between.to_local(spot).imag, 0.0)
        step.path, step.turn = (
            step.path.to_rest_cubic(now, spot, step.land - now),
            step.turn.to_rest_cubic(now, yaw, step.land - now),
        )

    def _needs_step(self, side: int, time: float) -> bool:
        """Whether a foot is anywhere but where it will stand at rest."""
        if self._wanted:
            return True
        rest, foot = self._stance(side, self.place(max(time, self.path.end, self.turning.end))), self.feet[side]
        return abs(rest.spot - foot.footprint.spot) > 0.003 or abs(rest.heading - foot.footprint.heading) > 0.015

    def _stance(self, side: int, body: Place) -> Place:
        return Place(body.to_world(self.anatomy.stands_on[side]), body.heading + self.anatomy.toed_out[side])
