"""Where a walk ends, and how it gets there."""

import numpy as np
import pytest
from pytest import approx
from stage import Stage, block
from walking.walkers import character, heading, spots, walk, wall

from benchmarks import rooms

pytestmark = pytest.mark.together


def automata(stage, bml):
    """Those that steer on the way."""
    stage.perform(bml)
    names = set()
    for tick in stage.run():
        stage.ticks.append(tick)
        names |= {locomotion.navigator.controller.automaton} if (locomotion := character(stage).locomotion) else set()
    return names


def shut_in():
    stage = Stage(fps=10)
    for name, box in {"a": (1, 0, 0.1, 2), "b": (-1, 0, 0.1, 2), "c": (0, -1, 2, 0.1), "door": (0, 1, 2, 0.1)}.items():
        wall(stage, name, *box)
    return stage


@pytest.mark.parametrize("seed", [0, 1, 2, 9])
def test_it_reaches_what_can_be_reached_in_a_seeded_room(seed):
    room, reachable = rooms.seeded_room(seed)
    walked = rooms.walk(rooms.furnished(room), room, room.goal)
    assert walked.nearest > 0.2
    assert (np.linalg.norm(walked.path[-1] - room.goal) < 0.15) == reachable
    assert ["no way through" in warning for warning in walked.warnings] == [True] * (not reachable)


@pytest.mark.parametrize(
    ("target", "attributes", "spot", "degrees"),
    [
        ("table", "", (1.9, 0), 90),
        ("table", 'distance="1.5" facing="camera"', (1, 0), -33.7),
        ("vase", "", (2.22, 0), 90),
        ("anna", "", (0, -1.4), 180),
        ("camera", "", (0, 0.4), 0),
        ("bluebox", 'facing="-45"', (1, 1.5), -45),
    ],
)
def test_it_stops_on_a_point_and_short_of_a_solid_or_a_person(target, attributes, spot, degrees):
    stage = Stage(fps=10)
    wall(stage, "table", 3, 0, 1, 3, 0.75)
    stage.set_target("vase", (3, 0.9, 0), (0.2, 0.3, 0.2))
    stage.add_character("anna", position=(0, 0, -2.5))
    stage.play(block(walk(target, attributes))).assert_clean()
    assert spots(stage)[-1] == approx(spot, abs=0.12)
    assert (heading(stage.frames[-1]) - degrees + 180) % 360 == approx(180, abs=8)


def test_a_goal_beside_a_wall_is_approached_as_near_as_can_be():
    stage = Stage(fps=10)
    wall(stage, "wall", 0, 2.05, 4, 0.1)
    assert "get closest to the goal" in automata(stage, block(walk("0,1.95")))
    assert spots(stage)[-1] == approx((0, 1.74), abs=0.05)
    assert "stops 0.2" in stage.warnings[0]["message"]


def test_it_keeps_to_the_middle_of_a_corridor_and_off_a_wall():
    stage = Stage(fps=10)
    wall(stage, "left", 0.35, 3, 0.1, 10)
    wall(stage, "right", -0.85, 0, 0.1, 5)
    assert automata(stage, block(walk("-0.1,6.5"))) >= {"follow a corridor", "follow a wall", "go to the goal"}
    x, z = spots(stage).T
    assert x[(z > 1.5) & (z < 5)] == approx(-0.25, abs=0.1)


def test_it_avoids_a_box_that_is_put_in_its_way():
    stage = Stage(fps=10).play(block(walk("0,5")), seconds=2)
    z = spots(stage)[-1, 1] + 1.2
    wall(stage, "box", 0, z, 0.6, 0.6, 0.4)
    assert "avoid an obstacle" in automata(stage, block(id="other"))
    assert rooms.Box(np.array([0, z]), np.array([0.6, 0.6])).distance(spots(stage)).min() > 0.2
    assert spots(stage)[-1] == approx((0, 5), abs=0.05)


def test_it_passes_under_a_beam_and_over_a_rug():
    stage = Stage(fps=10)
    stage.set_target("beam", (0, 2.2, 1), (6, 0.3, 0.3))
    stage.set_target("rug", (0, 0.01, 1.5), (3, 0.02, 1))
    stage.play(block(walk("0,2.5"))).assert_clean()
    assert np.abs(spots(stage)[:, 0]).max() < 0.05


def test_it_looks_again_before_it_believes_that_a_door_is_still_shut():
    stage = shut_in()
    stage.play(block(walk("0,2"))).play(block(walk("0,0", 'facing="180"'), "bml2"))
    assert [(w["warning"], w["dropped"]) for w in stage.warnings] == [("CANNOT_CREATE_BEHAVIOR", "behavior")]
    stage.remove_target("door")
    stage.play(block(walk("0,2"), "bml3"))
    assert len(stage.warnings) == 1
    assert spots(stage)[-1] == approx((0, 2), abs=0.05)


def test_it_goes_after_a_target_that_is_moved():
    stage = Stage(fps=10).play(block(walk("bluebox")), seconds=1)
    stage.set_target("bluebox", (-1, 0, 2))
    stage.play().assert_clean()
    assert spots(stage)[-1] == approx((-1, 2), abs=0.05)


def test_it_sets_off_for_a_goal_beyond_any_chart():
    stage = Stage(fps=2).play(block(walk("6000,8000", 'manner="RUN"')), seconds=4)
    assert spots(stage)[-1] / np.linalg.norm(spots(stage)[-1]) == approx((0.6, 0.8), abs=0.05)
    assert stage.messages("predictionFeedback")[-1]["globalEnd"] == approx(10_000 / 2.8, rel=0.02)


def test_it_steps_away_from_a_box_that_stands_right_before_it():
    stage = Stage(fps=10)
    wall(stage, "box", 0, 0.55, 1, 1)
    stage.play(block(walk("0,2"))).assert_clean()
    assert stage.at("bml1:w:end") < 8


def test_it_goes_on_if_the_way_opens_just_as_it_has_found_none():
    stage = shut_in()
    stage.play(block(walk("0,2")), seconds=0.2)
    while character(stage).locomotion.navigator.planner.route:
        stage.play(seconds=0.1)
    for name in ("a", "b", "c", "door"):
        stage.remove_target(name)
    stage.play().assert_clean()
    assert spots(stage)[-1] == approx((0, 2), abs=0.05)
