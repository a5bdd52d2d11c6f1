"""Users' recordings, as assets."""

import io
import tracemalloc

import numpy as np
import pytest
import soundfile
from sounds import RATE, audio_file, described, jaw, recorded, spoken, word_times, words_of
from stage import SPAN, Stage, block, ms, speech

from realizer import BmlError, RealizerError
from realizer.speech.forced_alignment import warp

TEXT = "Please put the box down. It cost $3.50, Dr. Lee said."
MARKED = TEXT.replace("box", "{m}box")
AUDIOFILE = '<bmlt:audiofile id="audio1" fileName="take.wav"/>'


@pytest.fixture(scope="module")
def take():
    return spoken(TEXT)


def with_audio(data, name="take.wav", **options):
    stage = Stage(**{"fps": 20, **options})
    stage.add_asset(name, data)
    return stage


def timed(take, factor=1, shift=0):
    return [(word.text, word.start * factor + shift, word.end * factor + shift) for word in take.words]


@pytest.mark.parametrize("source", ["ours", "the suite's"])
def test_scenario_a10(take, source, request):
    bml = block(AUDIOFILE.replace("take.wav", "audio/audience.wav"))
    if source != "ours":
        bml = (request.getfixturevalue("corpus") / "conformance/bml-1/bmlt/bmltaudio.xml").read_bytes()
    stage = with_audio(audio_file(take.samples), "audio/audience.wav").play(bml)
    stage.assert_order("bml1:audio1", SPAN)
    stage.assert_clean()
    assert stage.at("bml1:audio1:end") - stage.at("bml1:audio1:start") == ms(take.duration)
    assert np.abs(stage.audio[: len(take.samples)] - take.samples).max() <= 1


@pytest.mark.parametrize(
    ("format", "rate", "channels"), [("WAV", 8_000, 1), ("FLAC", 96_000, 2), ("OGG", 44_100, 2), ("MP3", 22_050, 1)]
)
def test_any_file_is_aligned_with_its_text(take, format, rate, channels):
    data = audio_file(np.pad(take.samples, RATE), format, rate, channels)
    stage = with_audio(data, "no ending").play(block(recorded(MARKED, name="no ending")))
    stage.assert_clean()
    errors = np.abs(word_times(stage) - 1 - [word.start for word in take.words])
    assert words_of(stage) == TEXT.split()
    assert (np.median(errors) <= 0.03, errors.max() <= 0.12) == (True, True)
    assert stage.at("bml1:s:m") == word_times(stage)[3]
    assert stage.at("bml1:s:end") == pytest.approx(take.duration + 2, abs=0.06)
    assert not jaw(stage)[stage.times < 0.8].any()


def test_pauses_and_noises_that_the_text_does_not_show_fall_between_words():
    first, second = spoken("We saw a small"), spoken("yellow bird there")
    click = np.random.default_rng(1).normal(0, 3000, 600)
    parts = [click, np.zeros(RATE), first.samples, np.zeros(2 * RATE), second.samples]
    stage = with_audio(audio_file(np.concatenate(parts))).play(block(recorded("We saw a small yellow bird there")))
    starts = [1.025 + word.start for word in first.words] + [3.025 + first.duration + w.start for w in second.words]
    assert word_times(stage) == pytest.approx(starts, abs=0.08)


def test_word_times_are_used_as_they_are(take):
    words = [("one", 0.2, 0.5), ("two", 1.0, 1.0), ("Three", 2.25, 3.0)]
    stage = with_audio(audio_file(take.samples)).play(block(recorded("One, two, {m}three!", words)))
    stage.assert_clean()
    assert (list(word_times(stage)), stage.at("bml1:s:m")) == (ms([0.2, 1.0, 2.25]), ms(2.25))
    assert words_of(stage) == ["One,", "two,", "three!"]
    assert jaw(stage)[(stage.times > 2.3) & (stage.times < 2.9)].min() > 0
    assert not jaw(stage)[(stage.times > 1.3) & (stage.times < 1.9)].any()


def test_timed_words_may_be_cut_otherwise_than_the_text_or_stand_in_for_it(take):
    words = [("take", 0.1, 0.4), ("twenty", 0.5, 0.9), ("one", 0.9, 1.2), ("steps", 1.5, 2.0)]
    stage = with_audio(audio_file(take.samples)).play(block(recorded("Take 21 steps.", words)))
    assert list(word_times(stage)) == ms([0.1, 0.5, 1.5])
    alone = with_audio(audio_file(take.samples)).play(block(recorded("", words)))
    assert words_of(alone) == ["take", "twenty", "one", "steps"]


