"""Which character listens to whom. Times are the world's [s]."""

from cmath import phase
from collections.abc import Mapping
from itertools import count
from math import floor, inf

from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.hearing import Hearing
from realizer.engine.listener import Listener, Speaker
from realizer.listening.behaviors import BLOCK_PREFIX
from realizer.listening.character_voice import CharacterVoice
from realizer.listening.played_sound import PlayedSound
from realizer.scene.floor import under
from realizer.scene.targets import CAMERA, Targets
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.pegs import SECOND, micros

_EARSHOT, _TOO_NEAR = 4.0, 0.3
"""One character listens to another within the first [m], and does not look at what is within the second."""
_BEHIND = 1.9
"""Nor at what is further round than this [rad]."""
_AFTER_PERSON, _AFTER_CHARACTER = 3.0, 0.8
"""For how long a look outlasts the turn. An answer to a person may take some time."""
_ROUND, _LATENCY = 0.125, 0.2
"""How often a character's voice is analysed; and how much later its backchannels then come, at any usual frame rate."""
_SLOW_ROUND = 0.5
"""How often a character that is alone sees whether it is free to listen."""


class Audience:
    """A character listens to a person, or else to the nearest character, unless it speaks, walks or is driven."""

    def __init__(
        self,
        blocks: BlockManager,
        hearing: Hearing,
        characters: Mapping[str, Character],
        targets: Targets,
        voices: VoiceRegistry,
    ) -> None:
        self.due = inf
        """When it next has something to do with no new input."""
        self.listeners: dict[Character, Listener] = {}
        self._blocks, self._hearing, self._characters = blocks, hearing, characters
        self._targets, self._voices = targets, voices
        self._names = (name for number in count(1) if not blocks.find(name := f"{BLOCK_PREFIX}{number}"))
        self._speakers: dict[str, Speaker] = {}
        self._character_voices: dict[str, CharacterVoice] = {}
        self._next_round, self._seq = 0.0, 0

    @property
    def is_needed(self) -> bool:
        """Even if nobody is heard."""
        return len(self._characters) > 1 or bool(self.listeners) or self.due < inf

    def update(self, now: float) -> None:
        """In every step that is due."""
        people, seq = self._hearing.people, self._blocks.outbox.seq
        # Whatever begins or ends gives feedback.
        if seq == self._seq and now < self.due and not any(each.backchannels.moments for each in people.values()):
            return
        self._seq = seq
        for character in [each for each in self.listeners if self._characters.get(each.id) is not each]:
            del self.listeners[character]
        speakers = self._find_speakers(now)
        is_round = now >= self._next_round and bool(speakers or self.listeners)
        if is_round or speakers.keys() != self._speakers.keys():
            period = _ROUND if len(self._characters) > 1 else _SLOW_ROUND
            self._speakers, self._next_round = speakers, (floor(now / period) + 1) * period
            self._pair(now)
            self._follow_characters(now)
        for name, person in people.items():
            self._pass_on(name, person.backchannels.moments, 0.0, now)
        has_company = len(self._characters) > 1 or bool(self.listeners)
        goes_on = any(people[name].is_active if name in people else has_company for name in speakers)
        goes_on |= any(each.lets_go_at < inf for each in self.listeners.values())  # A last nod may be to come.
        self.due = self._next_round if goes_on else inf
        for character, listener in list(self.listeners.items()):
            listener.update(now)
            self.due = min(self.due, listener.lets_go_at)
            if listener.is_done:
                del self.listeners[character]

    def _find_speakers(self, now: float) -> dict[str, Speaker]:
        speakers = {}
        for name, person in self._hearing.people.items():
            if person.turns.start is not None:
                has_place = name in self._targets.by_id or name in self._characters
                speakers[name] = Speaker(name, person.turns.start, name if has_place else CAMERA, is_person=True)
        for name, character in self._characters.items():
            if self._hearing.barge_in.speaks(character, micros(now)):
                speakers.setdefault(name, Speaker(name, character.turn.start / SECOND, name, is_person=False))
        return speakers

    def _pair(self, now: float) -> None:
        spots = {name: each.place(now).spot for name, each in self._characters.items() if name in self._speakers}
        for character in self._characters.values():
            listener, is_busy = self.listeners.get(character), bool(character.locomotion or character.live)
            former, speaks = listener.speaker if listener else None, character.id in self._speakers
            if not (is_busy or speaks) and (speaker := self._choose(character, former, spots, now)):
                if listener is None:
                    listener = self.listeners[character] = Listener(character, self._blocks, self._voices, self._names)
                listener.speaker, listener.lets_go_at = speaker, inf
            elif listener and former:
                stay = _AFTER_PERSON if former.is_person else _AFTER_CHARACTER
                if is_busy or (speaks and not former.is_person):
                    listener.lets_go_at = now
                else:  # It goes on looking at a person whom it answers.
                    listener.lets_go_at = now + stay if speaks else min(listener.lets_go_at, now + stay)

    def _choose(
        self, character: Character, former: Speaker | None, spots: Mapping[str, complex], now: float
    ) -> Speaker | None:
        """At a liveliness of 0 only what was asked for is added, and `hear` asks for backchannels."""
        style, place = character.motor.style, character.place(now)
        if not style.liveliness and style.backchannels == "none":
            return None
        heard = [each for each in self._speakers.values() if each.is_person]
        if not heard and (style.liveliness or style.backchannels):
            near = sorted((abs(spot - place.spot), name) for name, spot in spots.items())
            heard = [self._speakers[name] for distance, name in near if distance <= _EARSHOT]
        speaker = next((each for each in heard if former and each.name == former.name), heard[0] if heard else None)
        if speaker is None or speaker.target is None:
            return speaker
        target = self._targets.by_id.get(speaker.target)
        spot = under(target.position) if target else spots.get(speaker.target, place.spot)
        way = place.to_local(spot)
        return speaker if abs(way) > _TOO_NEAR and abs(phase(way)) < _BEHIND else speaker._replace(target=None)

    def _follow_characters(self, now: float) -> None:
        """Their sound is known up to the last frame."""
        attended = {each.speaker.name: each.speaker for each in self.listeners.values() if each.speaker}
        for name, character in self._characters.items():
            if (speaker := attended.get(name)) and not speaker.is_person:
                character.played = character.played or PlayedSound()
                voice = self._character_voices.get(name) or self._character_voices.setdefault(name, CharacterVoice())
                voice.follow(character.played, max(speaker.start, now - 1), character.played.until)
                self._pass_on(name, voice.backchannels.moments, _LATENCY, now)
            elif not self._hearing.people:
                character.played = None
        for name in self._character_voices.keys() - self._characters.keys():
            del self._character_voices[name]

    def _pass_on(self, name: str, moments: list[float], latency: float, now: float) -> None:
        while moments:
            time = moments.pop(0) + latency
            listeners = [
                listener
                for character, listener in self.listeners.items()
                if listener.speaker and listener.speaker.name == name and character.id not in self._speakers
            ]
            for listener in listeners:
                listener.backchannel(time, now, is_alone=len(listeners) == 1)
