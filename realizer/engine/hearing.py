"""The microphones of a world: their sound goes to anticipators, and what people do is reported. `now` is in µs."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.bml.feedback import Activity, UserActivity
from realizer.body.frame import Samples
from realizer.engine.barge_in import BargeIn
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.listening.anticipators import TurnEnd
from realizer.listening.audio_clock import AudioClock
from realizer.listening.played_sound import PlayedSound
from realizer.timing.anticipators import Anticipators
from realizer.timing.pegs import SECOND

if TYPE_CHECKING:  # It is loaded when someone is first heard.
    from realizer.listening.person import Person

_TO_FLOAT = np.float32(2**-15)


class Hearing:
    """A microphone lasts as long as the anticipator of its id. A character with that id is the person's own."""

    def __init__(self, blocks: BlockManager, anticipators: Anticipators, characters: Mapping[str, Character]) -> None:
        self.clocks: dict[str, AudioClock] = {}
        self.people: dict[str, Person] = {}
        self.barge_in = BargeIn(blocks, anticipators.by_id)
        self._blocks, self._anticipators, self._characters = blocks, anticipators, characters

    @property
    def due(self) -> float:
        """When an open turn goes on without sound, unless more comes [s]."""
        if not self.people:
            return inf
        return min(self.clocks[name].overdue_at if each.is_active else inf for name, each in self.people.items())

    def hear(self, name: str, samples: Samples, sample_rate: int, now: int) -> bool:
        """Take a microphone's next samples. Returns whether anything has happened."""
        if len(samples) > limits().audio_seconds * sample_rate:
            raise TooLargeError(f"at most {limits().audio_seconds} s of sound can be heard at once")
        source, person = self._anticipators.source(name), self.people.get(name)
        if is_new := not self._takes_sound(name, source):
            source = person = self._add_person(name, source, now)
        clock = self.clocks.get(name) or self.clocks.setdefault(name, AudioClock())
        sound, end = samples * _TO_FLOAT, clock.add(len(samples) / sample_rate, now / SECOND)
        if person is None or source is not person:
            self._anticipators.hear(name, sound, sample_rate, end, now)
        elif person.add(sound, sample_rate, end) or is_new:
            self._tell_of_characters(name, person, now)
            person.listen()
            if not (
                self._anticipators.ask(name, now)
                or is_new
                or person.has_news
                or not person.waits_for_sound
                or self.barge_in.held
            ):
                return False
        else:
            return False
        self._blocks.settle(now)
        self.update(now)
        return True

    def update(self, now: int) -> None:
        """Report what people have done, and let the characters give way."""
        for name, clock in list(self.clocks.items()):
            source, person = self._anticipators.source(name), self.people.get(name)
            if person is not None and source is not person:
                del self.people[name]
                person.turns.break_off()
            elif person is not None and now / SECOND > clock.overdue_at:
                self._tell_of_characters(name, person, now)
                person.hear_nothing(now / SECOND)
                self._anticipators.ask(name, now)
                self._blocks.settle(now)
            if person is not None and person.turns.events:
                self._report(name, person, now)
            if not self._takes_sound(name, source):
                del self.clocks[name]
        overlapping = [name for name, person in self.people.items() if person.turns.overlap is not None]
        if overlapping or self.barge_in.held:
            yielding = (each for name in overlapping for each in self._yielding(name))
            self.barge_in.hold([each for each in yielding if self.barge_in.speaks(each, now)], now)

    def _add_person(self, name: str, source: object, now: int) -> Person:
        from realizer.listening.person import Person

        pegs = self._anticipators.by_id.get(name)
        if not isinstance(source, TurnEnd | None) or (pegs and not pegs.points.keys() <= {"start", "end"}):
            raise RealizerError(
                f"the anticipator '{name}' has other points, and takes no sound; remove it, or give `hear` another id"
            )
        self.update(now)  # One of this name may just have been removed.
        person = Person()
        self._anticipators.add(name, person, now)
        self.people[name] = person
        return person

    def _tell_of_characters(self, name: str, person: Person, now: int) -> None:
        played, starts = [], []
        for character in self._characters.values():
            if character.played is None:
                character.played = PlayedSound()
            played.append(character.played)
            if character.id != name and self.barge_in.speaks(character, now):
                starts.append(character.turn.start / SECOND)
        person.played, person.turns.character_speaks_since = played, min(starts, default=None)

    def _yielding(self, name: str) -> list[Character]:
        return [each for each in self._characters.values() if each.id != name and each.motor.style.yields]

    def _report(self, name: str, person: Person, now: int) -> None:
        events, person.turns.events = person.turns.events, []
        for activity, time in events:
            anyone = next(iter(self._characters))
            message = UserActivity(character_id=anyone, id=name, activity=activity, global_time=round(time, 6))
            self._blocks.outbox.send(message)
            if activity is Activity.INTERRUPTION:
                self.barge_in.stop(self._yielding(name), now)

    def _takes_sound(self, name: str, source: object) -> bool:
        return source is not None and (source is self.people.get(name) or hasattr(source, "hear"))
