"""Finding the files in audio that was joined end to end, as the answers of a voice service often are.

A decoder stops at the end of the first, or plays the padding between them. So each is decoded by itself.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits

CUT_SHORT = "it is cut short"
ID3V1_BYTES = 128
TAG = "id3"
LONGEST_SIGNATURE, SIZE_BYTES = 64, 10
"""So many of a file's first bytes tell its kind, and any size that it begins with."""

_SIGNATURES = [
    ("wav", 0, rb"RIFF....WAVE"),
    ("aiff", 0, rb"FORM....AIF[FC]"),
    ("flac", 0, rb"fLaC[\0\x80]\0\0\x22"),
    ("ogg", 0, rb"OggS\0\x02\0{8}"),
    ("matroska", 0, rb"\x1a\x45\xdf\xa3.{1,40}?(webm|matroska)"),
    ("mp4", 4, rb"ftyp(?<=\0\0\0.ftyp)"),
    (TAG, 0, rb"ID3[\x02-\x04]\0[\0\x10\x20\x40\x80\xc0][\0-\x7f]{4}"),
]
"""FFmpeg's name of a container, how far into a file its signature lies [bytes], and the signature."""
_PATTERNS = [(container, offset, re.compile(signature, re.DOTALL)) for container, offset, signature in _SIGNATURES]
_MP3_INFO = [re.compile(name + rb"\0\0\0[\0-\x0f]") for name in (b"Xing", b"Info")]
_MP3_INFO_OFFSETS = (13, 21, 36)
"""Where an MP3's first frame has it, which depends on the rate and the channels."""
_MPEG_FRAME = re.compile(rb"\xff[\xe2\xe3\xf1\xf2\xf3\xf9\xfa\xfb]")
_MP3_KILOBITS = (
    (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
)
_WITHOUT_FRAMES, _FRAMES_IN_A_ROW = ("flac", "ogg", "matroska"), 4
"""So many frames never stand in a row in these, unless another file has begun."""
_SIZED = ("wav", "aiff")
"""These begin with their size, which may be too large: one never holds another of its kind."""
_FIRST_AUDIO = {"ogg": b"OggS\0\0", "matroska": b"\x1f\x43\xb6\x75"}
"""The headers before this may hold other signatures."""
_LONGEST_HEADERS = 1 << 16
_UNKNOWN_SIZE = 1_000_000_000
"""A program that streams a WAV file gives it a size of 0, or one above this [bytes]."""
_SEARCHED_AT_ONCE = 1 << 20
_OGG_PAGE_HEADER, _MOST_BOXES = 27, 20
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Part(NamedTuple):
    """One of the files in joined audio."""

    data: bytes
    container: str | None
    """None if it has no signature that we know."""
    outruns_header: bool = False
    """Whether it is a WAV or MP3 file that goes on to its end, whatever length its header gives."""


def split(data: bytes) -> list[Part]:
    """The files in `data`, without ID3 tags. Raises `RealizerError` for one that plainly lacks its end."""
    starts: dict[int, str | None] = {0: None}
    current, inside_until = None, 0
    for start, container in signatures(data):
        if start < inside_until and (container != current or container not in _SIZED):
            continue
        starts[start] = current = container
        inside_until = own_bytes_until(data, start, container)
        if container == TAG or (container == "wav" and _MPEG_FRAME.match(data, inside_until)):
            starts[inside_until] = None
    places = sorted(starts)
    parts = []
    for start, end in zip(places, [*places[1:], len(data)], strict=True):
        piece = data[start:end]
        if starts[start] == TAG or (starts[start] is None and is_trailer(piece)):
            continue
        bare = bare_frames_at(piece, starts[start])
        parts += [_part(piece[:bare], starts[start]), *([] if bare is None else [Part(piece[bare:], None)])]
    _check_count(len(parts))
    return parts


def bare_frames_at(data: bytes, container: str | None) -> int | None:
    """Where MP3 or AAC with no header of its own begins, among the bytes of a file of another kind."""
    if container == "mp4":  # It may hold such frames itself.
        end = max((end for name, end in _boxes(data) if name.isalnum()), default=0)
        return end if _MPEG_FRAME.match(data, end) else None
    if container not in _WITHOUT_FRAMES:
        return None
    for sync in islice(_MPEG_FRAME.finditer(data, 1), 100 + len(data) // 100):
        place, frames = sync.start(), 0
        while frames < _FRAMES_IN_A_ROW and (length := _frame_length(data[place : place + 6])):
            place, frames = place + length, frames + 1
        if frames == _FRAMES_IN_A_ROW:
            return sync.start()
    return None


def _frame_length(header: bytes) -> int:
    """Of MP3 or AAC; 0 if it is no frame."""
    if len(header) < 6 or not _MPEG_FRAME.match(header):
        return 0
    if not header[1] & 0b110:
        return int.from_bytes(header[3:6]) >> 5 & 0x1FFF
    version, bit_rate, rate = header[1] >> 3 & 3, header[2] >> 4, header[2] >> 2 & 3
    if rate == 3 or bit_rate in (0, 15):
        return 0
    bits = _MP3_KILOBITS[version == 3][bit_rate - 1] * (144_000 if version == 3 else 72_000)
    return bits // ((44_100, 48_000, 32_000)[rate] >> (2, 0, 1, 0)[version]) + (header[2] >> 1 & 1)


def has_signature(data: bytes) -> bool:
    """Whether it begins as an audio file does."""
    return bool(container_of(data))


def container_of(data: bytes) -> str:
    """By how it begins; empty if that is not known."""
    if _MPEG_FRAME.match(data):
        return "mp3" if data[1] & 0b110 else "aac"
    found = next((container for container, offset, pattern in _PATTERNS if pattern.match(data, offset)), "")
    return "mp3" if found == TAG else found


def is_trailer(data: bytes) -> bool:
    """Whether it is only padding or a tag, which programs append to any file."""
    data = data.strip(b"\0\r\n")
    if data.startswith(b"TAG"):
        return len(data) <= ID3V1_BYTES or data.startswith(b"TAG+")
    return not data or data.startswith(b"LYRICSBEGIN") or b"APETAGEX" in data[-2 * ID3V1_BYTES :]


def signatures(data: bytes) -> list[tuple[int, str]]:
    """Where files may begin, in order. The search goes by windows, since it holds up all other threads."""
    found: set[tuple[int, str]] = set()
    for window in range(0, len(data), _SEARCHED_AT_ONCE):
        found.update(_signatures_in(data, window, window + _SEARCHED_AT_ONCE + LONGEST_SIGNATURE))
        _check_count(len(found) // 2)  # A file may have two: a tag's and its own.
    return sorted(found)


def _check_count(files: int) -> None:
    if files > limits().joined_audio_files:
        raise TooLargeError(f"may be joined from at most {limits().joined_audio_files} files")


def _signatures_in(data: bytes, start: int, end: int) -> Iterator[tuple[int, str]]:
    for container, offset, pattern in _PATTERNS:
        for match in pattern.finditer(data, start, end):
            yield match.start() - offset, container
    for pattern in _MP3_INFO:
        for match in pattern.finditer(data, start, end):
            for offset in _MP3_INFO_OFFSETS:
                if match.start() >= offset and _MPEG_FRAME.match(data, match.start() - offset):
                    yield match.start() - offset, "mp3"


def own_bytes_until(data: bytes, start: int, container: str) -> int:
    """A signature before this place is part of the file at `start`, as with MP3 in WAV or FLAC in Ogg."""
    if container == TAG:
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(data[start + 6 : start + 10])))
        has_footer = bool(data[start + 5] & 0x10)
        return start + 10 + size + 10 * has_footer
    if container in _SIZED:
        size = int.from_bytes(data[start + 4 : start + 8], "little" if container == "wav" else "big")
        return start + 8 + (size if size < _UNKNOWN_SIZE else 0)
    if container in _FIRST_AUDIO:
        audio = data.find(_FIRST_AUDIO[container], start, start + _LONGEST_HEADERS)
        return audio if audio > 0 else start + _LONGEST_HEADERS
    return start


def _part(data: bytes, container: str | None) -> Part:
    if container == "wav":
        return Part(data, container, _wav_outruns_header(data))
    if container == "mp3":
        return Part(data, container, _mp3_outruns_header(data))
    if container == "aiff" and len(data) + 1 < own_bytes_until(data, 0, container):
        raise RealizerError(CUT_SHORT)
    if container == "ogg":
        check_last_page(data)
    return Part(data, container)


def _mp3_outruns_header(mp3: bytes) -> bool:
    info = next((info for pattern in _MP3_INFO if (info := pattern.search(mp3, 0, LONGEST_SIGNATURE))), None)
    if not info or info[0][-1] & 3 != 3:  # These flags say that it has counts of frames and bytes.
        return True
    frames, size = (int.from_bytes(mp3[place : place + 4]) for place in (info.end(), info.end() + 4))
    return not frames or size < len(mp3)


def wav_samples(wav: bytes) -> tuple[int, int | None]:
    """Where its samples begin, and where they end if its header says so."""
    place = _chunk_at(wav, b"data")
    is_stated = place + 8 <= len(wav) and 0 < (size := _chunk_size(wav, place)) < _UNKNOWN_SIZE
    return place + 8, place + 8 + size if is_stated else None


def wav_format(wav: bytes) -> tuple[int, int, int, int]:
    """Its codec's number, its channels, its samples a second, and the bytes of a block that decodes by itself."""
    return struct.unpack_from("<HHI4xH", wav[_chunk_at(wav, b"fmt ") + 8 :][:14].ljust(14, b"\0"))


def open_ended(wav: bytes) -> bytes:
    """Its header, with no length."""
    return b"RIFF" + bytes(4) + wav[8 : wav_samples(wav)[0] - 4] + bytes(4)


def _chunk_at(wav: bytes, name: bytes) -> int:
    place = 12
    while place < len(wav) and wav[place : place + 4] != name:
        size = _chunk_size(wav, place)
        place += 8 + size + size % 2
    return place


def _wav_outruns_header(wav: bytes) -> bool:
    start, end = wav_samples(wav)
    if end and end > len(wav):
        raise RealizerError(f"{CUT_SHORT}: {end - len(wav)} bytes of its samples are missing")
    if not end and _chunk_size(wav, start - 8):
        return True
    end = end or start
    rests = (wav[end:], wav[end + (end - start) % 2 :])  # Not every program pads a chunk to an even size.
    return not any(is_trailer(rest) or (is_chunk(rest) and 7 + _chunk_size(rest, 0) <= len(rest)) for rest in rests)


def _chunk_size(wav: bytes, place: int) -> int:
    return int.from_bytes(wav[place + 4 : place + 8], "little")


def is_chunk(data: bytes) -> bool:
    """Whether it begins as a chunk of a WAV file does, such as one with its title."""
    return bool(re.match(rb"(?!RIFF|FORM|fLaC|OggS|caff)[\w ]{4}...\0", data, re.DOTALL))


def ends_with_a_frame(mp3: bytes) -> bool:
    """Whether it has several frames, of which the last is whole."""
    import av

    sizes = [packet.size for packet in av.CodecContext.create("mp3float", "r").parse(mp3)]
    return len(sizes) > 2 and sum(sizes) == len(mp3)


def forget_size(mp3: bytearray) -> None:
    """Take its size out of its header. FFmpeg cuts no padding from a stream if it cannot confirm that size."""
    for pattern in _MP3_INFO:
        if (info := pattern.search(mp3, 0, LONGEST_SIGNATURE)) and info[0][-1] & 3 == 3:
            mp3[info.end() + 4 : info.end() + 8] = bytes(4)


def has_inner_page(ogg: bytes) -> bool:
    """Whether it has a page of sound that is not its last."""
    return bool(re.search(rb"OggS\0[\0\1](?!\0{8}|\xff{8}).{8}", ogg, re.DOTALL))


def ogg_end(ogg: bytes) -> int | None:
    """Its length, if it has the header of its last page."""
    last = re.search(rb"OggS\0[\4\5].{21}", ogg, re.DOTALL)
    return last and last.start() + _page_length(ogg[last.start() :])


def _page_length(page: bytes) -> int:
    body = _OGG_PAGE_HEADER + int.from_bytes(page[_OGG_PAGE_HEADER - 1 : _OGG_PAGE_HEADER])
    return body + sum(page[_OGG_PAGE_HEADER:body])


def mp4_has_index(data: bytearray) -> bool:
    """Whether it can be decoded as it comes, since its index goes before its sound."""
    return next((name for name, _ in _boxes(data) if name in (b"moov", b"mdat")), None) == b"moov"


def mp4_end(data: bytearray) -> int | None:
    """The length of one whose index is at its end, once that can be told."""
    return None if mp4_has_index(data) else next((end for name, end in _boxes(data) if name == b"moov"), None)


def _boxes(mp4: bytes | bytearray) -> Iterator[tuple[bytes, int]]:
    """The name and the end of each of the first."""
    place = 0
    for _ in range(_MOST_BOXES):
        if place + 16 > len(mp4):
            return
        size, name = int.from_bytes(mp4[place : place + 4]), bytes(mp4[place + 4 : place + 8])
        place += int.from_bytes(mp4[place + 8 : place + 16]) if size == 1 else size
        yield name, place


def check_last_page(ogg: bytes) -> None:
    """An Ogg file's length is read from its last whole page, so only a broken page shows that more was to come."""
    page = ogg[ogg.rfind(b"OggS\0") :]
    end = _page_length(page)
    if end > len(page) or not is_trailer(page[end:]):
        raise RealizerError(f"{CUT_SHORT}: its last page is not whole")
    # Ogg's checksum is zlib's with the bits the other way round, over the page with its own place zeroed.
    summed = (page[:22] + bytes(4) + page[26:end]).translate(_BITS_REVERSED)
    checksum = zlib.crc32(summed, 0xFFFFFFFF) ^ 0xFFFFFFFF
    if checksum.to_bytes(4).translate(_BITS_REVERSED) != page[22:26]:
        raise RealizerError("it is damaged in its last page")
