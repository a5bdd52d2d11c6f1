import tracemalloc
from itertools import pairwise

import pytest

from realizer.speech.aligner import align_words
from realizer.speech.timed_speech import Phoneme


def sounds_of(word, utterance):
    inside = (each.symbol for each in utterance.phonemes if word.start < each.end <= word.end)
    return "".join(inside).replace("ˈ", "").replace("ˌ", "")


def one_a_second(symbols):
    return [Phoneme(symbol, index, index + 1) for index, symbol in enumerate(symbols) if symbol != " "]


@pytest.mark.parametrize(
    ("text", "voice"),
    [
        ("Dr. Smith paid $1,234.50 in 1984, e.g. at 3 p.m. on the 2nd.", "en-us"),
        ("😀 A naïve café 👨‍👩‍👧 & cafe\u0301 isn't 50% off", "en-us"),
        ("There was one of the\n   best in the U.S.A.", "en-us"),
        ("Goedemorgen, het is 12 uur.", "nl"),
        ("Über 300 Bäume stehen z.B. dort.", "de"),
        ("Les enfants ont 21 ans.", "fr"),
        ("Привет, как дела?", "ru"),
        ("你好 hello 世界", "cmn"),
    ],
)
def test_each_word_gets_a_time_in_order(say, text, voice):
    utterance = say(text, voice)
    assert [word.text for word in utterance.words] == text.split()
    assert all(text.startswith(word.text, word.offset) for word in utterance.words)
    assert all(word.end - word.start > 0.02 for word in utterance.words)
    assert all(word.end <= after.start for word, after in pairwise(utterance.words))


def test_words_get_their_own_sounds(say):
    utterance = say("Most of the 20 — cats sit")
    heard = {word.text: sounds_of(word, utterance) for word in utterance.words}
    assert heard == {"Most": "moʊst", "of": "əv", "the": "ðə", "20": "twɛnti", "cats": "kæts", "sit": "sɪt"}


def test_an_extra_sound_goes_with_the_word_on_its_side_of_the_pause():
    linked = align_words("fa in", one_a_second("farin"), str)
    paused = align_words("fa in", one_a_second("fa rin"), str)
    assert [(word.start, word.end) for word in linked] == [(0, 3), (3, 5)]
    assert [(word.start, word.end) for word in paused] == [(0, 2), (3, 6)]


def test_a_swallowed_word_keeps_its_place():
    words = align_words("sit uh down", one_a_second("sitdown"), str)
    assert [(word.start, word.end) for word in words] == [(0, 3), (3, 3), (3, 7)]


def test_a_long_text_stays_aligned_in_little_memory():
    # Each sentence is said with five letters more than are written, far beyond the band in all.
    phonemes = one_a_second("thequickerbrownishfox " * 250)
    tracemalloc.start()
    words = align_words("the quick brown fox " * 250, phonemes, str)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [word.start for word in words] == [22 * n + start for n in range(250) for start in (0, 3, 10, 18)]
    assert peak < 8_000_000
