"""A voice whose `speak` yields pieces. The test says when each comes."""

import textwrap
import threading
from concurrent.futures import wait
from itertools import pairwise

import numpy as np
import pytest
import soxr
from serving import PATIENCE
from sounds import RATE, audio_file, jaw, spoken, word_times, words_of
from stage import Stage, block, ms, speech

from realizer import BmlError, Config
from realizer.engine.api import world_of
from realizer.engine.commands import Commands

TEXT = "Nobody knows how many people were walking along the river on that long summer evening."
MARKED = TEXT.replace("knows", "{early}knows").replace("summer", "{late}summer")
FADE = RATE // 200


class Yielding:
    def __init__(self, speak):
        self.speak = speak


def with_voice(voice, config=None, **options):
    stage = Stage(config, **({"fps": 2} | options.pop("stage", {})))
    stage.add_voice("own", voice, **options)
    stage.add_character("default", voice="own")
    return stage


def cut(data, longest):
    places = np.cumsum(np.random.default_rng(1).integers(0, longest, len(data)))
    places = [0, *places[places < len(data)], len(data)]
    return [data[first:last] for first, last in pairwise(places)]


def sound(stage):
    return np.trim_zeros(stage.audio)


@pytest.mark.parametrize(
    "pieces",
    [
        lambda samples: [(part, RATE) for part in cut(samples, 3_000)],
        lambda samples: [(part / 32768, RATE) for part in cut(samples, 3_000)],
        lambda samples: [(part, RATE) for part in cut(samples.tobytes(), 300)],
        lambda samples: cut(audio_file(samples, "FLAC"), 300),
    ],
    ids=["integers", "floats", "bytes", "file"],
)
def test_pieces_cut_anywhere_give_the_whole_sound_and_its_words(pieces):
    said = spoken("Good morning to you")
    stage = with_voice(Yielding(lambda text: iter(pieces(np.pad(said.samples, RATE // 2)))))
    stage.play(block(speech(said.text))).assert_clean()
    assert word_times(stage) == pytest.approx([word.start for word in said.words], abs=0.06)
    assert said.samples[RATE // 10 : -RATE // 10].tobytes() in stage.audio.tobytes()
    assert stage.at("bml1:s:end") == pytest.approx(said.duration, abs=0.02)


def test_another_rate_leaves_no_seams():
    samples = soxr.resample(spoken(TEXT).samples / 32768, RATE, 16_000)
    in_pieces = with_voice(Yielding(lambda text: ((part, 16_000) for part in cut(samples, 900))))
    in_one = with_voice(Yielding(lambda text: iter([(samples, 16_000)])))
    assert np.array_equal(*(stage.play(block(speech(TEXT))).audio for stage in (in_pieces, in_one)))


def test_pieces_may_bring_word_times_from_the_start_of_the_sentence():
    tone = np.cos(np.arange(RATE // 2) / 9)
    stage = with_voice(Yielding(lambda text: iter([(tone, RATE, [("a", 0, 0.2)]), (tone, RATE, [("b", 0.7, 1)])])))
    assert list(word_times(stage.play(block(speech("A b"))))) == ms([0, 0.7])


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [([], "no samples"), ([(b"", RATE)], "no samples"), (["text"], "must return"), ([(b"ab", RATE), b"cd"], "both")],
)
def test_wrong_pieces_are_explained(pieces, cause):
    with pytest.raises(BmlError, match=f"the voice 'own' failed: .*{cause}"):
        with_voice(Yielding(lambda text: iter(pieces))).perform(block(speech("Hi")))


@pytest.mark.parametrize(
    ("piece", "options", "cause"),
    [
        ((np.ones(RATE) / 2, RATE), {}, "may last at most 5 s"),
        (bytes(1_000), {}, "at most 9000 bytes"),
        ((b"", RATE), {"time_limit": 0.1}, "took more than 0.1 s"),
    ],
)
def test_an_endless_generator_is_refused_and_closed(piece, options, cause):
    def speak(text):
        try:
            while True:
                yield piece
        finally:
            closed.set()

    closed, kept = threading.Event(), []
    voice = Yielding(lambda text: kept.append(speak(text)) or kept[-1])
    stage = with_voice(voice, Config(limits={"audio_seconds": 5, "asset_bytes": 9_000}), **options)
    with pytest.raises(BmlError, match=cause):
        stage.perform(block(speech("Hi")))
    assert closed.wait(PATIENCE)


class Early(Stage):
    """As in the service. Its voice makes a tenth of a second at a time, when it is let."""

    def __init__(self, fails=False):
        super().__init__()
        self.world, self.fails = world_of(self.realizer), fails
        self.world.blocks.starts_early = True
        self._waits, self._allowed = threading.Semaphore(0), threading.Semaphore(0)
        self.add_voice("own", self)
        self.add_character("default", voice="own")

    def speak(self, text):
        samples = spoken(text).samples
        for at in range(0, len(samples), RATE // 10):
            self._waits.release()
            assert self._allowed.acquire(timeout=PATIENCE)
            if self.fails and at > RATE:
                raise ConnectionError("the line is dead")
            yield samples[at : at + RATE // 10], RATE

    def begin(self, body=None, said=None):
        self.world.submit(block(body)) if body else Commands(self.world).say(said, id="u")
        (self.request,) = self.world.blocks.waiting
        assert self._waits.acquire(timeout=PATIENCE)
        return self

    def make(self, tenths):
        for _ in range(tenths):
            self._allowed.release()
            assert self._waits.acquire(timeout=PATIENCE)
        self.world.admit()
        return self

    def the_rest(self):
        self._allowed.release(1_000)
        assert not wait(self.request.speeches.values(), PATIENCE).not_done
        self.world.admit()
        return self

    def assert_no_event_is_dated_back(self):
        for before, tick in pairwise(self.ticks):
            assert all(getattr(message, "global_time", tick.time) >= before.time - 1e-6 for message in tick.feedback)


def all_at_once(body):
    stage = with_voice(Yielding(lambda text: iter([(spoken(text).samples, RATE)])), stage={"fps": 60})
    return stage.play(block(body))


def test_speech_starts_with_its_first_pieces_and_sounds_as_the_whole_does():
    stage = Early().begin(speech(MARKED)).make(2)
    assert not stage.request.receipt.done()
    assert stage.make(1).request.receipt.result(0).prediction.behaviors["s"]["end"] is None
    for _ in range(15):
        stage.play(seconds=0.1).make(1)
    assert (words_of(stage), jaw(stage).max() > 0.2, jaw(stage).std() > 0.05) == ([], True, True)
    stage.the_rest().play().assert_clean()
    stage.assert_smooth()
    stage.assert_no_event_is_dated_back()
    whole = all_at_once(speech(MARKED))
    assert np.array_equal(sound(stage), sound(whole))
    assert words_of(stage) == TEXT.split()
    assert list(word_times(stage)) == ms(list(np.maximum(word_times(whole), 1.5)))
    assert [stage.at(f"bml1:s:{point}") for point in ("early", "late", "end")] == ms(
        [1.5, whole.at("bml1:s:late"), whole.at("bml1:s:end")]
    )


@pytest.mark.parametrize("goes_on_with", [0, 4])
def test_late_pieces_are_waited_for_with_no_click_and_no_sample_lost(goes_on_with):
    stage = Early().begin(speech(TEXT)).make(5).play(seconds=1).make(goes_on_with).play(seconds=0.2)
    stage.the_rest().play().assert_clean()
    stage.assert_smooth()
    whole = all_at_once(speech(TEXT))
    gap = round((stage.at("bml1:s:end") - whole.at("bml1:s:end")) * RATE)
    stop = len(np.trim_zeros(stage.audio[:RATE], "b"))
    stop += -stop % FADE
    assert (gap > RATE // 2, stage.audio[stop - 1 : stop + gap + 1].any()) == (True, False)
    joined, wanted = np.delete(stage.audio, np.s_[stop : stop + gap])[: 4 * RATE], whole.audio[: 4 * RATE]
    fades = np.ones(len(wanted))
    fades[stop - FADE : stop + FADE] = np.abs(np.linspace(-1, 1, 2 * FADE))
    assert np.abs(joined - wanted * fades).max() <= 1 + np.abs(wanted[stop - FADE : stop + FADE]).max() / FADE
    assert word_times(stage)[-1] - gap / RATE == ms(word_times(whole)[-1])


def test_a_sentence_waits_if_a_behavior_is_tied_to_a_mark_in_it():
    body = speech(MARKED) + '<head id="h" lexeme="NOD" stroke="s:early"/>'
    stage = Early().begin(body).make(20)
    assert not stage.request.receipt.done()
    assert stage.the_rest().play().at("bml1:h:stroke") == ms(all_at_once(body).at("bml1:h:stroke"))


def test_say_starts_early_and_leaves_out_the_automatic_gestures_that_would_be_late():
    def strokes(stage):
        return [m["globalTime"] for m in stage.messages("syncPointProgress") if m["id"].endswith(":stroke")]

    text = "Hello there, I am very glad that you could come to see the big museum with us on this fine day."
    whole = Early().begin(said=f"[happy] {text}").the_rest().play()
    stage = Early().begin(said=f"[happy] {text}").make(30).play(seconds=2.5)
    assert stage.audio.any()
    stage.the_rest().play().assert_clean()
    stage.assert_smooth()
    stage.assert_no_event_is_dated_back()
    assert (words_of(stage), stage.progress("u:end")["status"]) == (text.split(), "DONE")
    assert min(strokes(whole)) < 2.5
    assert all(time > 2.5 and np.abs(word_times(stage) - time).min() < 0.001 for time in strokes(stage))


def test_an_interruption_before_the_words_are_known_guesses_what_was_heard():
    stage = Early().begin(speech(TEXT)).make(20).play(seconds=1.4)
    stage.interrupt()
    (message,) = stage.the_rest().play().messages("speechCut")
    assert (message["heard"], message["heard"] + message["unheard"]) == ("Nobody knows how many ", TEXT)
    assert not stage.audio[round(1.4 * RATE) + FADE :].any()


def test_a_pause_keeps_the_sound_that_comes_meanwhile():
    stage = Early().begin(speech(MARKED)).make(10).play(seconds=0.5)
    stage.pause()
    stage.play(seconds=0.5).the_rest().play(seconds=0.5).resume()
    stage.play().assert_clean()
    stage.assert_no_event_is_dated_back()
    whole = all_at_once(speech(MARKED))
    assert abs(stage.audio[round(0.51 * RATE) - 2 : round(1.5 * RATE) + 2]).max() < abs(whole.audio).max() / 100
    assert [stage.at(f"bml1:s:{point}") - 0.99 for point in ("late", "end")] == ms(
        [whole.at("bml1:s:late"), whole.at("bml1:s:end")]
    )
    assert np.array_equal(stage.audio[2 * RATE : 4 * RATE], whole.audio[round(1.01 * RATE) :][: 2 * RATE])


def test_a_voice_that_fails_in_the_middle_gives_one_warning_after_what_it_made():
    stage = Early(fails=True).begin(speech(TEXT)).make(5).play(seconds=0.2).the_rest().play()
    (warning,) = stage.warnings
    assert ("the line is dead" in warning["message"], stage.progress("bml1:end")["status"]) == (True, "INTERRUPTED")
    assert len(sound(stage)) / RATE == pytest.approx(1.1, abs=0.02)
    assert [message["heard"] for message in stage.messages("speechCut")] == ["Nobody knows how "]


def test_a_named_class_streams_from_its_worker(tmp_path):
    source = """
        import pathlib, time
        import numpy as np

        class Hum:
            def speak(self, text):
                tone = (8000 * np.cos(np.arange(16_000) / 9)).astype("<i2").tobytes()
                yield tone[:16_001], 16_000
                while not pathlib.Path(__file__).with_name("go").exists():
                    time.sleep(0.01)
                yield tone[16_001:], 16_000
    """
    (tmp_path / "dripping.py").write_text(textwrap.dedent(source))
    (tmp_path / "realizer.toml").write_text('voice = "dripping:Hum"')
    stage = Stage(tmp_path / "realizer.toml")
    world = world_of(stage.realizer)
    world.blocks.starts_early = True
    request = world.submit(block(speech("Hm")))
    for _ in range(100 * PATIENCE):
        if not wait([request.receipt], 0.01).not_done:
            break
        world.admit()
    assert stage.play(seconds=0.1).audio.any()
    (tmp_path / "go").touch()
    request.speeches["s"].result(PATIENCE)
    stage.play().assert_clean()
    assert (words_of(stage), stage.at("bml1:s:end")) == (["Hm"], pytest.approx(1, abs=0.01))
    assert np.abs(np.diff(stage.audio[100 : RATE - 100])).max() < 8000 / 9
