"""Gestures that follow each other, the other hand, variation, and the body's answer."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from stage import GESTURE, Stage, block, forward, ms, speech

from benchmarks import liveliness
from realizer import BmlError, Realizer, step_all

pytestmark = pytest.mark.together

COMMON = (
    *("BEAT", "BEAT_OPEN", "CHOP", "SHRUG", "ME", "YOU", "ASK", "CONTRAST", "WAVE", "NEGATE"),
    *("WHOLE", "OFFER", "BIG", "SMALL", "THUMBS_UP", "STOP", "WEIGH", "LIST", "THINKING", "WELCOME"),
)
TALK = "There is {a}one thing to know. It takes a while to tell, so sit down. And {b}that is all, as far as I can see."
PLAIN = "When the rain had stopped, we walked down to the harbour and looked at the boats along the quay."


def lively(**options):
    return Stage(idle=True, **options)


def gesture(lexeme, id="g", inside="", **attributes):
    written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f'<gesture id="{id}" lexeme="{lexeme}" {written}>{inside}</gesture>'


def wrists(frame):
    """From the chest, in its axes."""
    both = np.array([frame.position("l_wrist"), frame.position("r_wrist")]) - frame.position("vt1")
    return Rotation.from_quat(frame.orientation("vt1")).inv().apply(both)


HANGING = wrists(Stage().step().frames["default"])


def heights(frames):
    """(frames, 2): of the wrists, over where they hang."""
    return np.array([wrists(frame) - HANGING for frame in frames])[..., 1]


@pytest.mark.alone
def test_talk_and_silence_are_within_the_bounds_of_people():
    assert liveliness.missed(liveliness.speaking_figures(liveliness.record_speech(liveliness.TEXTS["lesson"], 0))) == {}
    assert liveliness.missed(liveliness.idle_figures(liveliness.record_idle(0))) == {}


@pytest.mark.alone
def test_any_common_gesture_follows_any_other_with_its_stroke_on_time_and_in_its_place():
    def played(bodies):
        realizers = [Realizer(idle=False, physics=False, fps=5) for _ in bodies]
        for realizer, body in zip(realizers, bodies, strict=True):
            assert realizer.perform(block(body)).warnings == []
        return list(zip(*[step_all(realizers) for _ in range(9)], strict=True))

    def at(lexeme, id, stroke):
        return gesture(lexeme, id, stroke=stroke, mode="RIGHT_HAND")

    alone = {
        name: run[4].frames["default"]
        for name, run in zip(COMMON, played([at(n, "a", 1) for n in COMMON]), strict=True)
    }
    pairs, misses = list(product(COMMON, COMMON)), []
    for pair, run in zip(pairs, played([at(a, "a", 1) + at(b, "b", 1.8) for a, b in pairs]), strict=True):
        strokes = [each.global_time for tick in run for each in tick.feedback if each.id.endswith(":stroke")]
        assert strokes == [1, 1.8], pair
        for name, tick in zip(pair, (run[4], run[8]), strict=True):
            misses.append(np.linalg.norm(wrists(tick.frames["default"])[1] - wrists(alone[name])[1]))
    assert max(misses) < 0.1
    assert np.percentile(misses, 95) < 0.02


@pytest.mark.parametrize("in_one_block", [True, False])
def test_a_gesture_gives_up_its_hold_to_the_next_and_says_so(in_one_block):
    shrug, me = gesture("SHRUG", "a", stroke=1), gesture("ME", "b", stroke=2)
    stage = lively().play(*([block(shrug + me)] if in_one_block else [block(shrug), block(me, "bml2")]))
    stage.assert_clean()
    stage.assert_smooth()
    stage.assert_order("bml1:a", GESTURE)
    second = "bml1:b" if in_one_block else "bml2:b"
    assert (stage.at("bml1:a:stroke"), stage.at(f"{second}:stroke")) == (ms(1), ms(2))
    assert stage.at("bml1:a:strokeEnd") == ms(stage.at(f"{second}:start"))


def test_a_stroke_whose_end_was_timed_is_not_cut():
    stage = Stage().play(block(gesture("SHRUG", "a", stroke=1, strokeEnd=2) + gesture("ME", "b", stroke=2)))
    assert [warning["id"] for warning in stage.warnings] == ["bml1:b"]


def test_two_tags_close_together_are_both_performed():
    stage = lively()
    stage.say("Well, [contrast] this or [ask] that?", id="u")
    stage.play().assert_clean()
    stage.assert_smooth()
    assert stage.at("u:contrast.1:stroke") < stage.at("u:ask.1:stroke")


def test_a_beat_by_rule_does_not_cut_a_tag_short():
    stage = lively()
    stage.say("I really do not [shrug] know, at last.", id="u")
    stage.play().assert_clean()
    assert stage.at("u:shrug.1:strokeEnd") == ms(stage.at("u:shrug.1:stroke") + 0.8)


@pytest.mark.parametrize("moved_at", [0.5, 2.2, 2.35, 2.5])
@pytest.mark.parametrize("lexeme", ["BEAT", "ME"])
def test_a_stroke_that_is_moved_close_ahead_is_on_time(lexeme, moved_at):
    stage = lively()
    stage.anticipate("you", {"x": 3})
    stage.play(block(gesture(lexeme, stroke="you:x")), seconds=moved_at)
    stage.anticipate("you", {"x": moved_at + 0.4})
    stage.play().assert_clean()
    stage.assert_smooth()
    assert stage.at("bml1:g:stroke") == ms(moved_at + 0.4)
    assert heights([stage.frame_at(moved_at + 0.4)])[0, 1] > 0.08


@pytest.mark.parametrize("seed", range(3))
def test_hands_rest_before_the_body_until_the_turn_is_over(seed):
    beats = gesture("BEAT", "a", stroke="s:a", mode="RIGHT_HAND") + gesture(
        "BEAT", "b", stroke="s:b", mode="RIGHT_HAND"
    )
    stage = lively(seed=seed).play(block(speech(TALK) + beats)).play(seconds=2)
    stage.assert_smooth()
    assert heights(stage.frames_between(stage.at("bml1:a:relax"), stage.at("bml1:s:end"))).min() > 0.07
    assert np.abs(heights(stage.frames[-1:])).max() < 0.06


def test_hands_stay_up_for_a_block_that_waits_and_come_down_when_it_is_interrupted():
    stage = lively()
    stage.say("This is the first thing that I wanted to tell you.", id="one")
    stage.say("And this is the second, which goes on for rather a long time.", id="two")
    stage.play(seconds=4.5).interrupt()
    stage.play(seconds=1.6).assert_smooth()
    assert heights(stage.frames_between(1.5, 4.5)).min() > 0.08
    assert stage.at("two:speech:start") < 4
    assert np.abs(heights(stage.frames[-1:])).max() < 0.06


def test_a_gesture_by_itself_ends_with_the_arm_hanging():
    stage = lively().play(block(gesture("CHOP")))
    assert np.abs(heights([stage.frame_at(stage.at("bml1:g:end"))])).max() < 0.06
    assert heights(stage.frames)[:, 0].max() < 0.06


def test_folded_arms_stay_folded_but_for_the_one_that_gestures():
    folded = block('<postureShift id="p"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>')
    stage = lively().play(folded).play(block(speech(TALK) + gesture("BEAT", stroke="s:a"), "bml2"))
    left = [wrists(frame)[0] for frame in stage.frames_between(stage.at("bml2:start"), stage.time)]
    assert np.ptp(left, axis=0).max() < 0.04


def repeated(lexeme, count=12, inside="", **attributes):
    """The frames of its strokes, and the stage."""
    strokes = 1 + 3 * np.arange(count)
    body = "".join(gesture(lexeme, f"g{n}", inside, stroke=time, **attributes) for n, time in enumerate(strokes))
    stage = lively(fps=5).play(block(body))
    return [stage.frame_at(time) for time in strokes]


def test_the_other_hand_often_joins_a_beat_unless_a_mode_is_given():
    assert 4 <= (heights(repeated("BEAT_FORWARD"))[:, 0] > 0.1).sum() <= 11
    assert heights(repeated("BEAT_FORWARD", mode="RIGHT_HAND"))[:, 0].max() < 0.1


def test_a_beat_varies_more_than_a_gesture_with_a_meaning_and_neither_if_it_is_told_not_to():
    def spread(lexeme, inside=""):
        return np.linalg.norm(np.std([wrists(frame)[1] for frame in repeated(lexeme, inside=inside)], axis=0))

    assert spread("BEAT") > 0.06 > spread("THUMBS_UP") > 0.01
    assert spread("BEAT", '<bmlt:parameter name="variation" value="0"/>') < 0.001


@pytest.mark.parametrize(("mode", "leading"), [("RIGHT_HAND", 1), ("LEFT_HAND", -1)])
def test_the_chest_brings_the_shoulder_of_a_reaching_arm_forward(mode, leading):
    def lead(body):
        frame = lively().play(block(body), seconds=1).frames[-1]
        return (frame.position("r_sternoclavicular") - frame.position("l_sternoclavicular"))[2] / np.linalg.norm(
            frame.position("r_sternoclavicular") - frame.position("l_sternoclavicular")
        )

    assert leading * np.degrees(lead(gesture("HANDSHAKE", stroke=1, mode=mode)) - lead("")) > 3


@pytest.mark.parametrize("name", ["variation", "otherHand", "faceAmount"])
def test_a_share_beyond_its_range_is_named(name):
    with pytest.raises(BmlError, match=f"the parameter {name}=2 must lie from 0 to 1"):
        Stage().play(block(gesture("WAVE", inside=f'<bmlt:parameter name="{name}" value="2"/>')))


@pytest.mark.parametrize("seed", range(8))
def test_a_beat_and_a_nod_in_speech_are_lowest_at_their_strokes(seed):
    stage = lively(seed=seed, physics=True)
    nod = '<head id="n" lexeme="NOD" stroke="s:b"/>'
    stage.play(block(speech(TALK) + gesture("BEAT", "a", stroke="s:a") + gesture("BEAT", "b", stroke="s:b") + nod))
    wrist, nose = stage.path("r_wrist")[:, 1], np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
    for name, height in (("a", wrist), ("b", wrist), ("n", nose)):
        inside = (stage.times > stage.at(f"bml1:{name}:strokeStart")) & (
            stage.times < stage.at(f"bml1:{name}:strokeEnd")
        )
        assert stage.times[inside][height[inside].argmin()] == pytest.approx(
            stage.at(f"bml1:{name}:stroke"), abs=1 / 60
        )


@pytest.mark.parametrize("sent_at", [0.7, 1.2, 2.0, 2.6, 3.3])
@pytest.mark.parametrize("lexeme", ["SHRUG", "WAVE"])
def test_beats_by_rule_give_way_to_a_gesture_that_is_sent_during_speech(lexeme, sent_at):
    stage, alone = Stage(), Stage().play(block(gesture(lexeme, mode="RIGHT_HAND")))
    stage.say(PLAIN)
    stage.play(seconds=sent_at).play(block(gesture(lexeme, mode="RIGHT_HAND"))).assert_clean()
    stage.assert_smooth()
    assert stage.at("bml1:g:stroke") == ms(sent_at + alone.at("bml1:g:stroke"))
    got, wanted = (wrists(each.frame_at(each.at("bml1:g:stroke")))[1] for each in (stage, alone))
    assert got == pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize("paused_at", [0.6, 1.3, 2.2, 3.1])
def test_hands_come_down_in_a_pause_and_go_on_after_it(paused_at):
    stage = lively()
    stage.say(f"{PLAIN} Most of them were tied up for the winter.")
    stage.play(seconds=paused_at).pause()
    assert np.abs(heights(stage.play(seconds=3).frames[-1:])).max() < 0.06
    stage.resume()
    assert heights(stage.play().frames[-60:-30]).min() > 0.05
    stage.assert_clean()
    stage.assert_smooth()


def test_hands_wait_a_while_for_text_that_is_late():
    stage = lively()
    stage.say("This is certainly another important sentence, ", id="u", final=False)
    stage.play(seconds=3.3).say("and here is the rest of it, ", id="u", final=False)
    stage.play(seconds=5)
    assert heights(stage.frames_between(1.5, 5)).min() > 0.05
    assert np.abs(heights(stage.frames[-1:])).max() < 0.06


@pytest.mark.parametrize("lexeme", ["RAISE_HAND", "CHEER", "TALL"])
def test_a_lively_gesture_that_has_its_time_is_not_made_smaller(lexeme):
    plain, varied = (each.play(block(gesture(lexeme))) for each in (Stage(), lively()))
    assert heights(varied.frames).max() > heights(plain.frames).max() - 0.03
