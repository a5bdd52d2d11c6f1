"""From an animated GLB or a VRMA to a motion: the rig is fitted as an avatar's is, and then read backward."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.progress import chunks, silent
from realizer.body import quaternion as quat
from realizer.body.bone_names import squeeze
from realizer.body.face import SHAPE_INDEX, SHAPES, VISEMES
from realizer.body.face_map import Control, arkit_controls
from realizer.body.joints import EYES, JAW, JOINTS, ROOT, SIDES, parent_among
from realizer.body.node_tree import decomposed, rotation_of, transform
from realizer.body.quaternion import Array, Y
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.rig import Rig, twist_of, unflatten
from realizer.formats.avatar import load_avatar, morph_targets
from realizer.formats.glb import Glb, pick, read_glb
from realizer.formats.gltf_schema import Index, Part, parse
from realizer.formats.gltf_writer import GENERATOR, TRANSFORM
from realizer.formats.vrm import ANIMATION, preset_faces

_WIDTHS = {"rotation": 4, "translation": 3, "scale": 3, "weights": 1}
_USUAL_RATE, _LEAST_RATE = 60, 20
_OCULUS = {f"viseme{viseme.lower()}": viseme for viseme in VISEMES}
"""Its visemes, as our face poses."""
_OCULUS |= {"visemei": "ih", "visemeo": "oh", "visemeu": "ou"}


class _Target(Part):
    node: Index | None = None
    path: str


class _Channel(Part):
    sampler: Index
    target: _Target


class _Sampler(Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class _Animation(Part):
    name: str = ""
    channels: Annotated[tuple[_Channel, ...], Field(max_length=10_000)]
    samplers: tuple[_Sampler, ...]


@dataclass(frozen=True, eq=False)
class Curve:
    """The keys that animate one property of one node."""

    times: Array
    keys: Array
    """(times, 1, width); for a spline (times, 3, width): the tangent in, the value and the tangent out."""
    stepped: bool
    turns: bool

    def at(self, times: Array) -> Array:
        """(times, width). The first and the last key hold outside the curve."""
        before = np.maximum(self.times.searchsorted(times + 1e-6, side="right") - 1, 0)
        after = np.minimum(before + 1, len(self.times) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        s = np.clip((times - self.times[before])[:, None] / np.maximum(span, 1e-9), 0, 1) * (not self.stepped)
        if self.keys.shape[1] == 1:
            a, b = self.keys[before, 0], self.keys[after, 0]
            return quat.slerp(quat.normalize(a), quat.normalize(b), s) if self.turns else a + s * (b - a)
        a, leaving = self.keys[before, 1], self.keys[before, 2]
        arriving, b = self.keys[after, 0], self.keys[after, 1]
        values: Array = a + s * s * (3 - 2 * s) * (b - a) + span * s * (1 - s) * ((1 - s) * leaving - s * arriving)
        return quat.normalize(values) if self.turns else values


Curves = Mapping[tuple[int, str], Curve]
"""By node and property."""


def _read_curves(glb: Glb, name: str | None) -> tuple[Curves, list[str]]:
    """The curves of the animation `name`, or of the first; and the names of all. One with none goes by its number."""
    animations = [parse(_Animation, animation, "an animation") for animation in glb.document.animations]
    if not (names := [animation.name or str(number) for number, animation in enumerate(animations, 1)]):
        raise RealizerError("the file has no animation")
    if name is not None and name not in names:
        raise RealizerError(unknown("animation", name, names))
    animation, curves = animations[0 if name is None else names.index(name)], {}
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is not None and path in _WIDTHS:
            pick(glb.document.nodes, node, "node")
            curves[node, path] = _curve(glb, pick(animation.samplers, channel.sampler, "sampler"), path)
    if not curves:
        raise RealizerError("the animation moves no node")
    return curves, names


def _curve(glb: Glb, sampler: _Sampler, path: str) -> Curve:
    times, values = glb.array(sampler.input, 1)[:, 0].astype(np.float64), glb.array(sampler.output, _WIDTHS[path])
    parts = 3 if sampler.interpolation == "CUBICSPLINE" else 1
    each, left_over = divmod(len(values), parts * len(times))
    if left_over or (each != 1 and path != "weights"):
        raise RealizerError(f"accessor {sampler.output} has {len(values)} values for {len(times)} times")
    if (np.diff(times) < 0).any():
        raise RealizerError(f"the times in accessor {sampler.input} do not rise")
    keys = values.astype(np.float64).reshape(len(times), parts, -1)
    return Curve(times, keys, sampler.interpolation == "STEP", path == "rotation")


class _Node(Part):
    node: Index


class _Expressions(Part):
    preset: dict[str, _Node] = Field(default_factory=dict)
    custom: dict[str, _Node] = Field(default_factory=dict)


class _Vrma(Part):
    expressions: _Expressions | None = None
    look_at: _Node | None = None


def gltf_motion(
    data: bytes, animation: str | None, longest: float, poses: Mapping[str, Array]
) -> tuple[RecordedMotion, int, list[str]]:
    """The motion, its frames a second, and notes. `poses` has the weights of visemes and expressions, by our names."""
    glb = read_glb(data)
    curves, (first, *others) = _read_curves(glb, animation)
    rig = load_avatar(data, "").rig
    times, rate = _frames(curves, longest)
    vrma = parse(_Vrma, glb.document.extensions.get(ANIMATION, {}), "the VRM extension")
    rotations, root = _body(rig, curves, times, ours=glb.document.asset.generator == GENERATOR)
    if vrma.look_at and (gaze := curves.get((vrma.look_at.node, "rotation"))):
        rotations |= dict.fromkeys(EYES, gaze.at(times))
    face = _face(dict(_named_weights(glb, rig, vrma, curves, times)), poses)
    if not rotations and face is None:
        raise RealizerError("the animation moves no bone and no part of the face that we know")
    notes = [f"took the animation '{first}'; there are also {', '.join(others)}"] if others and not animation else []
    return RecordedMotion(times, rotations, root, face), rate, notes


def _frames(curves: Curves, longest: float) -> tuple[Array, int]:
    """The times [s] at which to sample, and their rate: that of the densest keys, if those are even."""
    first, last = min(c.times[0] for c in curves.values()), max(c.times[-1] for c in curves.values())
    if last - first > longest:
        raise TooLargeError(f"the animation may last {longest:g} s, not {last - first:.0f}")
    steps = np.diff(max((curve.times for curve in curves.values()), key=len))
    rate = round(1 / max(float(steps.mean()), 1e-6)) if len(steps) else 0
    if not _LEAST_RATE <= rate <= limits().frames_a_second or np.ptp(steps) > 0.1 / rate:
        rate = _USUAL_RATE
    if (last - first) * rate > limits().frames_in_file:
        raise TooLargeError(f"the animation may have at most {limits().frames_in_file} frames")
    return first + np.arange(np.ceil((last - first) * rate - 0.01) + 1) / rate, rate


def _body(rig: Rig, curves: Curves, times: Array, *, ours: bool) -> tuple[dict[str, Array], Array | None]:
    bones = {bone.node: bone for bone in rig.description.bones}
    nodes = {joint: rig.nodes[joint] for joint in JOINTS if joint in rig.nodes and joint != JAW}
    needed = _ancestry(rig, set(nodes.values()))
    if not any(node in needed and path != "weights" for node, path in curves):
        return {}, None
    if len(needed) * len(times) > limits().bone_frames:
        raise TooLargeError(
            f"with {len(needed)} bones it may have at most {limits().bone_frames // len(needed)} frames"
        )
    neutral = quat.inverse(rotation_of(np.array([unflatten(bones[node].matrix) for node in nodes.values()])))
    pieces, places = [], []
    for chunk in chunks(len(times), silent):
        world = {-1: np.tile(unflatten(rig.description.model), (len(times[chunk]), 1, 1))}
        for node in needed:
            world[node] = world[rig.tree.parents[node]] @ _local(rig, curves, node, times[chunk])
        pieces.append(quat.multiply(rotation_of(np.stack([world[node] for node in nodes.values()], axis=1)), neutral))
        places.append(world[nodes[ROOT]][:, :3, 3])
    turns = dict(zip(nodes, np.concatenate(pieces).swapaxes(0, 1), strict=True))
    for side in SIDES:
        elbow, wrist = f"{side}_elbow", f"{side}_wrist"
        if ours and wrist in turns:
            share = bones[nodes[elbow]].twist_share  # We gave the forearm this much of the wrist's twist.
            left = twist_of(quat.multiply(quat.inverse(turns[elbow]), turns[wrist]))
            turns[elbow] = quat.multiply(turns[elbow], quat.about(Y, -left * share / (1 - share)))
    rotations = {ROOT: turns[ROOT]}
    for joint in list(turns)[1:]:
        own = quat.multiply(quat.inverse(turns[parent_among(joint, turns)]), turns[joint])
        damping = bones[nodes[joint]].damping
        rotations[joint] = quat.slerp(quat.IDENTITY, own, np.array([1 / (1 - damping)])) if damping else own
    return rotations, recorded_root(np.concatenate(places), rig.skeleton.offsets[0])


def _ancestry(rig: Rig, nodes: set[int]) -> list[int]:
    """These nodes and all above them, parents first."""
    for node in reversed(rig.tree.order):
        if node in nodes:
            nodes.add(rig.tree.parents[node])
    return [node for node in rig.tree.order if node in nodes]


def _local(rig: Rig, curves: Curves, node: int, times: Array) -> Array:
    rest = dict(zip(TRANSFORM, decomposed(rig.tree.local[node]), strict=True))
    translation, rotation, scale = (
        curves[node, path].at(times) if (node, path) in curves else np.tile(value, (len(times), 1))
        for path, value in rest.items()
    )
    return transform(quat.to_matrix(rotation) * scale[:, None], translation)


def _named_weights(glb: Glb, rig: Rig, vrma: _Vrma, curves: Curves, times: Array) -> Iterator[tuple[str, Array]]:
    weights = {node: curve.at(times) for (node, path), curve in curves.items() if path == "weights"}
    for control in morph_targets(glb, rig.tree):
        ((node, target, _),) = control.targets
        if node in weights and target < weights[node].shape[1] and weights[node][:, target].any():
            yield control.name, weights[node][:, target]
    expressions = vrma.expressions or _Expressions()
    for name, expression in (expressions.custom | expressions.preset).items():
        if curve := curves.get((expression.node, "translation")):
            yield name, curve.at(times)[:, 0]


def _face(weights: Mapping[str, Array], poses: Mapping[str, Array]) -> Array | None:
    shapes = np.eye(len(SHAPES))
    arkit = arkit_controls([Control(name, ()) for name in weights])
    parts = [np.outer(weights[controls[0].name], shapes[SHAPE_INDEX[shape]]) for shape, controls in arkit.items()]
    faces = preset_faces(poses) | {name: poses[viseme] for name, viseme in _OCULUS.items() if viseme in poses}
    parts += [np.outer(column, faces[squeeze(name)]) for name, column in weights.items() if squeeze(name) in faces]
    return np.clip(sum(parts), 0, 1) if parts else None
