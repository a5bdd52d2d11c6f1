"""One character's plan: the cues that wait, the layers that play, and what carries it over a change."""

from bisect import bisect_right
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from itertools import filterfalse, takewhile
from math import inf
from operator import attrgetter

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.skeleton import Rest
from realizer.live.driver import Driver
from realizer.locomotion.gait.build import Build
from realizer.locomotion.gait.gait import Gait
from realizer.motion.clip import PARTS
from realizer.player import carry
from realizer.player.carry import Carry
from realizer.player.control import Control, Transition
from realizer.player.cue import Cue, Setting
from realizer.player.envelope import Envelope
from realizer.player.gestures import Gesture, Playback, time_to_unbend
from realizer.player.layers import ClipLayer, GazeLayer, Layer, Level
from realizer.player.life.life import Life
from realizer.player.loudspeaker import Loudspeaker
from realizer.player.mixer import Mix
from realizer.player.moment import Moment
from realizer.player.physique import Physique
from realizer.player.postures import making_way, ways_back
from realizer.player.stack import Stack
from realizer.player.standing import time_to_stand
from realizer.player.steering import Steering
from realizer.player.voice import Speech
from realizer.scene.floor import Place
from realizer.scene.targets import Target
from realizer.speech.lips import LIP_MARGIN

_FORESEEN = 200
"""How many of the cues that wait idle life takes into account."""
_FALLEN = attrgetter("weight.fallen")


