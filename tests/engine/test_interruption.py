"""Interrupting, pausing and resuming."""

import numpy as np
import pytest
from stage import Stage, block, ms, speech

pytestmark = pytest.mark.together

RATE, FRAME = 24_000, 1 / 60
TEXT = "Follow the {a}river until the {b}bridge, and then turn {c}left."
BEATS = "".join(f'<gesture id="{mark}" lexeme="BEAT" mode="RIGHT_HAND" stroke="s:{mark}"/>' for mark in "abc")
STORY = block(
    speech(TEXT) + BEATS + '<head id="n" lexeme="NOD" stroke="s:b"/><gaze id="z" target="bluebox" ready="s:b"/>'
)


@pytest.mark.parametrize("at", [0.5, 0.75, 1.1, 1.6])
def test_an_interruption_is_silent_a_frame_later_with_no_click(at):
    whole, stage = Stage().play(STORY), Stage().play(STORY, seconds=at)
    stage.interrupt()
    sound, cut = stage.play().audio.astype(int), round(at * RATE)
    assert not sound[cut + RATE // 200 :].any()
    assert (
        np.abs(np.diff(sound[cut - 1 :])).max()
        <= np.abs(np.diff(whole.audio[cut - 1 : cut + 400].astype(int))).max() + 150
    )
    assert not any(stage.frame_at(at + 0.2).face.values())
    stage.assert_smooth()
    assert stage.frames[-1].rotations == pytest.approx(whole.frames[-1].rotations, abs=1e-6)

    (told,) = stage.messages("speechCut")
    assert told["heard"] + told["unheard"] == "Follow the river until the bridge, and then turn left."
    begun = [message["word"] for message in stage.messages("wordProgress")]
    assert told["heard"].split() in (begun, begun[:-1])


def test_interrupting_and_speaking_anew_in_one_tick_a_hundred_times():
    texts = ["Ah, far away.", "Oh, over all."]
    alone = [Stage().play(block(speech(text))).audio for text in texts]
    stage = Stage()
    for turn in range(100):
        stage.interrupt()
        stage.ticks.clear()
        stage.play(block(speech(texts[turn % 2])), seconds=0.15 + turn % 7 * FRAME)
        fade = RATE // 200
        assert np.array_equal(stage.audio[fade:], alone[turn % 2][fade : len(stage.audio)])
        assert np.ptp([frame.face["jawOpen"] for frame in stage.frames]) > 0.02
        assert stage.warnings == []


@pytest.mark.parametrize("at", [0.05, 0.3, 0.6, 0.7, 1.0, 1.35, 1.5, 2.3])
@pytest.mark.parametrize("lasting", [0.05, 2])
def test_a_pause_falls_between_words_and_every_stroke_stays_on_its_word(at, lasting):
    whole, stage = Stage().play(STORY), Stage().play(STORY, seconds=at)
    stage.pause()
    stage.play(seconds=lasting)
    if lasting > 1:
        assert not stage.audio[-RATE:].any()
        assert stage.frames[-1].rotations == pytest.approx(stage.frames[-20].rotations, abs=1e-6)
        assert not any(stage.frames[-1].face.values())
    stage.resume()
    stage.play().assert_clean()
    stage.assert_smooth()

    words, usual = stage.messages("wordProgress"), whole.messages("wordProgress")
    assert [word["word"] for word in words] == [word["word"] for word in usual]
    for word, before in zip(words, usual, strict=True):
        here, there = (round(message["globalTime"] * RATE) for message in (word, before))
        ours, theirs = stage.audio[here + 130 : here + 900], whole.audio[there + 130 : there + 900]
        assert any(np.array_equal(ours[1:-1], theirs[1 + slip :][: len(ours) - 2]) for slip in (-1, 0, 1))
    height = stage.path("r_wrist")[:, 1]
    for mark in "abc":
        stroke = stage.at(f"bml1:{mark}:stroke")
        assert stroke == ms(stage.at(f"bml1:s:{mark}"))
        near = np.abs(stage.times - stroke) < 0.15
        assert stage.times[near][height[near].argmin()] == pytest.approx(stroke, abs=FRAME)


def test_a_pause_holds_the_queue_but_not_new_blocks_and_resuming_waits_for_their_speech():
    stage = Stage().play(STORY, block('<wait id="w" duration="1"/>', "queued", 'composition="APPEND"'), seconds=1)
    stage.pause()
    stage.play().play(block(speech("One moment, please."), "aside"), seconds=0.3)
    assert stage.blocks("start") == ["bml1", "aside"]
    stage.resume()
    stage.play().assert_clean()
    after = [
        word
        for word in stage.messages("wordProgress")
        if word["id"] == "bml1:s" and word["globalTime"] > stage.at("aside:start")
    ]
    assert after[0]["globalTime"] >= stage.at("aside:end")
    assert stage.at("queued:start") == stage.at("bml1:end")


def test_an_interruption_ends_a_pause():
    stage = Stage().play(STORY, block('<wait id="w" duration="3"/>', "other"), seconds=1)
    stage.pause()
    stage.play(seconds=1).interrupt("bml1")
    stage.play().assert_smooth()
    assert stage.progress("other:end")["status"] == "DONE"
    (told,) = stage.messages("speechCut")
    assert told["heard"].split() == [word["word"] for word in stage.messages("wordProgress")]
