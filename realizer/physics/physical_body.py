"""The physical side of one character: which parts are simulated, and what acts on them."""

from collections.abc import Sequence
from math import inf
from typing import Protocol

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.physics import bullet
from realizer.physics.chain import STEPS_IN_TICK, TICK
from realizer.physics.column import column_of
from realizer.physics.column_simulation import ColumnSimulation, read_columns
from realizer.physics.controllers import Controller
from realizer.physics.effects import LEG_LINKS, Effect
from realizer.physics.hanging_arm import HangingArm, place_arms
from realizer.physics.newton_euler import Branches, react
from realizer.physics.pose_sample import PoseSample
from realizer.physics.pushes import Pushes
from realizer.physics.sway import Sway, spread_sways

_SETTLING, _CALM_FOR = 5.0, 0.25
"""After a push or a new controller, the body counts as moving for at most the first, or until it is calm [s]."""
_STILL_FOR = 2.999 * TICK
"""When nothing has changed for so long, the branches tell of no more motion [s]."""


class ActiveController(Protocol):
    """A controller while it plays."""

    @property
    def controller(self) -> Controller: ...

    def effects(self, time: float) -> tuple[Effect, ...]: ...


class PhysicalBody:
    """The simulated parts of one character, and the controllers and pushes that act on them.

    With `balances`, the legs and spine are physical whenever the plan allows; else only for a controller.
    """

    def __init__(self, rest: Rest, balances: bool) -> None:
        self._rest, self._balances = rest, balances
        column = column_of(rest.skeleton, rest.rotations)
        self.sample, self.branches = PoseSample(rest.root, rest.rotations), Branches(rest.skeleton)
        self.sway, self.pushes = Sway(column, self.sample, self.branches), Pushes(column.size)
        self.is_active = balances
        """Whether it needs ticks."""
        self._wants_legs = balances
        self.feels_pushes = balances
        """Whether its spine is physical, or about to be."""
        self.arms: dict[str, HangingArm] = {}
        self.parts: frozenset[str] = frozenset()
        """Those that are simulated now: `legs`, `spine`, `l_arm`, `r_arm`."""
        self.faults: list[str] = []
        """What has gone wrong, for the owner to take and report."""
        self._controls: Sequence[ActiveController] = ()
        self._switched_off: set[object] = set()
        self._warned: set[object] = set()
        self._effects: Sequence[Effect] = ()
        self._time = -1.0
        """Of the last tick."""
        self._changed = self._disturbed = self._moved = -inf

    @property
    def is_calm(self) -> bool:
        """Whether pushes and controllers have run their course. The sway that gestures leave does not count."""
        return self._time > min(self._disturbed + _SETTLING, self._moved + _CALM_FOR)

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
        self._wants_legs = self._balances or any("legs" in each.controller.parts for each in controls)
        self.feels_pushes = self._wants_legs or any("spine" in each.controller.parts for each in controls)
        self._update_activity()
        self._update_parts()
        return list(freed.values())

    def begin_tick(self) -> bool:
        """Begin a tick at the time of `sample`. False if all is at rest."""
        time, before, sway = self.sample.time, self._time, self.sway
        self._time = time
        if sway.split(time, spine=self.feels_pushes, legs=self._wants_legs and sway.has_free_legs()):
            self._changed = time
            self._update_parts()
        if self._controls or self._effects:
            self._follow_controllers()
        if sway.is_settled and not (self.arms or self.pushes.under_way) and self._is_unchanged():
            return False
        if gap := time - before > 1.5 * TICK:
            self.branches.history.forget()
        push = self.pushes.wrench(time, time + TICK) if self.pushes.under_way else None
        if sway.simulation:
            sway.simulation.begin_tick(self._effects, push)
        for arm in self.arms.values():
            arm.begin_tick(time, self._effects, gap)
        return True

    def end_tick(self) -> None:
        """After its steps."""
        time = self._time
        if not self.sway.end_tick(time):
            self._fail("the body fell", {"legs", "spine"})
        self._update_activity()
        for part, arm in self.arms.items():
            if not arm.end_tick(time):
                self._fail("the simulation of an arm broke down", {part})
        if time < self._disturbed + _SETTLING and not (
            self.sway.is_calm and all(a.is_calm for a in self.arms.values())
        ):
            self._moved = time

    def _is_unchanged(self) -> bool:
        return bool(self._time > max(self._changed, self.sample.changed[0]) + _STILL_FOR)

    def _follow_controllers(self) -> None:
        effects = tuple(effect for each in self._controls for effect in each.effects(self._time))
        if effects != self._effects:
            self._effects, self._changed = effects, self._time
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
        self._disturbed = self._moved = self._time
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
    bodies = [body for body in everyone if body.begin_tick()]
    if not bodies:
        return
    react([body.branches for body in bodies], [body.sample for body in bodies])
    _take_steps(bodies)
    for body in bodies:
        body.end_tick()
    swaying = [body for body in bodies if body.sway.is_active]
    spread_sways([body.sway for body in swaying], [body.sample.time for body in swaying])


def _take_steps(bodies: Sequence[PhysicalBody]) -> None:
    columns = [body.sway.simulation for body in bodies if body.sway.simulation]
    arms = [arm for body in bodies if body.arms for arm in body.arms.values()]
    if columns:
        ColumnSimulation.exert(columns, 0)
    if arms:
        place_arms(arms, [body.sample for body in bodies for _ in body.arms])
        HangingArm.exert(arms, 0)
    if columns or arms:
        bullet.simulate([*columns, *arms])
        read_columns(columns)
    if arms:
        HangingArm.exert(arms, STEPS_IN_TICK)
