"""A minute of speech with gestures, against motion capture of people who gesture."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.signal import butter, filtfilt

from benchmarks.blocks import block
from benchmarks.figure import Figure
from realizer import Realizer
from realizer.body.quaternion import Array

# The stroke of {LEXEME} falls on the next word; {LEXEME:B} asks for both hands, and {LEXEME:L} for the left.
_TALK = """
    Good evening, and {WELCOME}welcome to the museum. I would like to tell {YOU}you how this town got its bridge. Two
    hundred years {PAST}ago there was only a ferry, and it was {SMALL:L}tiny. Every farmer in the {WHOLE}whole valley
    had to {BEAT:B}wait for it, sometimes for {CHOP}days. So what did they {ASK}do? Some wanted a larger
    {CONTRAST}boat, and others a tunnel. The mayor said {NEGATE}no to both of them. She had a different {CONDUIT}idea:
    a single stone {ARCH}arch, from one bank to the other. People {DISMISS:L}laughed at her, and the cost kept
    {RISING}rising, year after {BEAT:L}year. But she would {POUND}not give up. She brought the two villages
    {JOIN}together, and she counted {PRECISE}every coin. In the end it was {BIG}twice as wide as anyone had planned.
    How they lifted the stones, nobody {SHRUG}knows. You can still see it over {THERE:L}there, behind the church. For
    {ME}me it is the finest thing that we {BEAT_OPEN:B}have, and I hope that you will {OFFER}walk across it tonight,
    when the lamps are {BEAT:B}lit and the river is {LEVEL:B}calm. Before you go, let me show you the {PRESENT}model
    in the next room. It took {INSIST}eleven winters to build, and {CONDUIT}every stone in it is in its proper place.
    Thank you {EVERYONE:B}all.
"""
_GESTURE = re.compile(r"\{(\w+):?(\w?)\}")
_MODES = {"": "RIGHT_HAND", "L": "LEFT_HAND", "B": "BOTH_HANDS"}
_FPS = 30
_LOW_PASS = butter(2, 6, fs=_FPS)
_SPEAKER = np.array(
    [11.5, 17.2, 15.0, 12.0, 7.4, 5.9, 4.5, 3.9, 4.0, 3.0, 2.3, 2.2, 2.0, 1.4, 1.2, 0.8, 0.7, 0.5, 0.6, 0.5, 3.4]
)
"""Per cent of an actor's wrist speeds in each 0.1 m/s, the last being all from 2: ZeroEGGS, take 067_Speech_2."""


def measure() -> Iterator[Figure]:
    with Realizer(fps=_FPS) as realizer:
        realizer.perform(talk())
        ticks = list(realizer.run())
    frames = [tick.frames["default"] for tick in ticks]
    raw = np.array([[frame.position(joint) for joint in ("l_wrist", "r_wrist", "HumanoidRoot")] for frame in frames])
    smooth = filtfilt(*_LOW_PASS, raw, axis=0)
    speed, acceleration, jerk = (_derivative(smooth[:, :2], order) for order in (1, 2, 3))
    strokes = _strokes([message.to_dict() for tick in ticks for message in tick.feedback])
    peaks = [speed[first:last].max() for first, last in strokes]

    yield Figure(f"speech with {len(strokes)} gestures from BML", len(frames) / _FPS, "s")
    yield Figure("  peak wrist speed in the slowest stroke, m/s", min(peaks), "", 2.5, 0.35)
    yield Figure("  in the fastest stroke", max(peaks), "", 2.5, 0.35)
    yield Figure("  at any time", float(speed.max()), "", 5)
    yield Figure("  mean wrist speed, m/s", float(speed.mean()), "")
    yield Figure("  mean wrist acceleration, m/s^2", float(acceleration.mean()), "", 8, 0.5)
    yield Figure("  mean wrist jerk, m/s^3", float(jerk.mean()), "", 160, 5)
    yield Figure("  sway of the pelvis, sideways SD", 1000 * float(smooth[:, 2, 0].std()), "mm", 100, 5)
    yield Figure("  Hellinger distance of wrist speeds from an actor's", _hellinger(_derivative(raw[:, :2], 1)), "")


def talk() -> str:
    """The minute as a block."""
    gestures: list[str] = []

    def mark(match: re.Match[str]) -> str:
        n = len(gestures)
        gestures.append(f'<gesture id="gesture{n}" lexeme="{match[1]}" mode="{_MODES[match[2]]}" stroke="s:m{n}"/>')
        return f'<sync id="m{n}"/>'

    text = _GESTURE.sub(mark, " ".join(_TALK.split()))
    return block(f'<speech id="s"><text>{text}</text></speech>{"".join(gestures)}')


def _strokes(feedback: Sequence[dict[str, Any]]) -> list[tuple[int, int]]:
    """The first and last frame of each stroke of the hands."""
    for warning in (message for message in feedback if message["type"] == "warningFeedback"):
        raise RuntimeError(warning["message"])
    passed = (message for message in feedback if message["type"] == "syncPointProgress")
    rows = {message["id"]: round(message["globalTime"] * _FPS) for message in passed}
    starts = (name for name in rows if re.search(r":gesture.*:strokeStart", name))
    return [(rows[name], rows[name.replace("strokeStart", "strokeEnd")]) for name in starts]


def _derivative(positions: Array, order: int) -> Array:
    return np.asarray(np.linalg.norm(np.diff(positions, order, axis=0), axis=-1) * _FPS**order)


def _hellinger(speeds: Array) -> float:
    bins = np.minimum(speeds.ravel() / 0.1, len(_SPEAKER) - 1).astype(int)
    ours = np.bincount(bins, minlength=len(_SPEAKER)) / len(bins)
    return float(np.sqrt(1 - np.sqrt(ours * _SPEAKER / _SPEAKER.sum()).sum()))
