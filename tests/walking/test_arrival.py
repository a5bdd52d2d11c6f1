"""A walk's end is a peg: what is tied to it follows the arrival, and a time that it is given sets the speed."""

import numpy as np
import pytest
from pytest import approx
from stage import Stage, block, ms, speech
from walking.walkers import speeds, spots, walk, walked, wall

from realizer import BmlError

pytestmark = pytest.mark.together

ON_ARRIVAL = speech("Here we are.", attributes='start="w:end"')


def arrival(stage, spot):
    """When the pelvis comes within 10 cm for good."""
    return stage.times[np.flatnonzero(np.linalg.norm(spots(stage) - spot, axis=1) > 0.1)[-1] + 1]


@pytest.mark.parametrize("detour", [False, True])
def test_speech_tied_to_the_end_starts_on_arrival(detour):
    stage = Stage(fps=20)
    foreseen = stage.perform(block(ON_ARRIVAL + walk("0,4"))).prediction.behaviors["w"]["end"]
    stage.perform(block('<head id="h" lexeme="NOD" start="bml1:w:end"/>', "bml2"))
    stage.play(seconds=1)
    if detour:
        wall(stage, "wall", 0, 2.6, 5, 0.2)
    stage.play().assert_clean()
    end = stage.at("bml1:w:end")
    assert stage.at("bml1:s:start") == stage.at("bml2:h:start") == end
    assert end > foreseen + 2 if detour else end == approx(foreseen, abs=0.4)
    assert 0 <= end - arrival(stage, (0, 4)) < 0.7
    assert np.flatnonzero(stage.audio)[0] / 24_000 == approx(end, abs=0.1)


@pytest.mark.parametrize(("end", "pace"), [(4.2, (1.9, 3.0)), (9, (0.6, 0.9))])
def test_given_an_end_it_picks_its_speed(end, pace):
    stage = walked("0,6", f'end="{end}"', fps=20)
    assert (stage.at("bml1:w:start"), stage.at("bml1:w:end")) == (0, ms(end))
    assert 0 < end - arrival(stage, (0, 6)) < 1
    assert pace[0] < speeds(stage)[len(stage.ticks) // 2] < pace[1]


@pytest.mark.parametrize("asked", [0, 1])
def test_an_end_that_cannot_be_met_comes_late_and_says_so(asked):
    stage = Stage(fps=20).play(block(walk("0,5", f'end="{asked}"') + ON_ARRIVAL))
    end = stage.progress("bml1:w:end")
    assert end["targetTime"] == asked
    assert stage.at("bml1:s:start") == end["time"] >= arrival(stage, (0, 5))


def test_it_hurries_for_a_time_that_is_brought_forward():
    stage = Stage(fps=20)
    stage.anticipate("bus", {"leaves": 12})
    stage.play(block(walk("0,6", 'start="0" end="bus:leaves"')), seconds=2)
    stage.anticipate("bus", {"leaves": 6.5})
    stage.play().assert_clean()
    assert arrival(stage, (0, 6)) < stage.at("bml1:w:end") == 6.5


def test_it_waits_at_the_goal_for_an_end_that_nobody_knows():
    stage = Stage(fps=10)
    stage.anticipate("user", {"end": None})
    stage.play(block(walk("0,1.5", 'start="0" end="user:end"')))
    assert (stage.points("bml1:w"), spots(stage)[-1]) == (["start"], approx((0, 1.5), abs=0.05))
    stage.anticipate("user", {"end": (end := stage.time + 0.5)})
    assert stage.play().at("bml1:w:end") == ms(end)


def test_speed_is_kept():
    stage = walked("0,5", 'speed="1.6"', fps=10)
    assert speeds(stage)[20:28] == approx(1.6, abs=0.1)


def test_a_pause_stops_it_until_it_is_resumed():
    stage = Stage(fps=10).play(block(walk("0,4") + ON_ARRIVAL), seconds=1.5)
    stage.pause()
    assert 1 < spots(stage.play())[-1, 1] < 2.2
    assert stage.points("bml1:w") == ["start"]
    stage.resume()
    stage.play().assert_clean()
    assert 0 <= stage.at("bml1:s:start") - arrival(stage, (0, 4)) < 0.7


def test_walks_follow_each_other_and_do_not_overlap():
    stage = Stage(fps=10).play(block(walk("0,1.5") + walk("1.5,1.5", 'start="w:end"', "x") + walk("3,0", id="y")))
    assert [warning["id"] for warning in stage.warnings] == ["bml1:y"]
    assert arrival(stage, (1.5, 1.5)) < stage.at("bml1:x:end")
    assert np.linalg.norm(spots(stage) - (0, 1.5), axis=1).min() < 0.05


def test_a_walk_to_where_it_stands_holds_up_no_other():
    stage = walked("0,0", more=walk("0,0.5", 'start="w:end"', "x"), fps=10)
    assert stage.at("bml1:w:end") == stage.at("bml1:x:start") < 0.2


def test_a_required_walk_that_fails_ends_its_block():
    stage = Stage(fps=10)
    wall(stage, "crate", 0, 2, 2.4, 2.4, 0.4)
    stage.play(block(f"<required>{walk('0,2')}</required>{ON_ARRIVAL}"))
    assert [warning["dropped"] for warning in stage.warnings] == ["block"]
    assert stage.progress("bml1:end")["status"] == "INTERRUPTED"
    assert not stage.audio.any()


@pytest.mark.parametrize(
    ("attributes", "words"),
    [
        ('target="moon"', "camera"),
        ('target="default"', "itself"),
        ('target="1,nan"', "unknown target"),
        ('target="1e9,0"', "within"),
        ('target="1,1" facing="north"', "north"),
        ('target="1,1" speed="0"', "0.2"),
        ('target="1,1" distance="-1"', "distance"),
    ],
)
def test_a_faulty_walk_is_refused_with_its_cause(attributes, words):
    with pytest.raises(BmlError, match=words):
        Stage().perform(block(f'<locomotion id="w" {attributes}/>'))


def test_an_unknown_manner_walks_and_says_so():
    assert not Stage().perform(block(walk("1,1", 'manner="walking"'))).warnings
    (warning,) = Stage().perform(block(walk("1,1", 'manner="SKIP"'))).warnings
    assert "STROLL" in warning.message and warning.dropped is None
