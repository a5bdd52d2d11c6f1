"""Time as whole microseconds, so that equal times stay equal."""

SECOND = 1_000_000
UNKNOWN = 10**16
"""Where a point with no time yet is parked. Whatever is tied to it ends up near it, and is unknown too."""
HORIZON = UNKNOWN // 1000
"""Every real time lies before this."""


def micros(time: float) -> int:
    """Seconds as microseconds."""
    return round(time * SECOND)


def is_known(time: int) -> bool:
    """Whether `time` is a real time, and not one that follows from a parked point."""
    return time < HORIZON


def seconds(time: int) -> float | None:
    """Microseconds as seconds; None for a time that is not known."""
    return time / SECOND if time < HORIZON else None
