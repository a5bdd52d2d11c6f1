"""The physical side of one character: which parts are simulated, and what acts on them."""

import math
from collections import deque
from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest, forward_kinematics
from realizer.physics import newton_euler
from realizer.physics.bullet import TICK
from realizer.physics.column import column_of
from realizer.physics.controllers import Controller
from realizer.physics.effects import LEG_LINKS, Effect
from realizer.physics.hanging_arm import HangingArm
from realizer.physics.sway import Sway

_WRENCHES = tuple(sign * np.repeat([400.0, 150.0], 3) for sign in (-1, 1))
"""The least and the most that the branches exert [N, N m]."""
_SETTLING, _CALM_FOR = 5.0, 0.25
"""After a push or a new controller, the body counts as moving for at most the first, or until it is calm [s]."""

_MOST_IMPULSE = 65.0
"""Of a push, for de Leva's subject [N s]. A harder push would take a step to catch."""
_PUSH_TIME = 0.2
_CHEST = np.array([0.0, 0.32, 0.0])
"""Where a push acts, from the root [m]."""


class ActiveController(Protocol):
    """A controller while it plays."""

    @property
    def controller(self) -> Controller: ...

    def effects(self, time: float) -> tuple[Effect, ...]: ...


class PoseSample(NamedTuple):
    """A character at one time [s], in its own space: as the plan has it, and with the sway."""

    time: float
    planned_root: Array
    planned: Array
    root: Array
    rotations: Array
    walks: bool = False


class PhysicalBody:
    """The simulated parts of one character, and the controllers and pushes that act on them.

    With `balances`, the legs and spine are physical whenever the plan allows; else only for a controller.
    """

    def __init__(self, rest: Rest, balances: bool) -> None:
        self._rest, self._balances = rest, balances
        column = column_of(rest.skeleton, rest.rotations)
        self.sway, self.pushes = Sway(column, rest.rotations), Pushes(column.size)
        self.is_active = balances
        """Whether it needs ticks."""
        self.arms: dict[str, HangingArm] = {}
        self.parts: frozenset[str] = frozenset()
        """Those that are simulated now: `legs`, `spine`, `l_arm`, `r_arm`."""
        self.sample = self._last = PoseSample(-1.0, rest.root, rest.rotations, rest.root, rest.rotations)
        self.faults: list[str] = []
        """What has gone wrong, for the owner to take and report."""
        self.masses = newton_euler.mass_table(rest.skeleton)
        self._snapshots: deque[Array] = deque(maxlen=3)
        self._controls: Sequence[ActiveController] = ()
        self._switched_off: set[object] = set()
        self._warned: set[object] = set()
        self._effects: Sequence[Effect] = ()
        self._unchanged, self._gap, self._pose = 0, True, b""
        self._disturbed = self._moved = -inf

    @property
    def is_calm(self) -> bool:
        """Whether pushes and controllers have run their course. The sway that gestures leave does not count."""
        return self._last.time > min(self._disturbed + _SETTLING, self._moved + _CALM_FOR)

    @property
    def feels_pushes(self) -> bool:
        """Whether its spine is physical, or about to be."""
        return self._balances or any({"spine", "legs"} & each.controller.parts for each in self._controls)

    def push(self, now: float, impulse: Array) -> float:
        """Push the chest [N s]. Returns the size of the impulse that is given, which may be less."""
        self._disturbed = self._moved = now
        return self.pushes.add(now, impulse)

    def control(
        self, now: float, active: Sequence[ActiveController], limp_arms: Sequence[str], poses: Array, step: float
    ) -> list[HangingArm]:
        """Follow these controllers. Returns the arms that are newly let go, from two `poses` a `step` apart."""
        self._switched_off &= {each.controller for each in active}
        self._warned &= {each.controller for each in active}
        controls = [each for each in active if each.controller not in self._switched_off]
        limp = [part for part in limp_arms if any(part in each.controller.parts for each in controls)]
        freed = {
            part: HangingArm(self._rest.skeleton, part, poses, step, now) for part in limp if part not in self.arms
        }
        if freed or [each.controller for each in controls] != [each.controller for each in self._controls]:
            self._disturbed = self._moved = now
        self.arms = {part: arm for part, arm in (self.arms | freed).items() if part in limp}
        self._controls = controls
        self._update_activity()
        self._update_parts()
        return list(freed.values())

    def begin_tick(self) -> bool:
        """Begin a tick at the time of `sample`: choose the split. Returns whether there is anything to simulate."""
        sample, last, self._last = self.sample, self._last, self.sample
        self._gap = sample.time - last.time > 1.5 * TICK
        pose = sample.planned.tobytes() + sample.planned_root.tobytes()
        self._unchanged, self._pose = self._unchanged + 1 if pose == self._pose else 0, pose
        effects = [effect for each in self._controls for effect in each.effects(sample.time)]
        wanted = self._balances or any("legs" in each.controller.parts for each in self._controls)
        wanted &= not sample.walks
        simulation = self.sway.simulation
        self.sway.split(
            sample.time, spine=self.feels_pushes, legs=wanted and self.sway.leaves_legs_free(sample.planned)
        )
        if self.sway.simulation is not simulation:
            self._update_parts()
        if self._controls and "legs" not in self.parts:
            self._warn_of_legs()
        if effects != self._effects or self.sway.simulation is not simulation:
            self._effects, self._unchanged = effects, 0
        return bool(self.arms or self.pushes.under_way) or self._unchanged < 3 or not self.sway.is_settled

    def remember(self, snapshot: Array) -> Sequence[Array]:
        """The last three snapshots of the plan; or this one three times, while they would tell of no true motion."""
        if self._gap:  # What is simulated has stood still meanwhile, so even this one is out of line with the next.
            self._snapshots.clear()
        else:
            self._snapshots.append(snapshot)
        return [*self._snapshots] if len(self._snapshots) == 3 else [snapshot] * 3

    def tick(self, wrench: Array, moment: Array) -> None:
        """Simulate from the time of the last sample, with the reaction of the branches."""
        time, _, _, root, rotations, _ = self._last
        if self.pushes.under_way:
            wrench = wrench + self.pushes.wrench(time, time + TICK)
        if not self.sway.tick(time, self._effects, self._last.planned, wrench, moment):
            self._fail("the body fell", {"legs", "spine"})
        self._update_activity()
        if self.arms:
            posed = forward_kinematics(self._rest.skeleton.offsets, root, rotations)
            for part, arm in self.arms.items():
                if not arm.tick(time, self._effects, *posed, self._gap):
                    self._fail("the simulation of an arm broke down", {part})
        if time < self._disturbed + _SETTLING and not (
            self.sway.is_calm and all(a.is_calm for a in self.arms.values())
        ):
            self._moved = time

    def _warn_of_legs(self) -> None:
        """Once for each controller that wants the legs while the plan has them."""
        for controller in (each.controller for each in self._controls):
            if "legs" in controller.parts and controller not in self._warned:
                self._warned.add(controller)
                kind = next(m.kind for m in controller.members if any(joint in LEG_LINKS for joint in m.joints))
                cause = "while the character walks, or a posture or gesture bends them"
                self.faults.append(f"a {kind} has no effect on the legs {cause}")

    def _fail(self, cause: str, parts: set[str]) -> None:
        causes = {each.controller for each in self._controls if parts & each.controller.parts}
        self._switched_off |= causes
        self._disturbed = self._moved = self._last.time
        also = "; its controllers are switched off" if causes else ""
        self.faults.append(f"{cause}, and returns to rest{also}")

    def _update_activity(self) -> None:
        self.is_active = self._balances or bool(self._controls) or self.sway.is_active

    def _update_parts(self) -> None:
        self.parts = frozenset(self.arms)
        if simulation := self.sway.simulation:
            self.parts |= {"spine", "legs"} if simulation.legs else {"spine"}


