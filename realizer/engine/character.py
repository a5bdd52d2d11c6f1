"""Someone in a world."""

import math
from math import inf
from typing import NamedTuple

from realizer.animation.kernel.evaluate import OWN_ROOT
from realizer.animation.kernel.gaze import viewpoint
from realizer.animation.kernel.tables import PlanTable
from realizer.animation.motor_planner import MotorPlanner
from realizer.animation.poses import PoseBatch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.frame import Frame
from realizer.body.joints import EYES, INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import locate_joint
from realizer.engine.speaking_turn import SpeakingTurn
from realizer.formats.avatar import Avatar
from realizer.listening.played_sound import PlayedSound
from realizer.live.control import LiveControl
from realizer.locomotion.locomotion import Locomotion
from realizer.locomotion.vision.perception import Perception
from realizer.physics.pose_sample import SWAYING
from realizer.scene.floor import Place, above, under
from realizer.scene.targets import Cylinder, Targets
from realizer.speech.audio_mixer import sample_at

_STATURE = 1.07
"""In heights of the eyes."""
_FRESH = 0.11
"""A pose that is no older than this [s] will do for a look."""


class _Pose(NamedTuple):
    time: float
    root: Array
    rotations: Array


class Character:
    """A body with a voice, eyes, and a motor planner that moves it. Times are the world's [s]."""

    def __init__(
        self, character_id: str, avatar: Avatar, voice: str, motor: MotorPlanner, scene: Targets, seed: str
    ) -> None:
        assert motor.plan.physical_body is not None
        self.id, self.avatar, self.voice, self.motor = character_id, avatar, voice, motor
        self.gait, self.physical_body = motor.plan.gait, motor.plan.physical_body
        self.speaks_until = 0.0
        """A guess at when its latest speech will end, by which the next is put in line; see `SpeechJob`."""
        self.seed, self.turn = seed, SpeakingTurn()
        self.played: PlayedSound | None = None
        """While anyone listens to it, or a microphone may."""
        self.locomotion: Locomotion | None = None
        """The walk that it is on."""
        self.live: LiveControl | None = None
        """While a person drives it."""
        self.table: PlanTable | None = None
        """That of its last frame, while it holds."""
        self.is_sampled = False
        """Whether physics or sight will use the pose of its next frame."""
        self._skeleton, self._audio = avatar.skeleton, motor.audio
        self._scene, self._seen_as = scene, -scene.new_id()
        self._stature = _STATURE * float(avatar.skeleton.centre(EYES[0])[1])
        self._posed: _Pose | None = None
        self.perception = Perception(self._stature)

    @property
    def is_still(self) -> bool:
        """Whether nothing that was asked for will move any more."""
        is_swaying = self.physical_body.is_active and not self.physical_body.is_calm
        return self.motor.next_change == inf and not (is_swaying or self.gait.is_active or self.live)

    @property
    def goes_by_ticks(self) -> bool:
        """Whether it has anything to keep up in every tick of physics."""
        return self.physical_body.is_active or self.watches

    @property
    def watches(self) -> bool:
        """Whether it aims at someone, or looks at the scene."""
        return self.motor.plan.aims_at_people or self.locomotion is not None or bool(self.perception.image)

    def needs_tick(self, time: float) -> bool:
        """Whether a tick of physics at this time, or before, may have anything to do with it."""
        return self.motor.next_change <= time or self.goes_by_ticks

    def catch_up(self, now: float) -> None:
        self.motor.advance(now)

    def advance(self, now: float) -> float:
        """Bring its plan up to the present. Returns the time up to which that will not change by itself."""
        motor, walks = self.motor, self.gait.is_active
        motor.advance(now)
        self.table, self.is_sampled = None, self.physical_body.is_active or self.gait.is_active
        return now if walks or now < motor.plan.steady_from else motor.due

    def skip_frame(self, now: float) -> None:
        """Advance to this time with no frame. The sound up to then is dropped."""
        self.motor.advance(now)
        sound = self._audio.until(now)
        if self.played:
            self.played.add(sound, now)

    def table_at(self, now: float) -> PlanTable:
        """What the kernel needs for its pose at the present time, up to which the motor planner has advanced."""
        if self.live:
            self.live.overlay.advance(now)
        self.table = self.motor.plan.table_at(now)
        return self.table

    def frame(self, now: float, root: Array, rotations: Array, face: Array) -> Frame:
        """This pose, with the sound since the last frame."""
        sound = self._audio.until(now)
        if self.live:
            sound = self.live.overlay.audio.played_over(sound, sample_at(now))
        if self.played:
            self.played.add(sound, now)
        return Frame(self._skeleton, root, rotations, face, sound, self.physical_body.parts)

    def pose(self, now: float) -> _Pose:
        """Its pose in its own space, at the present time. That of a frame is used again."""
        self.motor.advance(now)
        sample = self.physical_body.sample
        if (self.physical_body.is_active or self.gait.is_active) and sample.time == now:
            return _Pose(now, sample.roots[SWAYING].copy(), sample.rotations.copy())
        batch = PoseBatch([self.table_at(now)], [now])
        return _Pose(now, batch.points[0, OWN_ROOT], batch.own[0])

    def note_head(self, now: float) -> None:
        """Keep its pose for the next look, which then needs none of its own."""
        self._posed = self.pose(now)

    def look(self, now: float) -> None:
        """See the scene from the height of its eyes, and as its head is turned."""
        if self._posed is None or now > self._posed.time + _FRESH:
            self._posed = self.pose(now)
        eyes, head = viewpoint(self._skeleton.offsets, tuple(self._posed.root), self._posed.rotations)
        x, _, z = rot.rotate(head, vec.X)
        spot, heading = self.gait.place(now)
        # Rounded, so that the last digits of a pose, which depend on the machine, cannot change a route.
        eye, height = Place(spot, heading + round(math.atan2(-z, x), 2)), max(round(float(eyes[1]), 2), 0.2)
        others = [person.cylinder(now) for person in self._scene.people.values() if person is not self]
        self.perception.look(now, eye, height, self._scene.solids, others)

    def place(self, now: float) -> Place:
        """Where its body is: where it has walked to, and from there as far as a tracker has moved it."""
        own, offset = self.gait.place(now), self.live.overlay.offset if self.live else None
        return Place(own.to_world(offset.spot), own.heading + offset.heading) if offset else own

    def cylinder(self, now: float) -> Cylinder:
        return Cylinder(self._seen_as, self.place(now).spot, self._stature)

    def is_under_way(self, now: float) -> bool:
        """Two who go to each other do not wait for each other."""
        if self.locomotion is None or self.locomotion.has_arrived:
            return False
        return self.locomotion.destination.target.person is None or abs(self.gait.path.velocity(now)) > 0.1

    def locate(self, joint: str | None, now: float) -> Array:
        """Where a joint is in the world; with None, the point between the eyes."""
        seen, offsets = self.pose(now), self._skeleton.offsets
        if joint is None:
            own = viewpoint(offsets, tuple(seen.root), seen.rotations)[0]
        else:
            own = locate_joint(offsets, tuple(seen.root), seen.rotations, INDEX[joint])[0]
        return above(self.gait.place(now).to_world(under(own)), own[1])
