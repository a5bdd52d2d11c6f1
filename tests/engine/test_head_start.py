"""As in the service, a block starts while its later sentences are still being made. The test says when each comes."""

import threading
from concurrent.futures import wait

import numpy as np
import pytest
from serving import PATIENCE
from sounds import RATE, Parrot, word_times, words_of
from stage import Stage, block, ms, speech

from realizer.engine.api import world_of

TEXT = "Here is the {a}first part. Then comes the {b}second part. {c}Last of all, the end."
BEATS = '<gesture id="g1" lexeme="BEAT" stroke="s:a"/><gesture id="g2" lexeme="BEAT" stroke="s:b"/>'
GAZE = '<gaze id="z" target="bluebox" start="s:start" end="s:end"/>'
NOD = '<head id="h" lexeme="NOD" stroke="s:c"/>'


class Gated(Parrot):
    def __init__(self, fails_at=None):
        super().__init__()
        self.entered, self.allowed, self.fails_at = threading.Semaphore(0), threading.Semaphore(0), fails_at

    def speak(self, text):
        self.entered.release()
        assert self.allowed.acquire(timeout=PATIENCE)
        if len(self.asked) == self.fails_at:
            raise ConnectionError("the line is dead")
        return super().speak(text)


class Hurried(Stage):
    def __init__(self, body, voice=None, text=TEXT, attributes=""):
        super().__init__()
        self.voice, self.world = voice or Gated(), world_of(self.realizer)
        self.world.blocks.starts_early = True
        self.add_voice("slow", self.voice)
        self.add_character("default", voice="slow")
        self.request = self.world.submit(block(speech(text, attributes=attributes) + body))
        assert self.voice.entered.acquire(timeout=PATIENCE)

    def next_sentence(self):
        self.voice.allowed.release()
        assert self.voice.entered.acquire(timeout=PATIENCE)
        self.world.admit()
        return self

    def the_rest(self):
        self.voice.allowed.release(10)
        assert not wait(self.request.speeches.values(), PATIENCE).not_done
        self.world.admit()
        return self


def all_at_once(body, attributes=""):
    stage = Stage()
    stage.add_voice("own", Parrot())
    stage.add_character("default", voice="own")
    return stage.play(block(speech(TEXT, attributes=attributes) + body))


def points(stage):
    return {message["id"]: message["globalTime"] for message in stage.messages("syncPointProgress")}


def test_it_is_answered_after_one_sentence_and_performs_as_if_all_had_been_there():
    stage = Hurried(BEATS + GAZE + NOD).next_sentence()
    times = stage.request.receipt.result(0).prediction.behaviors
    assert times["g1"]["stroke"] == times["s"]["a"] > 0
    assert times["s"]["b"] is times["s"]["end"] is times["g2"]["start"] is times["z"]["end"] is None
    stage.play(seconds=0.3).next_sentence().play(seconds=0.3).the_rest().play()
    whole = all_at_once(BEATS + GAZE + NOD)
    stage.assert_clean()
    stage.assert_smooth()
    assert points(stage) == ms(points(whole))
    assert (
        stage.messages("predictionFeedback")[-1]["behaviors"] == whole.messages("predictionFeedback")[-1]["behaviors"]
    )
    assert np.array_equal(stage.audio, whole.audio)
    assert [frame.face["jawOpen"] for frame in stage.frames] == pytest.approx(
        [frame.face["jawOpen"] for frame in whole.frames], abs=0.01
    )


def test_a_late_sentence_is_waited_for_in_silence_and_its_gestures_stay_on_their_words():
    stage = Hurried(BEATS + NOD).next_sentence().play(seconds=3).next_sentence().play(seconds=4).the_rest().play()
    stage.assert_clean()
    stage.assert_smooth()
    times = word_times(stage)
    assert (len(times), 3 < times[5] < 3.2, 7 < times[10] < 7.6) == (15, True, True)
    assert not stage.audio[round(2.2 * RATE) : 3 * RATE].any()
    assert np.array_equal(stage.audio[stage.audio != 0], (whole := all_at_once("").audio)[whole != 0])
    assert stage.at("bml1:g2:stroke") == ms(stage.at("bml1:s:b")) == ms(times[8])
    assert stage.at("bml1:h:stroke") == ms(times[10])


@pytest.mark.parametrize(
    ("body", "attributes"),
    [
        ("", 'end="9"'),
        ('<head id="h" lexeme="NOD" start="s:b" end="1"/>', ""),
        ('<head id="h" lexeme="NOD" start="s:start" end="s:end"/>', ""),
        ('<gaze id="z" target="bluebox" start="20" end="s:end"/>', 'start="0"'),
    ],
)
def test_it_waits_where_the_constraints_need_the_rest(body, attributes):
    stage = Hurried(body, attributes=attributes).next_sentence().next_sentence()
    assert not stage.request.receipt.done()
    stage.the_rest().play()
    whole = all_at_once(body, attributes)
    assert points(stage) == points(whole)
    assert [w["message"] for w in stage.warnings] == [w["message"] for w in whole.warnings]


def test_what_is_appended_or_tied_to_its_end_follows_it():
    stage = Hurried(speech("Done.", "s2", 'start="s:end+1" bmlt:voice="en"')).next_sentence()
    stage.play(block(speech("More.", attributes='bmlt:voice="en"'), "bml2", 'composition="APPEND"'), seconds=3)
    stage.the_rest().play().assert_clean()
    assert stage.at("bml1:s2:start") == ms(stage.at("bml1:s:end") + 1)
    assert stage.at("bml2:start") == ms(stage.at("bml1:s2:end"))


def test_an_interruption_tells_what_was_heard_and_spares_the_voice_the_rest():
    stage = Hurried(BEATS).next_sentence().play(seconds=3)
    stage.interrupt()
    (cut,) = stage.the_rest().play().messages("speechCut")
    assert (cut["heard"], cut["unheard"][:10]) == ("Here is the first part. ", "Then comes")
    assert len(stage.voice.asked) == 2


@pytest.mark.parametrize("at", [0.6, 3])
def test_sentences_that_come_during_a_pause_are_spoken_after_it(at):
    stage = Hurried(BEATS).next_sentence().play(seconds=at)
    stage.pause()
    stage.play(seconds=1).the_rest().play(seconds=1).resume()
    stage.play().assert_clean()
    stage.assert_smooth()
    assert len(words_of(stage)) == 15
    assert not stage.audio[round((at + 0.5) * RATE) : round((at + 2) * RATE)].any()
    assert [stage.at("bml1:g1:stroke"), stage.at("bml1:g2:stroke")] == ms(list(word_times(stage)[[3, 8]]))
    assert np.flatnonzero(stage.audio)[-1] / RATE == pytest.approx(stage.at("bml1:s:end"), abs=0.02)


def test_if_the_voice_fails_later_what_was_made_is_spoken_and_there_is_one_warning():
    stage = Hurried(BEATS + GAZE + NOD, Gated(fails_at=1)).next_sentence().play(seconds=0.2).the_rest().play()
    (warning,) = stage.warnings
    assert (warning["id"], warning["dropped"], "the line is dead" in warning["message"]) == ("bml1:s", "behavior", True)
    assert stage.messages("speechCut")[0]["heard"] == "Here is the first part. "
    assert (stage.points("bml1:g2"), stage.blocks("end")) == ([], ["bml1"])
    assert stage.at("bml1:end") < 3
    stage.assert_smooth()
