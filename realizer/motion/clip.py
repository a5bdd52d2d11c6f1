"""A motion unit baked to a table, so that playing it is a look-up. Retiming never touches the table."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from threading import Lock
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.contact import Contact, contacts_in
from realizer.body.joints import ARM, INDEX, JOINTS, LEGS, SIDES, mirrored, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, neutral_poses, planted_root
from realizer.body.unit import MotionUnit
from realizer.motion import effort

_SAMPLE_COUNTS = (257, 1025, 4097)
_TOLERANCE = 0.002
"""How far a quaternion may lie from the line between its neighbours: about 0.25 degrees."""
_AT_REST = 0.05
"""A clip that begins and ends with this share of its greatest speed eases itself."""

_TIPS = [(path_to(f"{side}_wrist"), np.zeros(3)) for side in SIDES] + [(path_to("skullbase"), 0.5 * quat.Z)]
"""Each one's joints from the root on, and its place from the last [m]."""
_MOVING_TIPS = {*LEGS, *(JOINTS[joint] for path, _ in _TIPS for joint in path)}
_KEPT_BYTES, _LEAST_BYTES = 40_000_000, 150_000
"""Of the tables that are kept; their mirrors may add as much. The shipped gestures take three quarters of it.

A small table counts as more than it is, since it keeps its unit alive.
"""

Values = tuple[tuple[str, float], ...]

PARTS = {f"{side}_arm": frozenset(ARM[side]) for side in SIDES}
PARTS["trunk"] = frozenset(JOINTS).difference(*PARTS.values())

_Value = TypeVar("_Value")
_Rest = ParamSpec("_Rest")
_RESULTS_A_CLIP = 16


class Recipe(NamedTuple):
    """What a clip was baked from."""

    unit: MotionUnit
    values: Values
    mirrored: bool = False


@dataclass(frozen=True, eq=False)
class Clip:
    """A table of poses at even steps of canonical time, for the joints `names`."""

    skeleton: Skeleton
    names: tuple[str, ...]
    table: Array
    """(samples, joints, 4) local rotations. Neighbouring samples agree in sign."""
    shift: Array | None = None
    """(samples, 3): how far the unit moves the body from where its feet stand [m]."""
    recipe: Recipe | None = None
    contacts: Sequence[Contact] = ()
    """Their samples are at even steps too, but need not be as many."""
    speed: float = 1.0
    """How many times faster than usual a posture may be taken."""

    @cached_property
    def joints(self) -> NDArray[np.intp]:
        """The places of `names` in a pose."""
        return np.array([INDEX[name] for name in self.names], dtype=np.intp)

    @cached_property
    def steps(self) -> int:
        """From the first sample to the last."""
        return len(self.table) - 1

    @cached_property
    def moves_legs(self) -> bool:
        """Whether the root has to be placed anew."""
        return self.shift is not None or not set(LEGS).isdisjoint(self.names)

    @cached_property
    def rests_at_ends(self) -> bool:
        """Whether it begins and ends with no turn and no speed, so that it can simply be added to a pose."""
        return self.shift is None and bool(np.abs(self.table[[0, 1, -2, -1], :, :3]).max(initial=0) < 5e-4)

    @cached_property
    def eases_itself(self) -> bool:
        """Whether it begins and ends with next to no speed."""
        steps = np.abs(np.diff(self.table, axis=0)).max(axis=(1, 2), initial=0)
        return self.shift is None and bool(steps[[0, -1]].max() <= _AT_REST * steps.max())

    @cached_property
    def mirror(self) -> "Clip":
        """The same motion on the other side."""
        shift = None if self.shift is None else self.shift * [-1, 1, 1]
        recipe = self.recipe and self.recipe._replace(mirrored=not self.recipe.mirrored)
        names, contacts = tuple(map(mirrored, self.names)), [contact.mirror() for contact in self.contacts]
        return Clip(self.skeleton, names, quat.mirror(self.table), shift, recipe, contacts, self.speed)

    @cached_property
    def parts(self) -> dict[str, "Clip"]:
        """The clip cut up into `l_arm`, `r_arm` and `trunk`, as far as it moves them."""
        parts = {part: self.only(joints, shift=part == "trunk") for part, joints in PARTS.items()}
        return {part: clip for part, clip in parts.items() if clip.names or clip.shift is not None}

    @cached_property
    def tips(self) -> Array:
        """(samples, 3, 3): where it puts both wrists and a point ahead of the face [m], all else being neutral."""
        return self.tips_at(1.0)

    @cached_property
    def turned(self) -> Array:
        """(samples, joints): how far each has turned by then [rad], for the joints that are not eyes or fingers."""
        table = self.only(_MOVING_TIPS).table
        steps = 2 * np.linalg.norm(np.diff(table, axis=0, prepend=table[:1]), axis=-1)
        return np.asarray(steps.cumsum(axis=0))

    def tips_at(self, weight: float) -> Array:
        """`tips` where the clip is laid over the neutral pose by a weight."""
        moving, offsets = self.only(_MOVING_TIPS), self.skeleton.offsets
        turns = blending.blend(quat.IDENTITY, moving.table, np.array([weight]), moving.joints)
        matrices = dict(zip(moving.joints.tolist(), quat.to_matrix(turns).swapaxes(0, 1), strict=True))
        tips = np.empty((len(turns), len(_TIPS), 3))
        for tip, (path, end) in enumerate(_TIPS):
            point = end
            for joint in reversed(path):
                turned = np.vecdot(matrices[joint], point[..., None, :]) if joint in matrices else point
                point = turned + offsets[joint]
            tips[:, tip] = point
        if self.moves_legs:
            poses = neutral_poses(len(turns))
            poses[:, moving.joints] = turns
            shift = 0.0 if self.shift is None else weight * self.shift
            tips += (planted_root(offsets, poses) - offsets[0] + shift)[:, None]
        return tips

    def row(self, time: float) -> int:
        """The sample nearest to a canonical time."""
        return round(time * self.steps)

    def over(self, pose: Array, rows: int | slice) -> Array:
        """A whole `pose` with this clip's joints as they are in these rows."""
        own = self.table[rows]
        poses = np.empty(own.shape[:-2] + pose.shape)
        poses[:] = pose
        poses[..., self.joints, :] = own
        return poses

    def travel(self, pose: Array, row: int) -> float:
        """How far it is from a whole `pose` to that pose with this row laid over it [m], over its `speed`."""
        return effort.travel_of_joints(pose, self.joints, self.table[row]) / self.speed

    def only(self, joints: Collection[str], shift: bool = True) -> "Clip":
        """The clip of these joints alone."""
        kept = [index for index, name in enumerate(self.names) if name in joints]
        in_a_row = kept and kept[-1] - kept[0] < len(kept)  # As the parts are, which then share the whole's table.
        table = self.table[:, kept[0] : kept[-1] + 1] if in_a_row else self.table.take(kept, 1)
        names = tuple(self.names[index] for index in kept)
        contacts = [contact for contact in self.contacts if set(ARM[SIDES[contact.side]][2:5]).issubset(names)]
        return replace(self, names=names, table=table, shift=self.shift if shift else None, contacts=contacts)

    def with_values(self, values: Mapping[str, float], phase: float | None = None) -> "Clip":
        """The same clip with some parameters changed. With a `phase`, only that one pose is worked out."""
        if self.recipe is None:
            return self
        merged = tuple((dict(self.recipe.values) | dict(values)).items())
        if phase is not None:
            return _like(self, _tabulate(self.recipe.unit, self.skeleton, merged, np.array([phase, phase])))
        return _rebaked(self, merged)


