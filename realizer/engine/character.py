"""Someone in a world."""

import math

from realizer.body.joints import EYES, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import follow
from realizer.formats.avatar import Avatar
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.navigation.senses import Senses
from realizer.motion import gaze
from realizer.player.physique import Seen
from realizer.player.player import Player
from realizer.player.playing import seen_at
from realizer.player.trip import Trip
from realizer.scene.floor import Place, above, under
from realizer.scene.targets import Figure, Targets

_STATURE = 1.07
"""In heights of the eyes."""
_FRESH = 0.11
"""A pose that is no older than this [s] will do for a look."""


class Character:
    """A body with a plan, a voice, and eyes. Times are the world's [s]."""

    def __init__(self, character_id: str, avatar: Avatar, voice: str, player: Player, scene: Targets) -> None:
        self.id = character_id
        self.avatar = avatar
        self.voice = voice
        self.player = player
        self.speaks_until = 0.0
        """A guess at when its latest speech will end, by which the next is put in line; see `SpeechJob`."""
        self.trip: Trip | None = None
        """The walk that it is on."""
        self._scene, self._seen_as = scene, -scene.new_id()
        self._stature = _STATURE * float(avatar.skeleton.centre(EYES[0])[1])
        self._posed: Seen | None = None
        self.senses = Senses(self._stature)

    @property
    def gait(self) -> Gait:
        return self.player.gait

    def needs_tick(self, time: float) -> bool:
        """Whether a tick of physics at this time, or before, may have anything to do with it."""
        return self.player.needs_tick(time) or self.trip is not None or bool(self.senses.image)

    def catch_up(self, now: float) -> None:
        self.player.advance(now)

    def note_head(self, now: float) -> None:
        """Keep its pose for the next look, which then needs none of its own."""
        self._posed = seen_at(self.player, now)

    def look(self, now: float) -> None:
        """See the scene from the height of its eyes, and as its head is turned."""
        if self._posed is None or now > self._posed.time + _FRESH:
            self._posed = seen_at(self.player, now)
        eyes, axes = gaze.viewpoint(self.avatar.skeleton.offsets, self._posed.root, self._posed.rotations)
        x, _, z = axes[:, 0].tolist()
        spot, heading = self.gait.place(now)
        # Rounded, so that the last digits of a pose, which depend on its batch, cannot change a route.
        eye, height = Place(spot, heading + round(math.atan2(-z, x), 2)), max(round(float(eyes[1]), 2), 0.2)
        others = [person.figure(now) for person in self._scene.people.values() if person is not self]
        self.senses.look(now, eye, height, self._scene.solids, others)

    def place(self, now: float) -> Place:
        """Where its body is: where it has walked to, and from there as far as a tracker has moved it."""
        own, driver = self.gait.place(now), self.player.driver
        return Place(own.outward(driver.offset.spot), own.heading + driver.offset.heading) if driver else own

    def figure(self, now: float) -> Figure:
        return Figure(self._seen_as, self.place(now).spot, self._stature)

    def leads(self, now: float) -> bool:
        """Two who go to each other do not wait for each other."""
        if self.trip is None or self.trip.has_arrived:
            return False
        return self.trip.errand.target.person is None or abs(self.gait.path.velocity(now)) > 0.1

    def locate(self, joint: str | None, now: float) -> Array:
        """Where a joint is in the world; with None, the point between the eyes."""
        seen, offsets = seen_at(self.player, now), self.avatar.skeleton.offsets
        if joint is None:
            own = gaze.viewpoint(offsets, seen.root, seen.rotations)[0]
        else:
            own = seen.root + follow(offsets, seen.rotations, path_to(joint))[0]
        return above(self.gait.place(now).outward(under(own)), own[1])
