"""As much of Open Sound Control 1.0 as VMC needs: messages of at most one string, and then numbers.

python-osc takes seven times as long to write a frame, and that is done within the tick. The tests use it as the peer.
"""

import struct
from collections.abc import Iterable, Iterator

from realizer.base.errors import RealizerError

_BUNDLE = b"#bundle\0"
_AT_ONCE = struct.pack(">Q", 1)
_SIZE = struct.Struct(">I")
_UNSPLIT = 1_400
"""A datagram of this many bytes crosses an Ethernet in one piece."""


def message(address: str, name: str | None = None, numbers: Iterable[float] = (), kind: str = "f") -> bytes:
    """`kind` is that of the numbers: `f` or `i`."""
    values, names = list(numbers), [] if name is None else [name]
    texts = address, "," + "s" * len(names) + kind * len(values), *names
    padded = (text + bytes(4 - len(text) % 4) for text in map(str.encode, texts))
    return b"".join([*padded, struct.pack(f">{len(values)}{kind}", *values)])


def bundles(head: bytes, messages: Iterable[bytes]) -> list[bytes]:
    """The messages in order, in datagrams that each begin with `head`."""
    datagrams: list[bytes] = []
    for each in messages:
        if not datagrams or len(datagrams[-1]) + _SIZE.size + len(each) > _UNSPLIT:
            datagrams.append(_BUNDLE + _AT_ONCE + _SIZE.pack(len(head)) + head)
        datagrams[-1] += _SIZE.pack(len(each)) + each
    return datagrams


def read(datagram: bytes) -> list[tuple[str, str, tuple[float, ...]]]:
    """Each message's address, its leading string or "", and the floats that follow. Any more is passed over."""
    try:
        return [_read_message(each) for each in _messages(datagram)]
    except (ValueError, struct.error):
        raise RealizerError("it is cut short, or not OSC") from None


def _messages(datagram: bytes) -> Iterator[bytes]:
    waiting = [datagram]
    while waiting:
        if not (data := waiting.pop()).startswith(_BUNDLE):
            yield data
            continue
        at, parts = len(_BUNDLE + _AT_ONCE), []
        while at != len(data):
            first = at + _SIZE.size
            at = first + _SIZE.unpack_from(data, at)[0]
            parts.append(data[first:at])
        waiting += reversed(parts)


def _read_message(data: bytes) -> tuple[str, str, tuple[float, ...]]:
    address, at = _string(data, 0)
    if not address.startswith("/"):
        raise ValueError
    kinds, at = _string(data, at) if at < len(data) else (",", at)
    name, at = _string(data, at) if kinds.startswith(",s") else ("", at)
    rest = kinds.removeprefix(",").removeprefix("s")
    return address, name, struct.unpack_from(f">{len(rest) - len(rest.lstrip('f'))}f", data, at)


def _string(data: bytes, at: int) -> tuple[str, int]:
    end = data.index(0, at)
    return data[at:end].decode(errors="replace"), end + 4 - end % 4
