"""`realizer listen`: playing a world's sound on the sound device, and printing its feedback."""

import asyncio
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from threading import Lock

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE
from realizer.cli.output import print_message
from realizer.client.address import Address
from realizer.client.listener import listen

_SAMPLE_BYTES = 2
_PERIOD_MS = 20
_LEAST_BYTES, _MOST_BYTES = (_SAMPLE_BYTES * round(seconds * SAMPLE_RATE) for seconds in (0.06, 0.5))
_INSTEAD = "or use --sound none, or --sound pcm to pipe it to a player"


def listen_to(url: str, token: str | None, sound: str, format: str) -> None:
    """Follow a world. `sound` is `play`, `none`, or `pcm`: samples to standard output, feedback to standard error."""
    address, output = Address(url, token), sys.stdout.buffer

    def write(samples: bytes) -> None:
        output.write(samples)
        output.flush()

    with ExitStack() as stack:
        play = stack.enter_context(speaker()) if sound == "play" else None
        if sound == "pcm":
            play = write
            stack.enter_context(redirect_stdout(sys.stderr))
        asyncio.run(listen(address, partial(print_message, format=format), play))


class JitterBuffer:
    """Holds int16 samples between a network that delivers in bursts and a sound device that does not wait."""

    def __init__(self) -> None:
        self._samples = bytearray()
        self._is_filling = True
        self._lock = Lock()

    def add(self, samples: bytes) -> None:
        """Past half a second the oldest are dropped, so that the sound does not stay late."""
        with self._lock:
            self._samples += samples
            if len(self._samples) > _MOST_BYTES:
                del self._samples[:-_LEAST_BYTES]

    def take(self, count: int) -> bytes:
        """That many samples. After an underrun they are silence, until it has filled up again."""
        size = _SAMPLE_BYTES * count
        with self._lock:
            self._is_filling = len(self._samples) < (max(size, _LEAST_BYTES) if self._is_filling else size)
            if self._is_filling:
                return bytes(size)
            taken = bytes(self._samples[:size])
            del self._samples[:size]
            return taken


@contextmanager
def speaker() -> Iterator[Callable[[bytes], None]]:
    """A function that plays samples on the usual device, and does not wait for them."""
    try:
        import miniaudio
    except ImportError:
        install = f'{sys.executable} -m pip install "bml-realizer[sound]"'
        raise RealizerError(f"playing needs the sound extra: {install}; {_INSTEAD}") from None
    buffer = JitterBuffer()

    def feed() -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield buffer.take(count)

    real = [backend for backend in miniaudio.Backend if backend != miniaudio.Backend.NULL]
    try:
        device = miniaudio.PlaybackDevice(
            nchannels=1, sample_rate=SAMPLE_RATE, buffersize_msec=_PERIOD_MS, backends=real
        )
        next(source := feed())
        device.start(source)
    except miniaudio.MiniaudioError:
        raise RealizerError(f"no sound device can be opened; connect one, {_INSTEAD}") from None
    with device:
        yield buffer.add
