"""Finding words and lips in Piper's audio, against Piper's own times. `make bench` does it at length."""

import numpy as np
import pytest
from sounds import spoken

from benchmarks.voices import SENTENCES, jaw_correlation, word_errors


@pytest.fixture(scope="module")
def said(piper):
    return [spoken(text, piper) for text in SENTENCES[:6]]


@pytest.mark.parametrize("silence", [0, 1])
def test_words_are_found_from_the_text_alone(said, silence):
    assert np.median(np.concatenate([word_errors(each, silence) for each in said])) <= 30


def test_the_jaw_follows_the_sound_alone(said):
    assert jaw_correlation(said) >= 0.6
