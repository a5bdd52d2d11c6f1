"""What people and language models write in place of BML's own forms gives the same performance."""

import numpy as np
import pytest
from sounds import audio_file, recorded, word_times
from stage import Stage, block, ms, speech

from realizer import BmlError
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.standard import violations, write_block

pytestmark = pytest.mark.together

NOD = '<head id="h" lexeme="NOD" {}/>'
LOOK = '<gaze id="g" target="bluebox" {}/>'
AFTER = NOD.format("") + '<constraint><after ref="{}"><sync ref="h:start"/></after></constraint>'
TIED = '<speech id="s"><text>One <sync id="m"/>two</text></speech>' + NOD
SAME_TIMES = [
    (LOOK, 'start="0.5" end="start+3"', 'start="0.5" end="3.5"'),
    (LOOK, 'start="0.5" relax=" Ready + 2 "', 'start="0.5" relax="g:ready+2"'),
    (LOOK, 'start="end-2" end="3"', 'start="1" end="3"'),
    (LOOK, 'start="0.5" end="self:start+3"', 'start="0.5" end="3.5"'),
    (LOOK, 'start="start+1"', 'start="1"'),
    (NOD, 'stroke="1" end="stroke_start+1500ms"', 'stroke="1" end="h:strokeStart+1.5"'),
    (NOD, 'start="500ms" end="2s"', 'start="0.5" end="2"'),
    (NOD, 'start="250 MS" end="1,5 seconds"', 'start="0.25" end="1.5"'),
    (NOD, 'start=".5sec" end="0.05min"', 'start="0.5" end="3"'),
    (TIED, 'start="s:m + 200 ms"', 'start="s:m+0.2"'),
    (TIED, 'start="s:end-0.1s"', 'start="s:end-0.1"'),
    (AFTER, "750ms", "0.75"),
    ('<wait id="w" {}/>', 'duration="1500ms"', 'duration="1.5"'),
    ('<wait id="w" {}/>', 'max-wait="2 s"', 'duration="2"'),
]


def plan(body):
    stage = Stage(fps=10)
    receipt = stage.perform(block(body))
    assert not receipt.warnings
    return receipt.prediction.behaviors


@pytest.mark.parametrize(("body", "plain", "proper"), SAME_TIMES)
def test_own_points_and_units_give_the_same_times(body, plain, proper):
    assert plan(body.format(plain)) == plan(body.format(proper))


@pytest.mark.parametrize(("body", "plain", "proper"), SAME_TIMES)
def test_they_are_converted_to_strict_bml(body, plain, proper):
    source = block(body.format(plain)).encode()
    converted = write_block(translate(read_block(source)).root)
    assert not violations(converted, "new.xml")


def test_a_gaze_ends_three_seconds_after_its_own_start():
    stage = Stage(fps=10).play(block(LOOK.format('start="0.5" end="start+3"')))
    stage.assert_clean()
    assert (stage.at("bml1:g:start"), stage.at("bml1:g:end")) == (ms(0.5), ms(3.5))


def test_a_hold_may_have_a_unit():
    hold = '<gesture id="g" lexeme="BEAT"><bmlt:parameter name="postStrokeHoldDuration" value="{}"/></gesture>'
    assert plan(hold.format("700ms")) == plan(hold.format("0.7"))


def test_a_words_times_may_have_units():
    stage = Stage(fps=10)
    stage.add_asset("take.wav", audio_file(8_000 * np.sin(np.arange(24_000) / 10)))
    stage.play(block(recorded("", [("one", "100ms", "0.3 s"), ("two", "500ms", "900ms")]))).assert_clean()
    assert list(word_times(stage)) == ms([0.1, 0.5])


def test_a_mark_may_still_end_like_a_time():
    times = plan(speech("One two {pause-1s}three") + NOD.format('start="s:pause-1s"'))
    assert times["h"]["start"] == times["s"]["pause-1s"]


def test_a_mark_may_end_like_an_offset_unless_it_could_be_one():
    times = plan(speech("One {word-2}two three") + NOD.format('start="s:word-2"'))
    assert times["h"]["start"] == times["s"]["word-2"]
    times = plan(speech("One {word-2}two {word}three", attributes='start="2"') + NOD.format('start="s:word-2"'))
    assert times["h"]["start"] == ms(times["s"]["word"] - 2)


def test_a_behavior_may_still_be_named_self():
    times = plan('<wait id="self" duration="1"/>' + NOD.format('start="self:end"'))
    assert times["h"]["start"] == 1


@pytest.mark.parametrize("time", ["soon", "2 frames", "1,500s", "ms"])
def test_any_other_time_is_still_named_in_a_warning(time):
    (warning,) = Stage().perform(block(NOD.format(f'start="{time}"'))).warnings
    assert time.removesuffix("s") in warning.message


@pytest.mark.parametrize(
    ("body", "plain", "proper"),
    [
        *(('<gesture id="x" lexeme="{}"/>', plain, "THUMBS_UP") for plain in ("thumbs-up", "Thumbs Up", "thumbsUp")),
        ('<gesture id="x" lexeme="{}"/>', "hello", "WAVE"),
        ('<gesture id="x" lexeme="{}"/>', "Thank you", "THANKS"),
        ('<gesture id="x" lexeme="{}"/>', "count3", "COUNT_3"),
        ('<gesture id="x" lexeme="{}"/>', "scratches head", "SCRATCH_HEAD"),
        ('<head id="x" lexeme="{}"/>', "yes", "NOD"),
        ('<head id="x" lexeme="{}"/>', "No", "SHAKE"),
        ('<head id="x" lexeme="{}"/>', "shake-head", "SHAKE"),
        ('<faceLexeme id="x" lexeme="{}"/>', "raise-brows", "RAISE_BROWS"),
        ('<faceLexeme id="x" lexeme="{}"/>', "scared", "AFRAID"),
        ('<posture id="x"><pose part="ARMS" lexeme="{}"/></posture>', "arms crossed", "ARMS_CROSSED"),
        ('<posture id="x"><pose part="ARMS" lexeme="{}"/></posture>', "hands-on-hips", "ARMS_AKIMBO"),
        ('<postureShift id="x"><stance type="{}"/></postureShift>', "sit", "SITTING"),
    ],
)
def test_a_lexeme_in_plain_words_moves_the_same(body, plain, proper):
    ours, theirs = (Stage(fps=5).play(block(body.format(name))) for name in (plain, proper))
    ours.assert_clean()
    assert np.array_equal([f.rotations for f in ours.frames], [f.rotations for f in theirs.frames])
    assert [dict(f.face) for f in ours.frames] == [dict(f.face) for f in theirs.frames]


def test_a_word_that_means_nothing_is_still_refused():
    with pytest.raises(BmlError, match="unknown gesture lexeme 'thumbs-sideways'"):
        Stage().perform(block('<gesture id="x" lexeme="thumbs-sideways"/>'))


def test_the_drafts_crossed_legs_play():
    draft = '<posture id="p" stance="SITTING" shape="CROSSED" part="LOWER" end="4"/>'
    proper = '<posture id="p" end="4"><stance type="SITTING"/><pose part="LEGS" lexeme="LEGS_CROSSED"/></posture>'
    ours, theirs = (Stage(fps=5).play(block(body)) for body in (draft, proper))
    assert not ours.warnings
    assert np.array_equal([f.rotations for f in ours.frames], [f.rotations for f in theirs.frames])
