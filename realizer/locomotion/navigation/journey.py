"""One walk, from moment to moment: what the legs are to do, and when to give up."""

import cmath
import math

from realizer.locomotion.navigation.automata import Controller
from realizer.locomotion.navigation.giving_way import GivingWay
from realizer.locomotion.navigation.goal import Goal
from realizer.locomotion.navigation.outlook import Body, Outlook, Wish
from realizer.locomotion.navigation.route import BRAKING, Route
from realizer.locomotion.navigation.senses import Senses
from realizer.locomotion.navigation.wayfinder import Wayfinder
from realizer.locomotion.vision.memory import MemoryUpdate
from realizer.locomotion.vision.sight import FIELD
from realizer.scene.floor import wrapped

_STUCK, _PATIENCE, _WANDERING = 3.0, 10.0, 90.0
"""How long it stands before it takes a way to be shut, waits for a person, and walks with nothing gained [s]."""
_HOPE = 1.5
"""With no way, it waits this long for one to open [s]."""
_MOST_SNAGS = 12
_ASTRAY = 30.0
"""It does not go this much further from its goal than it has been [m]."""
_ON_THE_SPOT, _NEAR_ENOUGH = 0.15, 0.6
"""How far short it may stop of a spot, and of the distance to keep from something [m]."""


class Journey:
    """Times are the world's [s]."""

    def __init__(self, senses: Senses, now: float, spot: complex) -> None:
        self.wayfinder, self.controller = Wayfinder(senses, now), Controller()
        self.failure: str | None = None
        """Why it has given up."""
        self.giving_way = GivingWay()
        self._senses = senses
        self._mark, self._moved = spot, now
        self._gained, self._shortest = now, math.inf
        self._nearest, self._toward = math.inf, spot

    def notice(self, now: float, news: MemoryUpdate, spot: complex, goal: Goal) -> None:
        """After a look."""
        self.wayfinder.notice(news, spot, goal)
        self._nearest = min(self._nearest + abs(goal.spot - self._toward), goal.lacking(spot))
        self._toward = goal.spot
        if goal.lacking(spot) > self._nearest + _ASTRAY:
            self.failure = "it finds no way through"
        if news.floor or goal.leads:
            self._gained, self._shortest = now, math.inf

    def rest(self, now: float) -> None:
        """It has stood still for a reason of its own."""
        self._moved = self._gained = now

    def wish(self, now: float, body: Body, goal: Goal, speed: float) -> Wish:
        """What to do next, at this speed at most [m/s]. It never goes where it cannot see."""
        route, (spot, heading) = self.wayfinder.route, body.place
        if now > self.wayfinder.lost_since + _HOPE:
            self.failure = "there is no way through"
        if route is None:
            return Wish(0j, heading)
        route.move_on(spot)
        if not goal.leads:
            speed = min(speed, 0.3 + math.sqrt(2 * BRAKING * route.length))
        seen, solid = self._senses.nearby(spot)
        outlook = Outlook(now, body, goal, route, min(speed, route.safe_speed()), seen, solid, self._senses.people)
        wish = self.controller.wish(outlook)
        self.giving_way.pass_by(outlook)
        self._watch_progress(
            now, spot, route, goal, waits=bool(wish.spot is not None or goal.leads or self.giving_way.goal)
        )
        assert self._senses.image is not None
        unseen = abs(wrapped(cmath.phase(wish.velocity) - self._senses.image.eye.heading)) > 0.4 * FIELD
        if wish.velocity and unseen and (wish.spot is None or abs(wish.spot - spot) > 0.06):
            return Wish(0j, cmath.phase(wish.velocity))
        return wish

    def may_end(self, now: float, spot: complex, goal: Goal) -> bool:
        """The legs are coming to rest on this spot. If that is not near enough, it waits for someone, or gives up."""
        lacking = goal.lacking(spot)
        if lacking <= (_NEAR_ENOUGH if goal.keep else _ON_THE_SPOT):
            return True
        there = [seen for seen in self._senses.people.values() if goal.lacking(seen.spot) < 1]
        if all(now > seen.moved + _PATIENCE / 2 for seen in there):
            self.failure = f"{'someone' if there else 'something'} is in the way, and it stops {lacking:.2f} m short"
        return False

    def _watch_progress(self, now: float, spot: complex, route: Route, goal: Goal, waits: bool) -> None:
        if waits or abs(spot - self._mark) > 0.3:
            self._mark, self._moved = spot, now
        if route.length < self._shortest - 0.3:
            self._gained, self._shortest = now, route.length
        others = (seen.spot for name, seen in self._senses.people.items() if name != goal.id)
        other = min(others, key=lambda where: abs(where - spot), default=complex(math.inf))
        if crowded := abs(other - spot) < 1.5:
            self.giving_way.consider(now, now - self._moved, spot, other)
        if crowded and now > self._moved + _PATIENCE:
            self.failure = "someone stays in the way"
        elif now > self._gained + _WANDERING or len(self.wayfinder.snags) > _MOST_SNAGS:
            self.failure = "it finds no way through"
        elif not crowded and now > self._moved + _STUCK:
            self.wayfinder.snag(route.ahead(0.4))
            self._moved = now
