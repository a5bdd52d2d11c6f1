import numpy as np
import pytest

from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE
from realizer.speech.lips import LIP_MARGIN, LIP_RATE, visemes_from_phonemes
from realizer.speech.timed_speech import Phoneme

TEXTS = [
    ("Peter may buy a very big map, obviously. Five comfy lamps above him", "en-us"),
    ("My mom emphasized half-baked problems of mapping. Stop", "en-us"),
    ("Bij mijn vader op de fiets.", "nl"),
    ("Fünf Pferde beim Impfen.", "de"),
]


def times(track):
    return np.arange(len(track)) / LIP_RATE - LIP_MARGIN


def curve(track, viseme):
    return track[:, VISEMES.index(viseme)]


def at(track, viseme, time):
    return np.interp(time, times(track), curve(track, viseme))


def track_of(*symbols, each=0.15):
    phonemes = [Phoneme(symbol, n * each, (n + 1) * each) for n, symbol in enumerate(symbols) if symbol]
    return visemes_from_phonemes(phonemes, len(symbols) * each)


@pytest.mark.parametrize(("text", "voice"), TEXTS)
def test_the_track_goes_smoothly_from_rest_to_rest(say, text, voice):
    utterance = say(text, voice)
    track = utterance.visemes
    assert times(track)[-1] == pytest.approx(utterance.duration + LIP_MARGIN)
    assert not track[[0, -1]].any()
    assert track.min() == 0
    assert track.sum(axis=1).max() <= 1
    assert np.abs(np.diff(track, axis=0)).max() < 0.25


@pytest.mark.parametrize(("text", "voice"), TEXTS)
def test_lips_close_for_p_b_and_m_and_touch_the_teeth_for_f_and_v(say, text, voice):
    utterance = say(text, voice)
    track = utterance.visemes
    shut = (curve(track, "PP") == 1) & (np.count_nonzero(track, axis=1) == 1)
    shut_for_40_ms = np.convolve(shut, np.ones(9), "same") == 9
    closures = [phoneme for phoneme in utterance.phonemes if phoneme.symbol[0] in "pbm"]
    frictions = [phoneme for phoneme in utterance.phonemes if phoneme.symbol[-1] in "fv"]
    assert closures and frictions

    def around(phoneme):
        return (times(track) >= phoneme.start - 0.06) & (times(track) <= phoneme.end - 0.02)

    assert [phoneme for phoneme in closures if not shut_for_40_ms[around(phoneme)].any()] == []
    assert [phoneme for phoneme in frictions if curve(track, "FF")[around(phoneme)].max() < 0.9] == []


def test_the_lips_are_shut_in_the_silence_of_a_p_and_part_by_its_burst(say):
    utterance = say("a pa")
    burst = utterance.words[1].start
    closure = utterance.samples[round((burst - 0.035) * SAMPLE_RATE) : round((burst - 0.005) * SAMPLE_RATE)]
    assert np.abs(closure).max() < 100
    assert at(utterance.visemes, "PP", burst - 0.04) == 1
    assert at(utterance.visemes, "PP", burst + 0.02) < 0.5


def test_the_lips_lead_by_30_to_50_ms():
    track = track_of("i", "a", "i")
    assert 0.03 <= 0.225 - np.average(times(track), weights=curve(track, "aa")) <= 0.05


def test_rounding_is_anticipated():
    assert at(track_of("s", "t", "u", each=0.07), "ou", 0.03) > 0.3
    assert at(track_of("s", "t", "i", each=0.07), "ih", 0.03) < 0.1


def test_a_diphthong_has_two_shapes():
    track = track_of("ˈaɪ", each=0.3)
    assert at(track, "aa", 0.04) > 0.8
    assert at(track, "ih", 0.19) > 0.8


@pytest.mark.parametrize(("vowel", "viseme"), [("uː", "ou"), ("æ", "aa")])
def test_h_takes_the_shape_of_its_vowel(vowel, viseme):
    assert at(track_of("h", vowel), viseme, 0.03) > 0.9


def test_the_mouth_rests_in_a_pause():
    track = track_of("a", "", "", "a")
    assert track[np.searchsorted(times(track), 0.26)].sum() < 0.01
