"""What the scheduler makes of constraints, read from predictions and progress."""

import pytest
from stage import Stage, block, ms, speech

from realizer import BmlError, Config, Realizer

pytestmark = pytest.mark.together

SPEECH = speech("{first}Look at this {second}one, over {third}there.")


def plan(body, **settings):
    receipt = Realizer(Config(**settings)).perform(block(body))
    assert receipt.warnings == []
    return receipt.prediction.behaviors


def beat(attributes="", id="g"):
    return f'<gesture id="{id}" lexeme="BEAT" {attributes}/>'


def constraint(relation, ref, *points):
    syncs = "".join(f'<sync ref="{point}"/>' for point in points)
    return f'<constraint><{relation} ref="{ref}">{syncs}</{relation}></constraint>'


FREE = plan(beat())["g"]


def test_a_block_shifts_as_a_whole_to_make_room_for_a_preparation():
    times = plan(SPEECH + '<head id="n" lexeme="NOD"/>' + beat('stroke="s:first"'))
    assert times["g"] == FREE
    assert times["s"]["start"] == times["n"]["start"] == FREE["stroke"]


def test_a_fixed_time_elsewhere_does_not_take_that_room_away():
    times = plan('<gaze id="z" target="camera" start="0" end="s:end"/>' + SPEECH + beat('stroke="s:first"'))
    assert (times["g"], times["z"]["start"]) == (FREE, 0)


def test_speech_is_not_moved_to_suit_a_flexible_behavior():
    for body in (SPEECH + beat('start="s:start" end="5"'), beat('start="s:start" end="5"') + SPEECH):
        times = plan(body)
        assert (times["s"]["start"], times["g"]["end"]) == (0, 5)


def test_holds_take_the_time_that_is_over():
    times = plan(beat('start="0" stroke="2" end="6"'))["g"]
    assert times["ready"] == ms(FREE["ready"])
    assert times["strokeEnd"] - times["strokeStart"] == ms(FREE["strokeEnd"] - FREE["strokeStart"])
    assert times["end"] - times["relax"] == ms(FREE["end"] - FREE["relax"])


def test_the_preparation_gives_way_before_the_stroke_does():
    times = plan(beat(f'start="0" stroke="{FREE["stroke"] - 0.1}"'))["g"]
    assert times["ready"] == ms(FREE["ready"] - 0.1)
    assert times["stroke"] - times["strokeStart"] == ms(FREE["stroke"] - FREE["strokeStart"])


def test_a_behavior_follows_one_that_it_refers_to_though_that_is_written_later():
    times = plan('<gaze id="z" target="camera" ready="g:ready" relax="9"/>' + beat('stroke="3"'))
    assert times["g"]["start"] == ms(3 - FREE["stroke"])


def test_a_chain_keeps_every_preferred_duration_in_any_order():
    parts = [speech("One.", "a"), beat('start="a:end"'), speech("Two.", "b", 'start="g:end"')]
    for order in ([0, 1, 2], [2, 1, 0], [0, 2, 1], [1, 2, 0]):
        times = plan("".join(parts[index] for index in order))
        assert times["a"]["start"] == 0
        assert times["g"]["end"] - times["g"]["start"] == ms(FREE["end"])


def test_before_and_after_delay_only_as_much_as_they_must():
    gaze = '<gaze id="z" target="bluebox"/>'
    times = plan(gaze + beat() + constraint("before", "g:start-0.25", "z:ready"))
    assert (times["z"]["start"], times["g"]["start"]) == ms((0, times["z"]["ready"] + 0.25))
    times = plan(SPEECH + beat() + constraint("after", "s:end", "g:stroke"))
    assert (times["s"]["start"], times["g"]["stroke"]) == ms((0, times["s"]["end"]))
    assert plan(beat() + constraint("before", "9", "g:end"))["g"] == FREE
    assert plan(beat() + constraint("before", "1", "g:end"))["g"]["end"] == 1


def test_what_is_required_wins_over_what_is_written_before_it():
    wait, early = '<wait id="w" duration="2" start="0" end="g:start"/>', beat('start="1"')
    receipt = Realizer().perform(block(wait + f"<required>{early}</required>"))
    assert [(warning.id, warning.dropped) for warning in receipt.warnings] == [("bml1:w", "behavior")]
    with pytest.raises(BmlError, match="required"):
        Realizer().perform(block(f"<required>{wait}{early}</required>"))


def test_the_second_scheduler_saves_a_stroke_that_the_first_distorts():
    body = '<faceLexeme id="f" lexeme="WIDEN_EYES"/>' + beat('strokeStart="f:attackPeak" strokeEnd="f:relax"')
    first, second = plan(body), plan(body, scheduler="strokes-first")
    stroke = FREE["strokeEnd"] - FREE["strokeStart"]
    assert first["g"]["strokeEnd"] - first["g"]["strokeStart"] > 2 * stroke
    assert second["g"]["strokeEnd"] - second["g"]["strokeStart"] == ms(stroke)


def test_a_reference_to_another_block_stays_linked():
    stage = Stage().play(block('<wait id="w" duration="3"/>', "b1"))
    stage.play(block('<wait id="w" duration="5"/>', "b2"), block(SPEECH, "b3", 'composition="APPEND"'))
    stage.play(block('<wait id="w" duration="5"/>', "b4"), block(SPEECH, "b5", 'composition="APPEND"'), seconds=0)
    stage.play(block(beat('stroke="b5:s:third"') + '<head id="n" lexeme="NOD" start="s:second"/>', "b6"), seconds=1)
    stage.interrupt("b4")
    stage.play().assert_clean()
    assert stage.at("b5:start") == ms(stage.at("b4:start") + 1)
    assert stage.at("b6:g:stroke") == ms(stage.at("b5:s:third"))
    assert stage.at("b6:n:start") == ms(stage.at("b5:s:second"))
    assert stage.messages("predictionFeedback")[-1]["globalEnd"] < stage.at("b4:start") + 5


def test_a_point_that_has_passed_is_met_as_soon_as_can_be():
    stage = Stage().play(block(SPEECH)).play(seconds=1).play(block(beat('start="bml1:s:end"'), "b2"))
    stage.assert_clean()
    assert stage.progress("b2:g:start")["time"] == 0
    assert stage.progress("b2:g:start")["targetTime"] == ms(stage.at("bml1:s:end") - stage.at("b2:start"))


def test_a_wait_lasts_its_duration_or_until_its_end():
    times = plan('<wait id="a" duration="1.5"/><wait id="b" start="a:end" end="4"/><wait id="c" max-wait="2"/>')
    assert [times[name]["end"] for name in "abc"] == [1.5, 4, 2]
