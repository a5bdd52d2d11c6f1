"""Adaptive binary arithmetic coding.

constriction, the library for it, ends a message on a 32-bit word, which is a third of one of our frames. Writing and
reading have one interface, so that a syntax is written once for both. They are generators for speed: their state is
then in local variables.
"""

from collections.abc import Callable, Generator

from realizer.base.errors import RealizerError

Code = Callable[[tuple[int, bool]], bool]
"""Takes a context and a bit. A writer writes the bit, and a reader ignores it; both return the decision."""
EVEN = 0
"""The context that never learns."""
NUMBER_CONTEXTS = 8
"""How many `code_number` takes."""

_ONE = 1 << 16
_LEAST, _MOST = 32, _ONE - 32
_SLOWEST = 64
_WHOLE, _TOP = 1 << 32, 1 << 24
_LONGEST_NUMBER = 44
"""[bits]"""


class Contexts:
    """The adaptive model: for each kind of decision, the chance of a 1 in 65536ths, and how slowly that adapts."""

    def __init__(self, count: int) -> None:
        self._chances, self._inertia = [_ONE // 2] * count, [_ONE, *[2] * (count - 1)]

    def write(self, syntax: Callable[[Code], object]) -> bytes:
        """One message: the fewest bytes that, with zeros after them, give the decisions that `syntax` codes."""
        message = bytearray()
        coder = self._coder(message, reading=False)
        next(coder)
        syntax(coder.send)
        coder.close()
        return bytes(message.rstrip(b"\0"))

    def reader(self, message: bytes) -> Code:
        """Gives the decisions in one message."""
        coder = self._coder(bytearray(message), reading=True)
        next(coder)
        return coder.send

    def _coder(self, message: bytearray, *, reading: bool) -> Generator[bool, tuple[int, bool], None]:
        chances, inertias, rest = self._chances, self._inertia, iter(message[4:])
        # For a writer the bottom of the range, and for a reader how far the message lies above that.
        place, width, bit = int.from_bytes(message[:4].ljust(4, b"\0")), _WHOLE, False
        try:
            while True:
                context, bit = yield bit
                chance, inertia = chances[context], inertias[context]
                zero = width - (width >> 16) * chance
                if reading:
                    bit = place >= zero
                if bit:
                    place += -zero if reading else zero
                    width, chances[context] = width - zero, chance + (_MOST - chance) // inertia
                else:
                    width, chances[context] = zero, chance - (chance - _LEAST) // inertia
                if inertia < _SLOWEST:
                    inertias[context] = inertia + 1
                while width < _TOP:
                    place, width = place << 8 | next(rest, 0) if reading else _shift(message, place), width << 8
        finally:
            if not reading:
                _shift(message, place + (-place % _WHOLE if -place % _WHOLE < width else -place % _TOP))


def code_number(code: Code, contexts: int, number: int) -> int:
    """A number from 1 up: how many binary digits follow its first, in unary, and then those digits."""
    digits, coded = 0, 1
    while code((contexts, number >> digits > 1)):
        digits, contexts = digits + 1, contexts + (digits < NUMBER_CONTEXTS - 1)
        if digits > _LONGEST_NUMBER:
            raise RealizerError("the compact data is damaged: a number has no end")
    while digits:
        digits -= 1
        coded = 2 * coded + code((EVEN, number >> digits & 1 == 1))
    return coded


def _shift(message: bytearray, bottom: int) -> int:
    """Move the first byte of the range's bottom into the message, after any carry."""
    carry, last = bottom >> 32, len(message)
    while carry:
        last -= 1
        carry, message[last] = divmod(message[last] + 1, 256)
    message.append(bottom >> 24 & 255)
    return bottom % _TOP << 8
