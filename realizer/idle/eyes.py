"""Blinks, and where the eyes go when BML leaves them free."""

import math

from realizer.idle.activity import Activity
from realizer.idle.generator import IdleGenerator
from realizer.motion.gaze import saccade_time
from realizer.motion.idle_signals import IdleSignals, Signal

_EMITTER = "bmlt:blinkemitter"

# By whether the character speaks.
_BETWEEN_BLINKS = {False: 60 / 16, True: 60 / 24}
"""Seconds (Bentivoglio 1997); gaze shifts bring some forward."""
_AT_PARTNER, _AWAY = {False: 7.9, True: 3.1}, {False: 0.43, True: 0.93}
"""Seconds (Lee, Badler and Badler 2002)."""

_LONG_TURN, _GIVING = 3.0, 1.0
"""People look away as they take a turn of the first length, and at their partner for its end (Kendon 1967) [s]."""
_LONGEST_PAUSE = 2.0
"""Within a turn [s]."""

_BLINK = (0.085, 0.03, 0.185)
_BETWEEN_LIDS = 0.6
"""No blink follows another sooner than this [s]."""
_SURE_BLINK = math.radians(33)
"""A gaze shift this large nearly always has a blink (Evinger 1994)."""
_FACE = [(math.radians(yaw), math.radians(pitch)) for yaw, pitch in ((-1.2, 0), (1.2, 0), (0, 1.8), (0, 0))]
"""A partner's eyes, mouth and the bridge of the nose."""
_WAYS = [way * math.pi / 4 for way in (*range(8), *range(0, 8, 2))]
_HEAD_SHARE = 0.4


class Blinking(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._last = self._last_shift = -math.inf
        self._speaks = False
        self._next = self.due = now + self._wait(now) * self.random.uniform(0.3, 1)

    def notice(self, now: float, before: Activity) -> None:
        spoke, self._speaks = self._speaks, self.activity.has_turn
        if self.activity.emitters.get(_EMITTER) is not before.emitters.get(_EMITTER):
            self._next = now + self._wait(now)
        elif _EMITTER not in before.emitters:
            self._next = now + (self._next - now) * _BETWEEN_BLINKS[self._speaks] / _BETWEEN_BLINKS[spoke]
        self._plan(now)

    def act(self, now: float) -> None:
        if now >= self._next:
            self._blink(now)
        for time, angle in self.activity.shifts:
            if time == now > self._last_shift:
                self._last_shift = now
                self.shift(now, angle)
        self._plan(now)

    def shift(self, now: float, angle: float) -> None:
        """The eyes jump by `angle` [rad]: the further, the likelier a blink."""
        if self.random.random() < (angle / _SURE_BLINK) ** 2:
            self._blink(now)
            self._plan(now)

    def _blink(self, now: float) -> None:
        if now < (free := max(self._last + _BETWEEN_LIDS, self.activity.has_lids_until)):
            self._next = max(self._next, free)
            return
        pace = self.random.uniform(0.9, 1.15) / min(self.tempo, 1.0)
        self.signals.pulse(Signal.BLINK, now, 1.0, [pace * time for time in _BLINK])
        self._last, self._next = now, now + self._wait(now)

    def _wait(self, now: float) -> float:
        return self.emitted(_EMITTER, now, _BETWEEN_LIDS) or self.about(_BETWEEN_BLINKS[self._speaks], 0.6)

    def _plan(self, now: float) -> None:
        self.due = self._next
        for time, _ in self.activity.shifts:
            if now <= time < self.due and time > self._last_shift:
                self.due = time


class Glancing(IdleGenerator):
    """The eyes wander over a face straight ahead, and now and then away from it. The head goes a little along."""

    def __init__(self, signals: IdleSignals, seed: str, now: float, blinking: Blinking) -> None:
        super().__init__(signals, seed, now)
        self._blinking = blinking
        self._speaks = self._away = False
        self._point = (0.0, 0.0)
        self._turn_start, self._turn_end = -math.inf, -math.inf
        """Of the character's speech, as far as that is known. The start is forgotten once the eyes have left."""
        self._turns_at = now + 1 + self.random.random() * _AT_PARTNER[False]
        self.due = now + self.about(1.0)

    def notice(self, now: float, before: Activity) -> None:
        activity, spoke = self.activity, self._speaks
        self._speaks = activity.has_turn
        if activity.has_head and not before.has_head:
            self._turn_head(now, 0.0, 0.0, 0.33)
        if self._speaks:
            self._follow_turn(now, is_new=not spoke)
        elif spoke:
            self._turns_at = now + (0.15 if self._away else self.about(_AT_PARTNER[False]))
        if self._away and activity.gazes:
            self._turns_at = now
        self.due = min(self.due, self._turns_at)

    def _follow_turn(self, now: float, *, is_new: bool) -> None:
        """Streamed speech may prove to be a long turn only when it has begun."""
        self._turn_end = _end_of_turn(self.activity, now)
        if is_new:
            self._turn_start = now
        if self._turn_end - self._turn_start >= _LONG_TURN and now - self._turn_start < _LONG_TURN:
            self._turn_start = -math.inf
            self._turns_at = now + (_AWAY[True] if self._away else self.random.uniform(0.1, 0.35))
        elif self._away and is_new:
            self._turns_at = min(self._turns_at, now + 0.15)

    def act(self, now: float) -> None:
        was_away = self._away
        if now >= self._turns_at:
            left = self._turn_end - _GIVING - now if self._speaks else math.inf
            self._away = not was_away and not self.activity.gazes and left > _AWAY[True]
            stay = self.about((_AWAY if self._away else _AT_PARTNER)[self._speaks], 0.4)
            self._turns_at = now + (min(stay, left) if self._away else stay)
        if self._away:
            way, angle = self.random.choice(_WAYS), math.radians(min(6 + self.random.expovariate(1 / 5), 20))
            point = angle * math.cos(way), angle * math.sin(way) * 0.7
        else:
            point = self.random.choice([point for point in _FACE if point != self._point])
        start = self.signals.value(Signal.EYE_YAW, now), self.signals.value(Signal.EYE_PITCH, now)
        angle, self._point = math.dist(start, point), point
        self.signals.go(Signal.EYE_YAW, now, point[0], saccade_time(angle))
        self.signals.go(Signal.EYE_PITCH, now, point[1], saccade_time(angle))
        if not self.activity.gazes:
            self._blinking.shift(now, angle)
            if not self.activity.has_head:
                yaw, pitch = (_HEAD_SHARE * part + self.random.gauss(0, 0.008) for part in point)
                self._turn_head(now, yaw, pitch, 0.5 if self._away or was_away else 0.9)
        next_look = now + 0.3 + self.about(0.9)
        self.due = self._turns_at if self._away or next_look > self._turns_at - 0.3 else next_look

    def _turn_head(self, now: float, yaw: float, pitch: float, seconds: float) -> None:
        self.signals.go(Signal.GLANCE_YAW, now, yaw, seconds)
        self.signals.go(Signal.GLANCE_PITCH, now, pitch, seconds)


def _end_of_turn(activity: Activity, now: float) -> float:
    end = now
    for spoken in activity.spoken.values():
        if spoken.start - end < _LONGEST_PAUSE:
            end = max(end, spoken.end)
    return end