@pytest.mark.parametrize(
    ("factor", "shift", "cause"),
    [
        (1e3, 0, "milliseconds"),
        (1e2, 0, "hundredths"),
        (1e7, 0, "100 ns"),
        (RATE, 0, "samples"),
        (1 / 60, 0, "minutes"),
        (1, 9, "another recording"),
        (1, -1, "negative"),
    ],
)
def test_times_that_do_not_fit_are_refused_with_their_likely_unit(take, factor, shift, cause):
    stage = with_audio(audio_file(take.samples), fps=2).play(block(recorded(TEXT, timed(take, factor, shift))))
    (warning,) = stage.warnings
    assert cause in warning["message"]
    assert stage.at("bml1:s:end") == ms(spoken(TEXT, "en-us").duration)


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("a b", [("a", 1, 1.5), ("b", 0.2, 0.5)], "starts before"),
        ("a b", [("a", 0, 0.5), ("b", 1, 0.5)], "not its duration"),
        ("Something else entirely", [("go", 0, 1)], "not those of the text"),
        ("Far too much for so short a sound. " * 12, [], "too little for a text"),
    ],
)
def test_words_that_are_not_those_of_the_audio_are_refused(take, text, words, cause):
    (warning,) = with_audio(audio_file(take.samples)).perform(block(recorded(text, words))).warnings
    assert cause in warning.message


@pytest.mark.parametrize("body", [AUDIOFILE, recorded("")])
def test_with_no_text_the_lips_follow_the_sound(take, body):
    true = jaw(Stage(fps=30).play(block(speech(TEXT, attributes='bmlt:voice="en-gb-scotland"'))))
    heard = jaw(with_audio(audio_file(take.samples // 8), fps=30).play(block(body)))
    assert np.corrcoef(true, heard)[0, 1] >= 0.6
    assert heard.max() == pytest.approx(true.max(), rel=0.3)


def test_a_sound_can_leave_the_lips_alone_and_play_beside_speech(take):
    applause = AUDIOFILE.replace("/>", '><bmlt:parameter name="lips" value="false"/></bmlt:audiofile>')
    both = with_audio(audio_file(take.samples)).play(block(applause + speech("Thanks.")))
    both.assert_clean()
    assert both.audio[2 * RATE :].any()
    assert not jaw(both)[both.times > both.at("bml1:s:end") + 0.15].any()


@pytest.mark.parametrize(
    ("type", "content"),
    [
        ("audiofile", '<bmlt:audiofile fileName="take.wav"/>'),
        ("audio/x-wav", '<sound xmlns="urn:any"><file ref="take.wav"/></sound>'),
    ],
)
def test_other_realizers_ways_to_name_the_file(take, type, content):
    receipt = with_audio(audio_file(np.pad(take.samples, RATE))).perform(block(described(TEXT, content, type)))
    assert (receipt.prediction.behaviors["s"]["end"], list(receipt.warnings)) == (ms(take.duration + 2), [])


def test_an_interruption_tells_what_was_heard_of_a_recording(take):
    stage = with_audio(audio_file(take.samples)).play(block(recorded(TEXT)), seconds=take.words[5].start - 0.1)
    stage.interrupt()
    assert stage.play().messages("speechCut")[0]["heard"] == "Please put the box down. "


@pytest.mark.parametrize("data", [b"", b"not audio", b"RIFF" + bytes(100), b"ID3" + bytes(100)])
def test_what_is_no_audio_is_refused_when_it_comes(data):
    with pytest.raises(RealizerError, match=r"cannot read the audio 'take\.wav'.*WAV, FLAC, OGG, MP3"):
        with_audio(data)


def test_a_corrupt_file_gives_one_warning_and_the_next_speech_works(take):
    data = bytearray(audio_file(take.samples, "FLAC"))
    data[-20] ^= 0xFF
    stage = with_audio(bytes(data)).play(block(AUDIOFILE + '<head id="h" lexeme="NOD"/>'))
    stage.play(block(speech("Next one."), "bml2"))
    (warning,) = stage.warnings
    assert (warning["id"], warning["dropped"]) == ("bml1:audio1", "behavior")
    assert "cannot read the audio 'take.wav'" in warning["message"]
    assert words_of(stage) == ["Next", "one."]


def test_a_missing_asset_names_those_that_there_are(take):
    with pytest.raises(BmlError, match=r"unknown audio asset 'take\.wav' \(did you mean 'take2\.wav'"):
        with_audio(audio_file(take.samples), "take2.wav").perform(block(recorded("")))


def test_silence_moves_no_lips_and_has_no_words():
    stage = with_audio(audio_file(np.zeros(RATE)))
    assert not jaw(stage.play(block(AUDIOFILE))).any()
    assert "silent" in stage.perform(block(recorded("Hello"))).warnings[0].message


def test_a_long_recording_is_warped_in_little_memory():
    rng = np.random.default_rng(0)
    sounds = rng.normal(size=(1_000, 26)).astype(np.float32)
    sounds /= np.linalg.norm(sounds, axis=1, keepdims=True)
    a, b = (np.repeat(np.arange(1_000), rng.integers(5, 12, 1_000)) for _ in range(2))
    tracemalloc.start()
    rows, columns = warp(sounds[a], sounds[b])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(a[rows], b[columns])
    assert peak < len(a) * len(b) / 5


def test_too_much_audio_is_refused():
    stage = with_audio(audio_file(np.zeros(RATE * 4), rate=1_000))
    many = "".join(AUDIOFILE.replace("audio1", f"a{number}") for number in range(901))
    assert ["at most 3600 s" in warning.message for warning in stage.perform(block(many)).warnings] == [True]
    long = io.BytesIO()
    soundfile.write(long, np.zeros(1_801_000, np.int16), 1_000, format="FLAC")
    with pytest.raises(RealizerError, match="at most 1800 s"):
        stage.add_asset("long", long.getvalue())
