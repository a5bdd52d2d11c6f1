"""A walker knows only what it has seen."""

import numpy as np
import pytest
from pytest import approx
from stage import Stage, block
from walking.walkers import character, remembered, spots, walk, wall

from benchmarks import rooms
from realizer.engine.api import world_of
from realizer.locomotion.vision import sight
from realizer.locomotion.vision.memory import LEAVES, Octree
from realizer.scene.floor import Place

pytestmark = pytest.mark.together


def target(stage, name):
    return world_of(stage.realizer).targets.by_id[name]


def test_each_pixel_has_the_first_thing_on_its_ray():
    chance = np.random.default_rng(0)
    centres, halves = chance.uniform((-4, 0, 1.5), (4, 2.5, 6), (12, 3)), chance.uniform(0.15, 0.7, (12, 3))
    solids = sight.Solids(np.arange(2, 14), centres - halves, centres + halves)
    image = sight.see(Place(0j, 0.3), 1.6, solids, [sight.Cylinder(-1, 0.9 + 0.9j, 1.5)])
    assert len(np.unique(image.ids)) > 10
    steps = np.arange(0.002, sight.RANGE, 0.002)
    for column, row in chance.integers(0, image.ids.shape, (120, 2)):
        pitch = sight.TOP + (sight.BOTTOM - sight.TOP) * (row + 0.5) / sight.ROWS
        yaw = 0.3 + sight.FIELD * (0.5 - (column + 0.5) / sight.COLUMNS)
        points = steps[:, None] * [np.sin(yaw), np.tan(pitch), np.cos(yaw)] + [0, 1.6, 0]
        in_person = (np.hypot(*(points[:, ::2] - 0.9).T) < sight.PERSON_RADIUS) & (points[:, 1] < 1.5)
        inside = np.column_stack(
            [points[:, 1] < 0, in_person, (np.abs(points[:, None] - centres) < halves).all(axis=2)]
        )
        met = np.argwhere(inside)
        expected = (
            ([sight.FLOOR, -1, *solids.ids][met[0, 1]], steps[met[0, 0]]) if len(met) else (sight.NOTHING, np.inf)
        )
        assert (image.ids[column, row], image.distances[column, row]) == approx(expected, abs=0.003)


def test_the_octree_finds_what_is_near_and_stays_within_its_capacity():
    octree, chance = Octree(3000), np.random.default_rng(1)
    for time in range(12):
        points = np.zeros(500, LEAVES)
        points["spot"] = chance.uniform(-20, 20, 1000).view(complex)
        points["height"], points["seen"] = chance.uniform(0, 3, 500), time
        octree.insert(points)
        assert len(octree.leaves) <= 3000
    assert octree.leaves["seen"].min() >= 5
    for spot, radius in ((0j, 1.0), (-7 + 3j, 6.0), (15 - 15j, 2.5)):
        found = octree.around(spot, radius)
        assert set(np.flatnonzero(np.abs(octree.leaves["spot"] - spot) < radius)) <= set(found)
        assert 0 < len(found) < len(octree.leaves) / 2


def test_a_wall_that_it_has_not_seen_does_not_bend_its_route():
    def until_seen(hidden):
        stage = Stage(fps=10)
        wall(stage, "screen", -1.4, 2, 4, 0.1)
        if hidden:
            wall(stage, "hidden", -1.2, 3.2, 3.6, 0.1)
        stage.perform(block(walk("-2,4")))
        unseen = 0
        for tick in stage.run():
            stage.ticks.append(tick)
            unseen += hidden and not remembered(stage, target(stage, "hidden"))
        return spots(stage), unseen

    (bent, unseen), (plain, _) = until_seen(True), until_seen(False)
    assert np.linalg.norm(bent[unseen]) > 0.7
    assert (bent[:unseen] == plain[:unseen]).all()
    assert np.linalg.norm(bent[: len(plain)] - plain[: len(bent)], axis=1).max() > 0.4


def test_the_field_of_view_turns_with_the_head():
    stage = Stage(fps=10)
    wall(stage, "behind", 2, -1, 0.4, 0.4)
    stage.play(block(walk("0,0"))).play(seconds=1)
    assert not remembered(stage, target(stage, "behind"))
    stage.play(block('<gaze id="g" target="3,1.6,0"/>', "bml2"))
    assert remembered(stage, target(stage, "behind"))


def test_its_second_trip_through_a_maze_is_shorter():
    first, second = rooms.two_trips(2, cells=4)
    assert second < 0.8 * first


@pytest.mark.parametrize("height", [0.2, 2.0])
def test_a_box_that_was_taken_away_is_forgotten_once_it_looks_there(height):
    stage = Stage(fps=10)
    wall(stage, "box", 0, 1.6, 1.4, 0.5, height)
    box = target(stage, "box")
    stage.play(block(walk("0,3.6", 'facing="0"')))
    assert np.abs(spots(stage)[:, 0]).max() > 0.9
    stage.remove_target("box")
    stage.play(seconds=1).ticks.clear()
    assert remembered(stage, box) > 10
    stage.play(block(walk("0,0"), "bml2"))
    assert not remembered(stage, box)
    assert np.abs(spots(stage)[:, 0]).max() < 0.35
    assert len(character(stage).perception.memory) > 100
