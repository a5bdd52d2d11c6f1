"""A person's control of one character: its driver, its steered walk, and the anticipator that hears its voice."""

import numpy as np

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.live.driver import Driver
from realizer.live.input import LiveInput
from realizer.live.placement import RootInput
from realizer.live.steps import Steps
from realizer.locomotion.locomotion import Walker
from realizer.scene.targets import Targets


class LiveControl:
    """Times are the world's [s], and `frame` is the length of one."""

    def __init__(self, walker: Walker, scene: Targets, rest: Rest, visemes: Array, now: float, frame: float) -> None:
        self.driver = Driver(rest, visemes, now, frame)
        self.anticipator: str | None = None
        self._walker, self._scene = walker, scene
        self._steps: Steps | None = None

    @property
    def has_let_go(self) -> bool:
        return self.driver.has_let_go and not self._steps

    def take(self, given: LiveInput, root: RootInput | None, now: float) -> None:
        """Take live input. If any of it is refused, none of it counts."""
        rotations, weights, samples, pace = given.rotations(), given.weights(), given.samples(), given.pace()
        own, microphone = self._walker.gait.place(now), self.driver.microphone
        places = {name: np.array(own.point_to_local(place)) for name, place in given.places().items()}
        until = now + given.seconds()
        microphone.check_room(len(samples) / given.sample_rate)

        if given.audio is not None:
            microphone.add(samples, given.sample_rate, now)
            microphone.audible, self.anticipator = given.audible, given.anticipator
        self.driver.take(rotations, weights, places, now, until)
        if root:
            self.driver.place(root, now, until)
        if pace:
            self._steps = self._steps or Steps(self._walker, self._scene, now)
            self._steps.set_velocity(*pace, until)

    def steer(self, now: float) -> None:
        """Before a frame: go on with the walk that the person steers, which ends any that BML asked for."""
        if self._steps:
            if self._walker.locomotion:
                self._walker.locomotion.navigator.failure = "a person is walking the character"
            if not self._steps.go_on(now):
                self._steps = None