def tick_all(everyone: Sequence[PhysicalBody]) -> None:
    """Simulate each from the time at which it was seen, for one tick. Newton-Euler is done for all at once."""
    bodies = [body for body in everyone if body.begin_tick()]
    if not bodies:
        return
    roots, rotations = np.array([p.sample.planned_root for p in bodies]), np.array([p.sample.planned for p in bodies])
    snapshots = newton_euler.snapshot(roots, rotations)
    histories = np.array([body.remember(snapshot) for body, snapshot in zip(bodies, snapshots, strict=True)])
    forces, torques, moments = newton_euler.reaction(np.array([p.masses for p in bodies]), histories, TICK)
    wrenches = np.add.reduce(np.concatenate([forces, torques], axis=-1), 1).clip(*_WRENCHES)
    for body, wrench, moment in zip(bodies, wrenches, moments, strict=True):
        body.tick(wrench, moment)


class Pushes:
    """The pushes on the chest that are under way, each half a sine of force. `size` is as in `MassModel`."""

    def __init__(self, size: float) -> None:
        self._most = _MOST_IMPULSE * size**2.5
        """The greatest impulse that the body is given within a short time [N s]."""
        self._lever = _CHEST * size
        self.under_way: list[tuple[float, Array]] = []
        self._spent, self._spent_at = 0.0, 0.0

    def add(self, time: float, impulse: Array) -> float:
        """Begin a push at `time`, as far as those just before it leave room. Returns its size [N s]."""
        self._spent, self._spent_at = self._spent * max(0.0, 1 - 2 * (time - self._spent_at)), time
        asked = math.hypot(*impulse)
        given = min(asked, self._most - self._spent)
        if given > 0:
            self._spent += given
            self.under_way.append((time, impulse * (given / asked)))
        return given

    def wrench(self, start: float, end: float) -> Array:
        """The mean force, and torque about the root, between two times."""
        force = sum(impulse * (_share_given(end - at) - _share_given(start - at)) for at, impulse in self.under_way) / (
            end - start
        )
        self.under_way = [push for push in self.under_way if push[0] + _PUSH_TIME > end]
        return np.concatenate([force, np.cross(self._lever, force)])


def _share_given(time: float) -> float:
    return (1 - math.cos(math.pi * min(max(time / _PUSH_TIME, 0.0), 1.0))) / 2
