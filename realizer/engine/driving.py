"""The characters of a world that people drive. One that nobody drives is not here, and costs nothing."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.engine.character import Character
from realizer.live.driver import Driver
from realizer.live.input import LiveInput
from realizer.live.placement import RootInput
from realizer.live.steps import Steps

if TYPE_CHECKING:
    from realizer.engine.world import World


@dataclass(slots=True)
class _Driven:
    driver: Driver
    steps: Steps | None = None
    anticipator: str | None = None
    """The one that is told of the voice."""


class Drivers:
    def __init__(self, world: "World") -> None:
        self.by_character: dict[Character, _Driven] = {}
        self._world = world

    def drive(self, given: LiveInput, character_id: str | None, root: RootInput | None = None) -> None:
        """Take live input. If any of it is refused, none of it counts."""
        world, character, now = self._world, self._world.character(character_id), self._world.time
        rotations, weights, samples, pace = given.rotations(), given.weights(), given.samples(), given.pace()
        own = character.gait.place(now)
        places = {name: np.array(own.sees(place)) for name, place in given.places().items()}
        until = now + given.seconds()
        if given.anticipator is not None:
            self._check_listener(given.anticipator)
        driven = self.by_character.get(character)
        driven = driven or _Driven(Driver(character.player.rest, world.lexicon.visemes, now, 1 / world.fps))
        microphone = driven.driver.microphone
        microphone.check_room(len(samples) / given.sample_rate)

        if given.audio is not None:
            microphone.add(samples, given.sample_rate, now)
            microphone.audible, driven.anticipator = given.audible, given.anticipator
        self.by_character[character], character.player.driver = driven, driven.driver
        driven.driver.take(rotations, weights, places, now, until)
        if root:
            driven.driver.place(root, now, until)
        if pace:
            driven.steps = driven.steps or Steps(character, world.targets, now)
            driven.steps.want(*pace, until)

    def go_on(self) -> None:
        """Before a frame: steer those who are walked, tell of voices, and forget those who have been let go."""
        world = self._world
        for character, driven in list(self.by_character.items()):
            if driven.steps:
                if character.trip:
                    character.trip.journey.failure = "a person is walking the character"
                if not driven.steps.go_on(world.time):
                    driven.steps = None
            if has_left := world.characters.get(character.id) is not character:
                driven.driver.microphone.end_speech(world.time)
            self._tell_of_voice(driven)
            if has_left or (driven.driver.has_let_go and not driven.steps):
                del self.by_character[character]
                character.player.driver = None

    def _check_listener(self, name: str) -> None:
        anticipators = self._world.anticipators.by_id
        if name not in anticipators:
            raise NotFoundError(unknown("anticipator", name, anticipators))
        if not hasattr(anticipators[name].source, "observe"):
            raise RealizerError(f"the anticipator '{name}' takes no observations; add one of the kind turn-end")

    def _tell_of_voice(self, driven: _Driven) -> None:
        changes = driven.driver.microphone.changes
        while changes:
            time, voice = changes.pop(0)
            if driven.anticipator and driven.anticipator in self._world.anticipators.by_id:
                with suppress(RealizerError):  # It is of a kind that takes no voices.
                    self._world.observe(driven.anticipator, {"voice": voice}, min(time, self._world.time))