def _bytes_held(clip: Clip) -> int:
    whole = clip.table.base if isinstance(clip.table.base, np.ndarray) else clip.table
    return max(whole.nbytes, _LEAST_BYTES)


_BAKED: LRUCache[Hashable, Clip] = LRUCache(_KEPT_BYTES, _bytes_held)
_BAKED_LOCK = Lock()


@cached(_BAKED, key=lambda unit, skeleton, values=(): (unit, skeleton, values), lock=_BAKED_LOCK)
def bake(unit: MotionUnit, skeleton: Skeleton, values: Values = ()) -> Clip:
    """Sample `unit` finely enough that straight lines between the samples follow it."""
    for count in _SAMPLE_COUNTS:
        clip = _tabulate(unit, skeleton, values, np.linspace(0, 1, count))
        if np.abs(np.diff(clip.table, n=2, axis=0)).max(initial=0) / 2 < _TOLERANCE:
            break
    return clip


def _rebaked_key(model: Clip, values: Values) -> Hashable:
    assert model.recipe
    return model.recipe._replace(values=values), model.skeleton, model.names, model.shift is None


@cached(_BAKED, key=_rebaked_key, lock=_BAKED_LOCK)
def _rebaked(model: Clip, values: Values) -> Clip:
    assert model.recipe
    return _like(model, bake(model.recipe.unit, model.skeleton, values))


def _tabulate(unit: MotionUnit, skeleton: Skeleton, values: Values, times: Array) -> Clip:
    poses = unit.sample(times, skeleton, dict(values))
    names = tuple(joint for joint in JOINTS if joint in poses.rotations)
    table = np.array([poses.rotations[name] for name in names]).reshape(-1, len(times), 4).swapaxes(0, 1)
    clip = Clip(
        skeleton, names, quat.unflipped(np.ascontiguousarray(table)), None, Recipe(unit, values), contacts_in(poses)
    )
    if poses.root is None:
        return clip
    whole = clip.over(neutral_poses(), slice(None))
    return replace(clip, shift=poses.root - planted_root(skeleton.offsets, whole))


def _like(model: Clip, whole: Clip) -> Clip:
    """`whole`, mirrored and cut down as `model` was."""
    whole = whole.mirror if model.recipe and model.recipe.mirrored else whole
    return whole.only(model.names, shift=model.shift is not None)


def cached_on_clip(function: Callable[Concatenate[Clip, _Rest], _Value]) -> Callable[Concatenate[Clip, _Rest], _Value]:
    """Cache a few results for each clip, as long as that lives. `lru_cache` would keep its table alive."""
    caches: WeakKeyDictionary[Clip, dict[Hashable, _Value]] = WeakKeyDictionary()

    @wraps(function)
    def wrapper(clip: Clip, /, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Value:
        results, key = caches.setdefault(clip, {}), (args, *kwargs.items())
        if (result := results.get(key)) is None:
            if len(results) >= _RESULTS_A_CLIP:
                results.clear()
            result = results[key] = function(clip, *args, **kwargs)
        return result

    return wrapper


def still_clip(skeleton: Skeleton, rotations: Mapping[str, Array]) -> Clip:
    """A clip that holds one pose: local rotations (x, y, z, w), by joint."""
    return Clip(skeleton, tuple(rotations), np.array([list(rotations.values())] * 2))
