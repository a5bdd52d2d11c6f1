"""A plan that bends while it plays."""

import random

import numpy as np
import pytest
from stage import GESTURE, Stage, block, ms, speech

pytestmark = pytest.mark.together

FRAME = 1 / 60
BEAT = '<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND" stroke="you:x"/>'


def expecting(body, **points):
    stage = Stage()
    stage.anticipate("you", points)
    return stage.play(block(body), seconds=0)


def lowest(stage, first, last):
    inside = (stage.times >= first) & (stage.times <= last)
    return stage.times[inside][stage.path("r_wrist")[inside, 1].argmin()]


@pytest.mark.parametrize("reference", ["anticipators:you:x-0.25", "you:x - 0.25"])
def test_a_reference_follows_its_peg_with_its_offset(reference):
    stage = expecting(f'<head id="n" lexeme="NOD" stroke="{reference}"/>', x=2).play(seconds=0.5)
    stage.anticipate("you", {"x": 3})
    stage.play().assert_clean()
    assert stage.at("bml1:n:stroke") == ms(2.75)


@pytest.mark.parametrize("moved_at", [0.5, 1.4, 1.7, 1.85])
@pytest.mark.parametrize("to", [2.1, 2.4, 5])
def test_a_stroke_that_is_put_off_lands_at_its_new_time(moved_at, to):
    stage = expecting(BEAT, x=2).play(seconds=moved_at)
    stage.anticipate("you", {"x": to})
    stage.play().assert_clean()
    stage.assert_smooth()
    stage.assert_order("bml1:g", GESTURE)
    assert stage.at("bml1:g:stroke") == ms(to)
    assert lowest(stage, stage.at("bml1:g:ready"), stage.at("bml1:g:relax")) == pytest.approx(to, abs=FRAME)


def test_a_stroke_that_cannot_be_reached_comes_late_and_says_so():
    stage = expecting(BEAT, x=5).play(seconds=1)
    stage.anticipate("you", {"x": 1.1})
    stage.play().assert_clean()
    stage.assert_smooth()
    progress = stage.progress("bml1:g:stroke")
    assert progress["targetTime"] == ms(1.1)
    assert 1.15 < progress["time"] < 1.3
    assert lowest(stage, stage.at("bml1:g:ready"), stage.at("bml1:g:relax")) == pytest.approx(
        progress["time"], abs=FRAME
    )


def test_a_limb_commits_to_a_key_100_ms_ahead():
    stage = expecting(BEAT, x=2).play(seconds=1.95)
    stage.anticipate("you", {"x": 4})
    progress = stage.play().progress("bml1:g:stroke")
    assert (progress["time"], progress["targetTime"]) == ms((2, 4))


def test_a_gesture_holds_ready_for_a_point_with_no_time():
    stage = expecting(BEAT, x=None).play()
    assert stage.points("bml1:g") == ["start", "ready"]
    assert stage.messages("predictionFeedback")[-1]["behaviors"]["g"]["stroke"] is None
    stage.play(seconds=2)
    assert stage.frames[-1].position("r_wrist")[1] > stage.frames[0].position("r_wrist")[1] + 0.2
    stage.anticipate("you", {"x": (soon := stage.time + 0.2)})
    stage.play().assert_clean()
    stage.assert_smooth()
    assert stage.at("bml1:g:stroke") == ms(soon)


def test_of_several_gestures_that_wait_only_the_first_has_the_hand():
    stage = expecting(BEAT + BEAT.replace('"g"', '"h"').replace(":x", ":y"), x=None, y=None).play()
    assert (stage.points("bml1:g"), stage.points("bml1:h")) == (["start", "ready"], [])
    stage.anticipate("you", {"x": 2, "y": 3})
    stage.play().assert_clean()
    assert (stage.at("bml1:g:stroke"), stage.at("bml1:h:stroke")) == ms((2, 3))


def test_only_what_is_linked_to_a_peg_moves():
    stage = expecting(BEAT + speech("Unmoved.") + '<head id="n" lexeme="NOD" start="g:end"/>', x=2).play(seconds=0.2)
    stage.anticipate("you", {"x": 3})
    before, *_, after = (m["behaviors"] for m in stage.play().messages("predictionFeedback"))
    assert after["s"] == before["s"]
    assert after["n"]["end"] == ms(before["n"]["end"] + 1)


def test_a_constraint_that_can_no_longer_hold_gives_one_warning_and_drops_nothing():
    tie = '<constraint><synchronize><sync ref="s:m"/><sync ref="you:x"/></synchronize></constraint>'
    stage = expecting(speech("Once this has begun, it cannot {m}wait.") + tie, x=2.5).play(seconds=1.5)
    for step in range(5):
        stage.anticipate("you", {"x": 3 + step / 10})
        stage.play(seconds=0.1)
    stage.play()
    assert [(w["warning"], w["dropped"]) for w in stage.warnings] == [("IMPOSSIBLE_TO_SCHEDULE", "constraint")]
    assert (stage.progress("bml1:s:m")["time"], stage.progress("bml1:s:m")["targetTime"]) == ms((2.5, 3.4))
    assert stage.progress("bml1:end")["status"] == "DONE"


