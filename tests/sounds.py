"""Recordings and voices for tests. The speech in them is espeak-ng's, in another accent than the aligner's."""

import io

import numpy as np
import soundfile
import soxr
from stage import speech

from realizer.speech.synthesizer import shared_synthesizer

RATE = 24_000


def spoken(text, voice="en-gb-scotland"):
    return shared_synthesizer().request(text, voice).result(120)


def audio_file(samples, format="WAV", rate=RATE, channels=1):
    sound = soxr.resample(samples / 32768, RATE, rate)
    file = io.BytesIO()
    soundfile.write(file, np.stack([sound] * channels, axis=1), rate, format=format)
    return file.getvalue()


def described(text, description, type, attributes=""):
    more = f'<description priority="1" type="{type}">{description}</description></speech>'
    return speech(text, attributes=attributes).replace("</speech>", more)


def recorded(text, words=(), name="take.wav", attributes=""):
    timed = "".join(f'<word start="{start}" end="{end}">{word}</word>' for word, start, end in words)
    return described(text, f'<file ref="{name}"/>{timed}', "audio", attributes)


def word_times(stage):
    return np.array([word["globalTime"] for word in stage.messages("wordProgress")])


def words_of(stage):
    return [word["word"] for word in stage.messages("wordProgress")]


def jaw(stage):
    return np.array([frame.face["jawOpen"] for frame in stage.frames])


class Parrot:
    """A user's voice that gives only audio."""

    def __init__(self):
        self.asked = []

    def speak(self, text):
        self.asked.append(text)
        return spoken(text).samples, RATE
