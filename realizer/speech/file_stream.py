"""Audio files that come in pieces, cut anywhere and joined end to end: where each ends, and its sound so far."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue

from realizer.base.errors import RealizerError
from realizer.speech import audio_parts
from realizer.speech.audio_parts import CUT_SHORT, LONGEST_SIGNATURE, TAG, Part
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import RATES, Decoded, Sound, checked_pieces, named_in_errors

_HEAD = 1 << 16
_RECENT = 6_000
"""Bytes that hold the first frames of any MP3 file."""
_FIRST_READ = 320
"""FFmpeg goes back and forth in this many of the first bytes, which it can do only within one read."""
_HELD_BACK = {"ogg": 0, "matroska": 0, "mp4": 8}
"""Bytes that may turn out to begin the next file, and would be misread. For the others, a whole signature's."""
_RAW = {(1, 1, 2): "pcm16", (3, 1, 4): "float32", (6, 1, 1): "alaw", (7, 1, 1): "mulaw"}
"""By a WAV file's codec, channels and bytes of a block."""
_MP3_IN_WAV = 0x55


class StreamedFile:
    """One file, of which more may come."""

    def __init__(self, container: str | None, *, has_ended: bool = False) -> None:
        self.container, self.has_ended = container, has_ended
        self.data = bytearray()
        """What the decoder has yet to read."""
        self.head = self._tail = b""
        """Its first bytes; and of Ogg, enough of its last for a page."""
        self.length, self._is_wanted = 0, True
        self._requests = SimpleQueue[bool]()
        self._decoded = SimpleQueue[Decoded | Exception | None]()
        """For each time that sound is asked for: some, the reason why no more will come, or None if bytes must."""

    def append(self, data: bytes) -> None:
        self.data += data if self._is_wanted else b""
        self.length += len(data)
        if self.container == "ogg":
            self._tail = (self._tail + data)[-2 * _HEAD :]
        if len(self.head) < _HEAD:
            self.head += data[: _HEAD - len(self.head)]

    def end_at(self, length: int) -> None:
        """The bytes after these belong to the next file."""
        del self.data[max(len(self.data) - (self.length - length), 0) :]
        self._tail = self._tail[: max(len(self._tail) - (self.length - length), 0)]
        self.head, self.length, self.has_ended = self.head[:length], length, True

    def pass_over(self) -> None:
        """No more of its sound is wanted. Its thread ends."""
        self._is_wanted = False
        self._requests.put(False)

    def pieces(self) -> Iterator[Decoded | None]:
        """Its sound, with a None whenever more bytes have to come first. Raises `RealizerError` if it is damaged."""
        while not (self.has_ended or self._can_be_opened()):
            yield None
        is_unknown = not audio_parts.has_signature(self.head)
        if self.container == TAG or (
            is_unknown and (audio_parts.is_trailer(self.head) or audio_parts.is_chunk(self.head))
        ):
            return
        if self.container is None and not self.has_ended:  # Bare frames.
            self.container = audio_parts.container_of(self.head)
        skipped, length, is_whole = 0, self.length, False
        if not self.has_ended and self._may_be_whole():
            with suppress(RealizerError):
                for piece in Sound.of("piece", bytes(self.data)).pieces():
                    skipped += len(piece.samples)
                    yield piece
                is_whole = True
        while skipped and self.length == length and not self.has_ended:
            yield None
        if is_whole and self.length == length:
            return
        for more in self._decoded_from_start():
            if more and skipped:
                more, skipped = more._replace(samples=more.samples[skipped:]), max(skipped - len(more.samples), 0)
            yield more

    def _can_be_opened(self) -> bool:
        """One of no known kind is decoded when all of it is there; so is Ogg of one page, whose end FFmpeg misses."""
        if self.container == "mp4":
            return audio_parts.mp4_has_index(self.data)
        if self.container == "ogg":
            return self.length >= _HEAD or audio_parts.has_inner_page(self.head)
        if self.container == "wav":
            return audio_parts.wav_samples(self.head)[0] <= len(self.head)
        return self.length >= _FIRST_READ and audio_parts.has_signature(self.head)

    def _may_be_whole(self) -> bool:
        """FFmpeg reads ahead in these streams, and would keep back the end. A FLAC frame has a checksum."""
        return self.container == "flac" or (self.container == "mp3" and audio_parts.ends_with_a_frame(bytes(self.data)))

    def _decoded_from_start(self) -> Iterator[Decoded | None]:
        if self.has_ended:
            yield from Sound.of("piece", bytes(self.data)).pieces()
            return
        with named_in_errors("piece"):
            in_blocks = self.container == "wav" and audio_parts.wav_format(self.head)[0] != _MP3_IN_WAV
            yield from self._decoded_in_blocks() if in_blocks else self._decoded_on_a_thread()
            if self.container == "ogg":
                audio_parts.check_last_page(self._tail)

    def _decoded_in_blocks(self) -> Iterator[Decoded | None]:
        """FFmpeg would read 64 kB of a WAV stream before it gave any sound."""
        header, (codec, channels, rate, block) = audio_parts.open_ended(self.head), audio_parts.wav_format(self.head)
        if not block:
            raise RealizerError("it is damaged")
        del self.data[: len(header)]
        while (size := min(self._readable(), _HEAD) // block * block) or not self.has_ended:
            if not size:
                yield None
            elif (raw := _RAW.get((codec, channels, block))) and rate in RATES:
                yield Decoded(RawFormat(raw, rate).samples(self.read(size)), rate)
            else:
                from realizer.speech import decoder

                yield from checked_pieces(decoder.decode(Part(header + self.read(size), "wav", outruns_header=True)))
        if self.length < (audio_parts.wav_samples(self.head)[1] or 0):
            raise RealizerError(CUT_SHORT)

    def _decoded_on_a_thread(self) -> Iterator[Decoded | None]:
        """FFmpeg cannot be suspended, so it runs on a thread. That runs only while we wait for it."""
        threading.Thread(target=copy_context().run, args=[self._decode], name="decoder", daemon=True).start()
        while True:
            self._requests.put(True)
            if isinstance(piece := self._decoded.get(), StopIteration):
                return
            if isinstance(piece, Exception):
                raise piece
            yield piece

    def _decode(self) -> None:
        from realizer.speech import decoder

        part = Part(b"", self.container, outruns_header=self.container in ("wav", "aac"))
        if self.container == "mp3":
            audio_parts.forget_size(self.data)
        try:
            self._wait()
            for piece in checked_pieces(decoder.decode(part, self)):
                self._decoded.put(piece)
                self._wait()
            self._decoded.put(StopIteration())
        except Exception as error:
            self._decoded.put(error)

    def _wait(self) -> None:
        if not self._requests.get():
            self._requests.put(False)
            self.data, self.has_ended = bytearray(), True

    def _readable(self) -> int:
        held_back = 0 if self.has_ended else _HELD_BACK.get(self.container or "", LONGEST_SIGNATURE)
        return max(len(self.data) - held_back, 0)

    def read(self, size: int) -> bytes:
        """The next bytes. FFmpeg calls this on its thread, where it waits for them."""
        while not (self.has_ended or self._readable()):
            self._decoded.put(None)
            self._wait()
        taken = bytes(self.data[: min(size, self._readable())])
        del self.data[: len(taken)]
        return taken


class FileSplitter:
    """Hands bytes to the files that they belong to. Places count from the first byte of all."""

    def __init__(self) -> None:
        self.file = StreamedFile(None)
        self._start = self._handed = 0
        """Where that file begins, and up to where it has its bytes."""
        self._window, self._first = b"", 0
        """The latest bytes, and where they begin."""
        self._begun: list[StreamedFile] = []
        self._wav_header = b""
        """If the file follows a WAV's samples, it may be more of them than the header said."""

    def add(self, piece: bytes) -> list[StreamedFile]:
        """Returns the files that have begun with it."""
        seen, self._window, self._begun = len(self._window), self._window + piece, []
        for place, container in audio_parts.signatures(self._window):
            if place + LONGEST_SIGNATURE >= seen:
                self._hand_over(start := self._first + place)
                if self._is_outside(start):
                    self._begin(start, container)
        self._hand_over(self._first + len(self._window))
        self._window = self._window[-_RECENT:]
        self._first = self._handed - len(self._window)
        self._go_on_with_samples(has_ended=False)
        return self._begun

    def end(self) -> None:
        """No more bytes will come."""
        self._go_on_with_samples(has_ended=True)
        self.file.has_ended = True

    def _hand_over(self, until: int) -> None:
        """Up to this place there is no signature, but a file may say where it ends, or bare frames may follow it."""
        while True:
            self.file.append(self._window[self._handed - self._first : until - self._first])
            self._handed, end = max(self._handed, until), self._stated_end()
            end = self._start + end if end and self._start + end <= until else self._bare_frames_at(until)
            if end is None:
                return
            self._begin(end, None)

    def _begin(self, start: int, container: str | None) -> None:
        self.file.end_at(self.file.length - (self._handed - start))
        self._go_on_with_samples(has_ended=True)
        if self.file.container == "wav" and not container:
            self._wav_header = audio_parts.open_ended(self.file.head)
        self.file, self._start, self._handed = StreamedFile(container), start, start
        self._begun.append(self.file)

    def _bare_frames_at(self, until: int) -> int | None:
        since = max(self._start, self._first)
        if self.file.container == "mp4" and since > self._start:  # Its boxes are found from its start.
            return None
        own = self._window[since - self._first : until - self._first]
        return since + place if (place := audio_parts.bare_frames_at(own, self.file.container)) else None

    def _stated_end(self) -> int | None:
        file = self.file
        if file.container == "wav":
            return audio_parts.wav_samples(file.head)[1]
        if file.container == "ogg":
            return audio_parts.ogg_end(file.head) if len(file.data) == file.length else None
        if file.container == "mp4":
            return audio_parts.mp4_end(file.data) if len(file.data) == file.length else None
        is_sized = file.container in (TAG, "aiff") and file.length >= audio_parts.SIZE_BYTES
        return audio_parts.own_bytes_until(file.head, 0, file.container or "") if is_sized else None

    def _is_outside(self, place: int) -> bool:
        """Whether a signature there is no part of the present file."""
        file = self.file
        if place < self._start or (place == self._start and file.container):
            return False
        if file.container in (None, "wav", "aiff") or file.length < audio_parts.SIZE_BYTES:
            return True
        return place - self._start >= audio_parts.own_bytes_until(file.head, 0, file.container or "")

    def _go_on_with_samples(self, *, has_ended: bool) -> None:
        file = self.file
        if self._wav_header and (has_ended or file.length >= LONGEST_SIGNATURE):
            rest = file.head.removeprefix(b"\0")
            if not (audio_parts.has_signature(rest) or audio_parts.is_chunk(rest) or audio_parts.is_trailer(rest)):
                file.container, file.head = "wav", self._wav_header + file.head
                file.data[:0] = self._wav_header
                file.length += len(self._wav_header)
                self._start -= len(self._wav_header)
            self._wav_header = b""
