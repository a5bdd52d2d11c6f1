"""What the synthesizer and its worker say to each other: pickles, over the worker's standard streams."""

import pickle
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True, slots=True)
class Speak:
    """Answered by an `Utterance`, or by a `RealizerError`."""

    text: str
    voice: str


@dataclass(frozen=True, slots=True)
class ListVoices:
    """Answered by a list of names, or by a `RealizerError`."""


Request = Speak | ListVoices


def send(stream: IO[bytes], message: object) -> None:
    """Write one message."""
    # From protocol 5 on, read-only arrays stay so.
    pickle.dump(message, stream, protocol=5)
    stream.flush()


def receive(stream: IO[bytes]) -> object:
    """Wait for one message. Raises `EOFError` if the other side is gone."""
    try:
        return pickle.load(stream)
    except pickle.UnpicklingError as error:
        raise EOFError from error