class Player:
    """Times are the world's [s], and never go back. Cues come in groups, each under a key of the caller's."""

    def __init__(self, rest: Rest, time: float, life: Life, balances: bool, place: Place) -> None:
        self.rest = rest
        self.life = life
        self.physique = Physique(rest, balances)
        self.gait = Gait(Build.of(rest.skeleton, rest.root, rest.rotations), place)
        self.stack = Stack()
        self.loudspeaker = Loudspeaker(time)
        self.driver: Driver | None = None
        self._cues: dict[Hashable, Sequence[Cue]] = {}
        self._waiting: list[Cue] = []
        self._playing: dict[Cue, Sequence[Layer]] = {}
        self._carries: list[Carry] = []
        self._steering = Steering(self.physique, self.predict)
        self._next_event = inf

    @property
    def is_still(self) -> bool:
        """Whether nothing that was asked for will move any more."""
        return self._next_event == inf and self.physique.is_still and not (self.gait.has_legs or self.driver)

    @property
    def next_change(self) -> float:
        """When a layer next begins or ends [s]."""
        return self._next_event

    @property
    def cues(self) -> list[Cue]:
        """Those that play and those that wait, in the order of their starts."""
        return [*self._playing, *self._waiting]

    def weight_of(self, key: Hashable) -> Envelope | None:
        """How the first cue under this key comes and goes, while it plays."""
        return next((self._playing[cue][0].weight for cue in self._cues.get(key, ())[:1] if cue in self._playing), None)

    def needs_tick(self, time: float) -> bool:
        """Whether it is simulated or follows someone's body; or its plan changes by `time`, so that it may be."""
        return self._next_event <= time or self.physique.is_active or self.stack.aims_at_people

    def update(self, now: float, cues: Mapping[Hashable, Sequence[Cue]]) -> None:
        """Give these keys new cues. With none, what a key was doing is broken off."""
        self.advance(now)
        old = {cue: (key, id(cue.act)) for key in cues for cue in self._cues.pop(key, ())}
        self._cues |= {key: group for key, group in cues.items() if group}
        new = [cue for group in cues.values() for cue in group]
        self._sound(old, new, now)
        waiting = [*filterfalse(old.__contains__, self._waiting)] if old else self._waiting
        ahead = bisect_right(waiting, min(map(_order, new), default=(inf, inf)), key=_order)  # A queue may be long.
        self._waiting = waiting[:ahead] + sorted([*waiting[ahead:], *new], key=_order)
        # A cue that is only retimed goes on from where it is. Any other change takes a carry.
        leaving = {old[cue]: self._playing[cue] for cue in old if cue in self._playing}
        heirs = {
            cue: leaving.get((key, id(cue.act))) for key, group in cues.items() for cue in group if _begins(cue) < now
        }
        going_on = {(key, id(cue.act)) for key, group in cues.items() for cue in group}
        broken_off = {cue: self._playing[cue] for cue in old if cue in self._playing and old[cue] not in going_on}
        self._playing = {cue: layers for cue, layers in self._playing.items() if cue not in old}
        self._playing |= ways_back(broken_off, self._playing, now)
        self._hand_over(now, {cue.act.part for cue in new})
        self._begin(now, takewhile(lambda cue: _begins(cue) < now, self._waiting))
        resumed = {cue: previous for cue, previous in heirs.items() if previous}
        for cue, previous in resumed.items():
            self._playing[cue] = [a.resumed(b, now) for a, b in zip(self._playing[cue], previous, strict=True)]
        seamless = len(resumed) == len(leaving) == len(heirs) and all(
            a.weight.size == b.weight.size
            for cue in resumed
            for a, b in zip(self._playing[cue], resumed[cue], strict=True)
        )
        self._restack(now, None if seamless else self._poses(now, self._carries))
        self._find_next_event(now)

    def reset(self, now: float) -> None:
        """Break everything off, and undo every shift."""
        self.update(now, dict.fromkeys(self._cues, ()))

    @contextmanager
    def changing(self, now: float, *, needed: bool = True, looking_back: bool = False) -> Iterator[None]:
        """Whatever is changed inside, the body goes on from where it is at `now`, at the speed that it has."""
        self.life.advance(now)
        self.gait.advance(now)
        old = self._poses(now, self._carries, looking_back) if needed else None
        positions = {target: target.position for target in self.stack.targets} if needed else {}
        yield
        if needed:
            unmoved = {target for target, position in positions.items() if target.position is position}
            for cue, layers in self._playing.items():
                self._playing[cue] = [self._fitted(layer, now, unmoved) for layer in layers]
        self._restack(now, old, looking_back)

    def _restack(self, now: float, old: carry.Poses | None, looking_back: bool = False) -> None:
        stack = self._stacked()
        if any(each.controls or each.transitions for each in (stack, self.stack)):
            old = old or self._poses(now, self._carries)
            # Additive motion goes on above a course, so that begins without it.
            self.stack, added = replace(self.stack, added=()), self.stack.added
            bare = self._poses(now, self._carries, looking_back) if added else old
            for course in self._steering.follow(now, stack, bare):
                self._carries = [carried.without(course.joints) for carried in self._carries]
        if stack.body != self.stack.body:
            self.gait.getting_up = max(time_to_stand(stack, self.rest), time_to_unbend(stack.body, self.rest))
        self.stack = stack
        holds = [self.gait.hold(time) if self.gait.has_legs else 0.0 for time in (now, now + carry.STEP)]
        if old and (carried := carry.carry_over(now, old, self._poses(now, ()), self._carries, holds)):
            self._carries = [*self._carries, carried]
            self._next_event = min(self._next_event, carried.end)

    def advance(self, time: float) -> None:
        """Begin and end the layers that are due by `time`, each at its own exact moment."""
        while (now := self._next_event) <= time:
            self._carries = [carried for carried in self._carries if carried.end > now]
            ended, due = self._due(now)
            leaves, comes = any(map(_is_abrupt, ended)), any(map(_is_abrupt, due))
            # A posture that a walk has faded does not hide the one that it replaces.
            uncovers = self.gait.has_legs and bool(self._superseded(now))
            with self.changing(now, needed=leaves or comes or uncovers, looking_back=leaves):
                self._pass(now, ended, due)
            self._find_next_event(now)
        if self.life.due <= time:
            self.life.advance(time)
        if self.gait.has_legs:
            self.gait.advance(time)

    def moment(self, time: float) -> Moment:
        """The plan at `time`, for the mixer."""
        gait = self.gait
        return Moment(
            self.rest,
            self.stack,
            time,
            gait.place(time),
            self._carries,
            self.life.signals,
            self._steering.courses,
            self.physique.sway.at(time),
            gait if gait.has_legs else None,
        )

    def predict(self, time: float) -> tuple[Stack, carry.Poses]:
        """The layers at a future time, and their pose then and a step later. Physics, gait and life are left out."""
        ahead = copy(self)
        ahead._playing = dict(self._playing)
        for now in sorted({time, *(_begins(cue) for cue in self._waiting if _begins(cue) < time)}):
            ahead._pass(now, *ahead._due(now))
        stack = replace(ahead._stacked(), added=())
        place = self.gait.place(min(time, self.gait.path.end))
        mix = Mix([Moment(self.rest, stack, moment, place) for moment in (time, time + carry.STEP)])
        return stack, carry.Poses(mix.rotations, mix.shifts, mix.faces)

    def _stacked(self) -> Stack:
        return Stack.of(layer for layers in self._playing.values() for layer in layers)

    def _due(self, now: float) -> tuple[list[Cue], list[Cue]]:
        """The cues that end by `now`, and those that begin."""
        ended = [cue for cue, layers in self._playing.items() if _ends(layers) <= now]
        return ended, list(takewhile(lambda cue: _begins(cue) <= now, self._waiting))

    def _pass(self, now: float, ended: Sequence[Cue], due: Sequence[Cue]) -> None:
        self._forget([*ended, *self._superseded(now)])
        self._begin(now, due)

    def _sound(self, old: Iterable[Cue], new: Iterable[Cue], now: float) -> None:
        """A stretch of speech that is cued again goes on; any other that was cued is cut."""
        spoken = {(cue.dials, cue.act.at + cue.act.first): (cue, cue.act) for cue in new if isinstance(cue.act, Speech)}
        for cue in old:
            if isinstance(cue.act, Speech) and (cue.dials, cue.act.at + cue.act.first) not in spoken:
                self.loudspeaker.cut((cue.dials, cue.act.at + cue.act.first), now)
        for key, (cue, act) in spoken.items():
            self.loudspeaker.play(key, act.utterance.samples, cue.times["start"], (act.first, act.last), cue.dials)

    def _begin(self, now: float, cues: Iterable[Cue]) -> None:
        due = list(cues)
        self._waiting = self._waiting[len(due) :]
        for cue in due:
            self._playing[cue] = ()
        self._playing = dict(sorted(self._playing.items(), key=lambda entry: _order(entry[0])))
        for cue in due:
            layers = cue.act.layers(cue.times, self._setting(cue))
            self._playing[cue] = [self._fitted(replace(layer, dials=cue.dials), now) for layer in layers]
            if _begins(cue) >= now:  # Not again when it is retimed.
                self._playing |= making_way(self._playing, cue)
        if any(cue.act.part == "posture" for cue in due):
            self._hand_over(now, PARTS)

    def _fitted(self, layer: Layer, now: float, unmoved: Container[Target] = ()) -> Layer:
        if isinstance(layer, GazeLayer) and layer.target not in unmoved:
            return layer.aimed(self.gait.place(now))
        return layer.fitted()

    def _hand_over(self, now: float, parts: Container[str]) -> None:
        """Tell gestures that have yet to retract of what now comes after them, or lies beneath them."""
        for cue, (layer, *_) in self._playing.items():
            if isinstance(cue.act, Gesture) and cue.act.part in parts and now <= layer.weight.fall < inf:
                assert isinstance(layer, ClipLayer)
                (fresh,) = cue.act.layers(cue.times, self._setting(cue))
                if now <= fresh.weight.fall:
                    weight = replace(layer.weight, fall=fresh.weight.fall, fallen=fresh.weight.fallen)
                    # A detour has no effect at full weight, and so can be changed then.
                    detour = (fresh if weight.at(now) == 1 else layer).detour
                    self._playing[cue] = [replace(layer, weight=weight, detour=detour)]

    def _setting(self, cue: Cue) -> Setting:
        cues = list(self._playing)
        place = cues.index(cue)
        below = [layer for under in cues[:place] for layer in self._playing[under] if isinstance(layer, ClipLayer)]
        ground = self.rest.rotations
        for layer in below:
            if layer.level <= Level.HELD and layer.weight.risen <= cue.times["start"] < layer.weight.fall:
                ground = layer.clip.over(ground, -1)

        def upcoming(time: float) -> list[Cue]:
            later = [*cues[place + 1 :], *takewhile(lambda other: _begins(other) < time, self._waiting)]
            return [other for other in later if other.act.part == cue.act.part and other.times["start"] < time]

        clips = (layer for layers in self._playing.values() for layer in layers if isinstance(layer, ClipLayer))
        postures = [(-inf, self.rest.rotations)]
        for layer in sorted((layer for layer in clips if layer.level <= Level.HELD), key=attrgetter("level")):
            postures.append((layer.weight.rise, layer.clip.over(postures[-1][1], -1)))
        return Setting(ground, below, upcoming, self.gait.has_legs, postures if len(postures) > 1 else ())

    def _superseded(self, now: float) -> list[Cue]:
        """The shifts that later ones have wholly replaced."""
        settled: set[str] = set()
        superseded = []
        for cue, (layer, *_) in reversed(self._playing.items()):
            if layer.level is Level.GROUND:
                if layer.covers <= settled:
                    superseded.append(cue)
                if layer.weight.risen <= now and layer.weight.fall == inf:  # One that was broken off settles nothing.
                    settled |= layer.covers
        return superseded

    def _forget(self, cues: Sequence[Cue]) -> None:
        for cue in cues:
            del self._playing[cue]
        if len(self._cues) > 2 * (len(self._playing) + len(self._waiting)):  # Not each time, as a queue may be long.
            alive = {*self._playing, *self._waiting}
            self._cues = {key: group for key, group in self._cues.items() if not alive.isdisjoint(group)}

    def _find_next_event(self, now: float) -> None:
        events = [_begins(cue) for cue in self._waiting[:1]]
        events += [carried.end for carried in self._carries]
        for layers in self._playing.values():
            events.append(_ends(layers))
            if layers[0].level is Level.GROUND and layers[0].weight.risen > now:
                events.append(layers[0].weight.risen)
        self._next_event = min(events, default=inf)
        self.life.follow(now, self._playing, self._waiting[:_FORESEEN], self.rest)

    def _poses(self, now: float, carries: Sequence[Carry], looking_back: bool = False) -> carry.Poses:
        """The plan at `now` and a step later. Where it is about to end, that step continues the one before."""
        step = -carry.STEP if looking_back else carry.STEP
        mix = Mix([replace(self.moment(time), carries=carries) for time in (now, now + step)])
        if looking_back:
            mix.rotations[1] = quat.slerp(mix.rotations[1], mix.rotations[0], np.array([2.0]))
            mix.shifts[1] = 2 * mix.shifts[0] - mix.shifts[1]
        return carry.Poses(mix.rotations, mix.shifts, mix.faces)


def _begins(cue: Cue) -> float:
    return cue.times["start"] - (LIP_MARGIN if isinstance(cue.act, Speech) else 0.0)


def _order(cue: Cue) -> tuple[float, float]:
    """Of two that start together, the shorter lies on top."""
    return _begins(cue), -cue.times["end"]


def _ends(layers: Sequence[Layer]) -> float:
    ends: float = max(map(_FALLEN, layers))
    return ends


def _is_abrupt(cue: Cue) -> bool:
    return isinstance(cue.act, Playback | Control | Transition) and cue.act.abrupt
