"""The physical side of one character: which parts are simulated, and what acts on them."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.physics import bullet
from realizer.physics.chain import STEPS_IN_TICK, TICK
from realizer.physics.column import column_of
from realizer.physics.column_simulation import exert_on_columns, read_columns
from realizer.physics.controllers import Controller
from realizer.physics.effects import LEG_LINKS, Effect
from realizer.physics.hanging_arm import HangingArm, exert_on_arms, place_arms
from realizer.physics.newton_euler import Branches, react
from realizer.physics.pushes import Pushes
from realizer.physics.sway import Sway, legs_nearness, spread_sways

_SETTLING, _CALM_FOR = 5.0, 0.25
"""After a push or a new controller, the body counts as moving for at most the first, or until it is calm [s]."""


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
        self.branches = Branches(rest.skeleton)
        self.sway, self.pushes = Sway(column, rest.rotations, self.branches), Pushes(column.size)
        self.is_active = balances
        """Whether it needs ticks."""
        self.arms: dict[str, HangingArm] = {}
        self.parts: frozenset[str] = frozenset()
        """Those that are simulated now: `legs`, `spine`, `l_arm`, `r_arm`."""
        self.sample = self._last = PoseSample(-1.0, rest.root, rest.rotations, rest.root, rest.rotations)
        self.faults: list[str] = []
        """What has gone wrong, for the owner to take and report."""
        self._controls: Sequence[ActiveController] = ()
        self._switched_off: set[object] = set()
        self._warned: set[object] = set()
        self._effects: Sequence[Effect] = ()
        self._unchanged, self._pose = 0, (b"", b"")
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

    def begin_tick(self, nearness: float) -> bool:
        """Begin a tick at the time of `sample`, which has this `legs_nearness`. False if all is at rest."""
        (time, root, rotations, _, _, _), before, self._last = self.sample, self._last.time, self.sample
        pose = rotations.tobytes(), root.tobytes()
        self._unchanged, self._pose = self._unchanged + 1 if pose == self._pose else 0, pose
        self._split(nearness)
        if self._controls or self._effects:
            self._follow_controllers()
        if self._unchanged >= 3 and not (self.arms or self.pushes.under_way) and self.sway.is_settled:
            return False
        if gap := time - before > 1.5 * TICK:
            self.branches.history.forget()
        push = self.pushes.wrench(time, time + TICK) if self.pushes.under_way else None
        if self.sway.simulation:
            self.sway.simulation.begin_tick(self._effects, push)
        for arm in self.arms.values():
            arm.begin_tick(time, self._effects, gap)
        return True

    def end_tick(self) -> None:
        """After its steps."""
        time = self._last.time
        if not self.sway.end_tick(time, self._last.planned):
            self._fail("the body fell", {"legs", "spine"})
        self._update_activity()
        for part, arm in self.arms.items():
            if not arm.end_tick(time):
                self._fail("the simulation of an arm broke down", {part})
        if time < self._disturbed + _SETTLING and not (
            self.sway.is_calm and all(a.is_calm for a in self.arms.values())
        ):
            self._moved = time

    def _split(self, nearness: float) -> None:
        """Choose what of legs and spine is simulated."""
        wanted = self._balances or any("legs" in each.controller.parts for each in self._controls)
        legs = wanted and not self._last.walks and self.sway.leaves_legs_free(nearness)
        if self.sway.split(self._last.time, spine=self.feels_pushes, legs=legs):
            self._unchanged = 0
            self._update_parts()

    def _follow_controllers(self) -> None:
        effects = tuple(effect for each in self._controls for effect in each.effects(self._last.time))
        if effects != self._effects:
            self._effects, self._unchanged = effects, 0
        if "legs" not in self.parts:
            self._warn_of_legs()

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
    """Simulate each for one tick, from the time of its `sample`. Each stage is done for all at once."""
    planned = np.array([body.sample.planned for body in everyone])
    nearness = legs_nearness([body.sway for body in everyone], planned)
    rows = [row for row, body in enumerate(everyone) if body.begin_tick(nearness[row])]
    if not rows:
        return
    bodies = [everyone[row] for row in rows]
    roots = np.array([body.sample.planned_root for body in bodies])
    react([body.branches for body in bodies], roots, planned.take(rows, 0))
    _take_steps(bodies)
    for body in bodies:
        body.end_tick()
    swaying = [body for body in bodies if body.sway.is_active]
    spread_sways([body.sway for body in swaying], [body.sample.time for body in swaying])


def _take_steps(bodies: Sequence[PhysicalBody]) -> None:
    columns = [body.sway.simulation for body in bodies if body.sway.simulation]
    arms = [arm for body in bodies for arm in body.arms.values()]
    gains, springs = [column.gains for column in columns], [arm.springs for arm in arms]
    if not (columns or arms):
        return

    def exert(step: int) -> None:
        exert_on_columns(columns, gains, step)
        if arms:
            exert_on_arms(arms, springs, step)

    if arms:
        poses = [body.sample for body in bodies for _ in body.arms]
        place_arms(arms, np.array([pose.root for pose in poses]), np.array([pose.rotations for pose in poses]))
    bullet.simulate([column.state for column in columns] + [arm.state for arm in arms], exert)
    read_columns(columns)
    if arms:
        exert_on_arms(arms, springs, STEPS_IN_TICK)
