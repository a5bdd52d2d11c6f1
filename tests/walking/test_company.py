"""Several characters: they come and go, aim at each other, and do not touch."""

import math
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from stage import JUMP, Stage, block, eye_error, finger_error
from walking.walkers import heading, jolt, spots, walk, wall

from realizer import BmlError, RealizerError

pytestmark = pytest.mark.together


def by(name, body):
    return block(body, f"of-{name}", f'characterId="{name}"')


def crossing(stage, starts):
    """Each goes to the opposite spot. Returns how near any two come."""
    for name, (x, z) in starts.items():
        stage.add_character(name, position=(x, 0, z), heading=math.atan2(-x, -z))
        stage.perform(by(name, walk(f"{-x},{-z}")))
    stage.play().assert_clean()
    for name, start in starts.items():
        assert -spots(stage, name)[-1] == approx(start, abs=0.05)
    return min(np.linalg.norm(spots(stage, a) - spots(stage, b), axis=1).min() for a, b in combinations(starts, 2))


def test_four_who_cross_a_room_do_not_touch():
    assert crossing(Stage(fps=10), {"default": (0, -3), "b": (3, 0), "c": (0, 3), "d": (-3, 0)}) > 0.58


def test_of_two_who_meet_in_a_doorway_one_gives_way():
    stage = Stage(fps=10)
    for side in (1, -1):
        wall(stage, f"wall{side}", side * 10.4, 0, 20, 0.3)
    assert crossing(stage, {"default": (0, -2.5), "b": (0, 2.5)}) > 0.55


def test_a_character_is_added_where_and_as_it_is_told():
    stage = Stage(physics=True)
    stage.add_character("anna", position=(1, 0, 2), heading=math.pi / 2)
    stage.push((30, 0, 0), character="anna")
    first, *_, last = (tick.frames["anna"] for tick in stage.play(seconds=0.3).ticks)
    assert (first.root[::2], heading(first)) == (approx((1, 2), abs=0.02), approx(90, abs=1))
    moved = last.position("skullbase") - first.position("skullbase")
    assert moved[0] > 0.03 > 10 * abs(moved[2])
    stage.add_character("anna", voice="en")
    assert stage.step().frames["anna"].root[::2] == approx((1, 2), abs=0.02)


def test_gaze_and_pointing_follow_one_who_walks_and_stay_when_that_one_goes():
    stage = Stage()
    stage.add_character("anna", position=(-1, 0, 2), heading=math.pi / 2)
    aiming = '<gazeShift id="g" target="anna"/>'
    aiming += '<pointing id="p" target="anna:r_wrist" mode="LEFT_HAND" start="0" stroke="1" relax="9"/>'
    stage.play(by("anna", walk("3,2")), by("default", aiming), seconds=2.5)
    own, anna = stage.ticks[-1].frames.values()
    eyes = (anna.position("l_eyeball_joint") + anna.position("r_eyeball_joint")) / 2
    assert eyes[0] > 1
    assert eye_error(own, eyes) < 1
    assert finger_error(own, anna.position("r_wrist"), "l") < 3
    stage.remove_character("anna")
    stage.play(seconds=1)
    assert list(stage.ticks[-1].frames) == ["default"]
    assert stage.progress("of-anna:end")["status"] == "INTERRUPTED"
    assert eye_error(stage.frames[-1], eyes) < 1
    assert jolt(stage.frames, "l_wrist") < JUMP


def test_two_who_go_to_each_other_both_arrive():
    stage = Stage(fps=10)
    stage.add_character("anna", position=(1, 0, 4))
    stage.play(by("anna", walk("default")), by("default", walk("anna"))).assert_clean()
    assert np.linalg.norm(spots(stage)[-1] - spots(stage, "anna")[-1]) == approx(1.1, abs=0.25)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda r: r.add_character("a:b"), "colon"),
        (lambda r: r.add_character("bluebox"), "target"),
        (lambda r: r.set_target("default", (0, 0, 0)), "character"),
        (lambda r: r.add_character("anna", position=(0, 1, 0)), "floor"),
        (lambda r: r.add_character("anna", heading=math.nan), "radians"),
        (lambda r: r.remove_character("bob"), "default"),
        (lambda r: r.remove_character("default"), "last"),
        (lambda r: r.perform(block('<gaze id="g" target="default:wing"/>')), "joint"),
    ],
)
def test_what_cannot_be_is_refused(call, words):
    stage = Stage()
    with pytest.raises(RealizerError, match=words):
        call(stage)
    assert list(stage.step().frames) == ["default"]


def test_among_several_a_block_must_name_one_of_them():
    with Stage().realizer as realizer:
        for name in ("anna", "bob"):
            realizer.add_character(name)
        realizer.remove_character("default")
        with pytest.raises(BmlError, match="anna"):
            realizer.perform(by("carl", walk("1,1")))
        realizer.perform(by("bob", walk("1,1")))
        realizer.interrupt("of-bob")
        assert realizer.step().feedback[0].type == "warningFeedback"
