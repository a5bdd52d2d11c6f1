"""The blocks that are measured."""

from realizer import Realizer
from realizer.bml.namespaces import CORE

SPEECH = (
    '<speech id="s"><text>The <sync id="a"/>first point leads straight to the <sync id="b"/>second, '
    'and that one settles the <sync id="c"/>third.</text></speech>'
)
BEATS = "".join(f'<gesture id="g{mark}" lexeme="BEAT" stroke="s:{mark}"/>' for mark in "abc")


def block(*behaviors: str) -> str:
    return f'<bml xmlns="{CORE}" id="b">{"".join(behaviors)}</bml>'


def chained(count: int) -> list[str]:
    """Beats in a row, each with a nod and an expression on its stroke."""
    behaviors = []
    for n in range(count // 3):
        start = f"g{n - 1}:end + 0.1" if n else "0"
        behaviors += [
            f'<gesture id="g{n}" lexeme="BEAT" start="{start}"/>',
            f'<head id="h{n}" lexeme="NOD" stroke="g{n}:stroke"/>',
            f'<faceLexeme id="f{n}" lexeme="RAISE_BROWS" attackPeak="g{n}:stroke" end="g{n}:end"/>',
        ]
    return behaviors


def perform_whole(realizer: Realizer, bml: str) -> None:
    """A figure for a block that lost a behavior would flatter."""
    if warnings := realizer.perform(bml).warnings:
        raise RuntimeError(f"the measured block gave a warning: {warnings[0].message}")
