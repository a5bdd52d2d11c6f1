"""The public files in MURML, on two avatars, against values that are worked out here from their own table."""

from functools import cache

import numpy as np
import pytest
from lxml import etree
from murml import at, in_stroke, off, palm_and_fingers, place, scales, wrist
from samples import corpus_folder
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer import Config
from realizer.body.joint_limits import left_range, past_limits, past_shoulder_limit
from realizer.body.joints import JOINTS
from realizer.body.surface import body_surface

LETTERS = dict(zip("LUARDT", [*np.eye(3), *-np.eye(3)], strict=True))
MIRROR = np.array([-1, 1, 1])
WRISTS = Rotation.from_euler(
    "YXZ", np.stack(np.meshgrid(*np.linspace(*left_range("wrist"), 19).T), axis=-1).reshape(-1, 3)[:, [1, 0, 2]]
)
"""All over a left wrist's range."""


@cache
def symbols():
    table = etree.parse(corpus_folder() / "murml/hns/hns_armandia.xml").iter("symbol")
    values = {symbol.get("name"): float(symbol.get("value")) for symbol in table if symbol.get("value")}
    return values | {"LocCenter": 0, "LocStretched": values["LocStreched"]}


def first_values(element, found):
    """By slot and side, what the first pose asks for."""
    name, children = etree.QName(element).localname, list(element.iterchildren("{*}*"))
    if name in ("static", "dynamic"):
        value = element.get("value") or next(iter(element.xpath(".//*[@type='start']/@name")), "")
        found[element.get("slot"), "l" if element.get("scope") == "left_arm" else "r"] = value
    elif element.get("symmetry", "SymMS") == "SymMS":
        for child in children[:1] if name == "sequence" else children:
            first_values(child, found)
    return found


def directions(values, side):
    """The palm's and the fingers', at right angles; zero for one that is not given."""
    texts = (values.get((slot, side), "") for slot in ("PalmOrientation", "ExtFingerOrientation"))
    palm, fingers = (sum(map(LETTERS.get, text[3:] * text.startswith("Dir")), np.zeros(3)) for text in texts)
    fingers /= np.linalg.norm(fingers) or 1
    palm -= fingers * (palm @ fingers)
    return np.array([palm / (np.linalg.norm(palm) or 1), fingers])


def degrees_off(found, asked):
    cosines = np.where(asked.any(axis=-1), np.vecdot(found, asked), 1)
    return np.degrees(np.arccos(cosines.clip(-1, 1))).max(axis=-1)


def is_outside(frame, points, by):
    joints = JOINTS
    pose = [np.array([each(joint) for joint in joints]) for each in (frame.position, frame.orientation)]
    return body_surface(frame.skeleton).distances(np.array(points), *pose, 0.2)[0].min() > by


def best_possible(frame, side, asked):
    """The least error with the wrist where it is, for any elbow outside the body that the shoulder allows."""
    shoulder, elbow, hand = (frame.position(f"{side}_{joint}") for joint in ("shoulder", "elbow", "wrist"))
    collar, upper, lower = (
        Rotation.from_quat(frame.orientation(f"{side}_{j}")) for j in ("acromioclavicular", "shoulder", "elbow")
    )
    flip, errors = MIRROR if side == "r" else 1, [180]
    reachable = np.stack([WRISTS.apply([-1, 0, 0]), WRISTS.apply([0, -1, 0])], axis=1) * flip
    for angle in np.radians(np.arange(0, 360, 8)):
        swivel = Rotation.from_rotvec(angle * (hand - shoulder) / np.linalg.norm(hand - shoulder))
        turn, there = (
            (collar.inv() * swivel * upper).as_quat() * ([1, -1, -1, 1] if side == "r" else 1),
            shoulder + swivel.apply(elbow - shoulder),
        )
        error = degrees_off(reachable, (swivel * lower).inv().apply(asked)).min()
        if (
            error < min(errors)
            and not past_shoulder_limit(turn)
            and is_outside(frame, [there, (there + hand) / 2], 0.03)
        ):
            errors.append(error)
    return min(errors)


def misses(stage, values):
    frame = at(stage, "stroke", 1 / 120)
    for side in "lr":
        if words := values.get(("HandLocation", side)):
            point, skeleton = place(*map(symbols().get, words.split())), frame.skeleton
            goal = frame.position("vl5") + scales(skeleton) * point
            reach = skeleton.length("r_elbow") + skeleton.length("r_wrist")
            in_reach = np.linalg.norm(goal - frame.position(f"{side}_shoulder")) < reach and is_outside(
                frame, [goal], 0.025
            )
            if in_reach and off(frame, point, side) > 0.03:
                yield f"{side}_wrist is {off(frame, point, side):.3f} m off"
        error = degrees_off(palm_and_fingers(frame, side), asked := directions(values, side))
        if error > 20 and (best := best_possible(frame, side, asked)) < 20:
            yield f"{side}_wrist is {error:.0f} degrees off, where {best:.0f} are possible"


@pytest.mark.parametrize("avatar", [None, "avatars/brunette-t.glb"])
def test_every_file_plays_as_it_says(corpus, avatar):
    paths, faults = sorted((corpus / "murml").glob("*.xml")), {}
    config = Config(avatar=avatar and corpus / avatar, motion_units=corpus / "murml")
    stage = Stage(config)
    for path in paths:
        stage.ticks.clear()
        stage.play(block(f'<murmlgesture id="g" name="{path.name}"/>')).play(seconds=0.2).assert_smooth()
        rotations, weights = (np.array([getattr(f, kind) for f in stage.frames]) for kind in ("rotations", "weights"))
        assert max(np.ptp(rotations, axis=0).max(), weights.max()) > 0.01, path.name
        found = [w["message"] for w in stage.warnings if "is a parameter that was never filled in" not in w["message"]]
        found += [f"{joint} passes its limit" for joint, past in past_limits(rotations).items() if past.max() > 0.02]
        root = etree.parse(path, etree.XMLParser(recover=True)).getroot()
        found += misses(stage, first_values(root, {}))
        if root.xpath("//*[@symmetry='SymMS']"):
            apart = max(np.linalg.norm(wrist(frame, "l") - wrist(frame) * MIRROR) for frame in in_stroke(stage))
            found += [f"the wrists mirror to {apart:.3f} m"] * int(apart > 0.01)
        faults |= {path.name: found} if found else {}
        stage.play(block(id="bml2", attributes='composition="REPLACE"'))
    assert len(paths) == 77
    assert faults == {}
