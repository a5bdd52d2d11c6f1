"""Sound and lips against the feedback."""

import numpy as np
import pytest
from stage import Stage, block, speech

pytestmark = pytest.mark.together

RATE = 24_000
OPENING = ("jawOpen", "mouthLowerDownLeft", "mouthUpperUpLeft", "mouthFunnel")


@pytest.mark.parametrize("word", ["Apples", "Take", "Many", "Five", "Here", "Both"])
@pytest.mark.parametrize("before", ["", "That was all. ", "Is it? ", "Well, "])
def test_a_marked_word_sounds_within_30_ms_of_its_mark(before, word):
    stage = Stage().play(block(speech(f"{before}{{m}}{word} are left.", attributes='start="0.21"')))
    mark, loud = stage.at("bml1:s:m"), np.abs(stage.audio.astype(int)) > 0.02 * stage.audio.max()
    from_pause = round((mark - 0.08) * RATE)
    assert (from_pause + loud[from_pause:].argmax()) / RATE == pytest.approx(mark, abs=0.03)


def test_frames_carry_every_sample_once_and_silence_around_the_speech():
    stage = Stage().play(block(speech("One two.", attributes='start="0.5"'))).play(seconds=0.2)
    assert {len(frame.audio) for frame in stage.frames} == {400}
    sounding = np.flatnonzero(stage.audio) / RATE
    assert (sounding[0], sounding[-1]) == pytest.approx((0.5, stage.at("bml1:s:end")), abs=0.02)


def test_words_are_reported_with_their_place_in_the_text_as_sent():
    text = "\n  Dr. Zoë paid $3.50,\n  didn't she?"
    words = Stage().play(block(speech(text))).messages("wordProgress")
    assert [word["word"] for word in words] == text.split()
    assert all(text[word["offset"] :].startswith(word["word"]) for word in words)
    assert np.all(np.diff([word["time"] for word in words]) > 0)


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("company", ["", '<faceLexeme id="f" lexeme="OPEN_LIPS" attackPeak="0.2" relax="s:end"/>'])
def test_lips_close_for_each_p_b_and_m(fps, company):
    stage = Stage(fps=fps).play(block(speech("A papa, a baba, a mama, a", attributes='start="0.3"') + company))
    frames = stage.frames_between(0.3, stage.at("bml1:s:end"))
    closed = [max(frame.face[shape] for shape in OPENING) == 0 < frame.face["mouthPressLeft"] for frame in frames]
    assert np.count_nonzero(np.diff(np.array(closed, dtype=int)) == 1) == 6


def test_the_jaw_leads_the_sound():
    stage = Stage(fps=200).play(block(speech("Ah. Pa. Far. Ma. Car.", attributes='start="0.3"')))
    jaw = np.array([frame.face["jawOpen"] for frame in stage.frames])
    loudness = np.array([frame.audio.astype(float).std() for frame in stage.frames])
    lead = max(range(-30, 30), key=lambda frames: np.roll(jaw, frames) @ loudness) / 200
    assert 0 <= lead <= 0.1
    assert jaw.nonzero()[0][0] <= loudness.nonzero()[0][0]


def test_a_speech_that_is_far_off_sounds_as_a_near_one_does():
    near, far = (Stage(fps=2).play(block(speech("Hi there.", attributes=f'start="{at}"'))).audio for at in (1, 25))
    assert near.any()
    assert np.array_equal(np.trim_zeros(far, "b")[24 * 24_000 :], np.trim_zeros(near, "b"))