def test_predictions_are_sent_again_at_a_bounded_rate_and_the_last_is_right():
    stage = expecting(BEAT, x=5)
    for frame in range(120):
        stage.anticipate("you", {"x": 5 + frame / 1000})
        stage.play(seconds=FRAME)
    predictions = stage.play(seconds=0.2).messages("predictionFeedback")
    assert 15 < len(predictions) <= 23
    assert predictions[-1]["behaviors"]["g"]["stroke"] == ms(5.119)


@pytest.mark.parametrize("company", ["", '<gesture id="g" lexeme="BEAT" stroke="s:m"/>'])
@pytest.mark.parametrize("offset", [0, 0.2])
def test_speech_that_is_withdrawn_50_ms_before_it_begins_makes_no_sound(offset, company):
    stage = expecting(speech("{m}As I was saying.", attributes=f'start="you:end+{offset}"') + company, end=2 - offset)
    stage.play(seconds=1.95).anticipate("you", {"end": None})
    assert not stage.play(seconds=2).audio.any()
    assert not any(stage.frames[-1].face.values())
    stage.anticipate("you", {"end": 4.321 - offset})
    assert stage.play().at("bml1:s:start") == ms(4.321)
    assert np.flatnonzero(stage.audio)[0] / 24_000 == ms(4.321)
    stage.assert_smooth()


def test_a_passed_point_is_armed_again_for_new_blocks_only():
    stage = expecting('<head id="n" lexeme="NOD" start="you:x" end="you:x+2"/>', x=0.5).play(seconds=1)
    stage.anticipate("you", {"x": None})
    stage.play(block(BEAT, "next"))
    assert stage.at("bml1:n:end") == ms(2.5)
    assert stage.points("next:g") == ["start", "ready"]


def test_replace_leaves_anticipators_alone():
    stage = expecting(BEAT, x=3).play(seconds=0.5).play(block(BEAT, "b2", 'composition="REPLACE"'))
    assert stage.at("b2:g:stroke") == ms(3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("by_bar", [False, True])
def test_conducting_from_90_to_140_with_noisy_revisions(seed, by_bar):
    noise, bars = random.Random(seed), 7
    beats = 1.5 + np.concatenate([[0], np.cumsum(60 / np.linspace(90, 140, 4 * bars))])
    stage = Stage()
    stage.anticipate("you", {f"t{n}": time for n, time in enumerate(beats)})
    units = []
    for bar in range(bars):
        first = 4 * bar
        ties = (
            f'<synchronize><sync ref="bar{bar}:beat{k + 1}"/><sync ref="you:t{first + k}"/></synchronize>'
            for k in (1, 2, 3)
        )
        unit = f'<bmlt:procanimation id="bar{bar}" name="conduct_4" start="you:t{first}" end="you:t{first + 4}"/>'
        units.append(f"{unit}<constraint>{''.join(ties)}</constraint>")
    stage.play(
        *([block(unit, f"b{n}") for n, unit in enumerate(units)] if by_bar else [block("".join(units))]), seconds=0
    )
    while stage.time < beats[-1] + 1:
        coming = {f"t{n}": time + noise.uniform(-0.03, 0.03) for n, time in enumerate(beats) if time > stage.time}
        stage.anticipate("you", coming)
        stage.play(seconds=0.1)
    stage.assert_clean()
    stage.assert_smooth()

    height = stage.path("r_wrist")[:, 1]
    errors = []
    for beat in beats[1:-1]:  # The hand arrives on the first beat, and leaves from the last.
        near = np.flatnonzero(np.abs(stage.times - beat) < 0.15)
        frame = near[height[near].argmin()]
        before, at, after = height[frame - 1 : frame + 2]
        errors.append(stage.times[frame] + FRAME * (before - after) / (2 * (before - 2 * at + after)) - beat)
    print("50th, 95th and 100th percentile [ms]:", np.percentile(1000 * np.abs(errors), [50, 95, 100]).round(1))
    assert np.mean(np.abs(errors) < 0.035) >= 0.95, np.round(errors, 3)


def test_a_phase_that_its_author_made_short_stays_so_when_its_time_becomes_known():
    stage = Stage()
    stage.anticipate("you", {"go": None})
    brows = '<faceLexeme id="f" lexeme="RAISE_BROWS" relax="s:end-0.1" end="s:end"/>'
    stage.play(block(speech("Hello there.", attributes='start="you:go"') + brows), seconds=1)
    stage.anticipate("you", {"go": 4})
    stage.play().assert_clean()
    assert stage.at("bml1:f:end") == stage.at("bml1:s:end")
