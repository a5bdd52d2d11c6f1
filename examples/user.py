"""A scripted user. In an application, a microphone or a camera takes its place."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from playing import World

Spans = Sequence[tuple[float, float]]
"""When a voice goes on and off [s]."""


def voice(r: World, spans: Spans) -> Callable[[], bool]:
    """Tells whether the user is speaking. The spans count from now."""
    began = r.time

    def speaks() -> bool:
        now = r.time - began
        return any(on <= now < off for on, off in spans)

    return speaks


def beats(r: World, gaps: Iterable[float]) -> Iterator[float]:
    """Lets each gap pass [s], and then yields the time of the beat that ends it."""
    beat = r.time
    for gap in gaps:
        beat += gap
        while r.time < beat:
            r.step()
        yield beat
