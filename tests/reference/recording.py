"""Recording what a world does through its public calls, storing that, and comparing two recordings."""

import json
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

import numpy as np

from realizer import Realizer, RealizerError

FOLDER = Path(__file__).parent / "recorded"
TOLERANCE = 1e-6
QUANTUM = 1e-7
"""Stored numbers are multiples of this."""
STRIDE = 3
"""One frame in so many is kept whole. Of the others only a summary is."""

_NAMESPACES = (
    'xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" '
    'xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0" xmlns:bmla="http://www.asap-project.org/bmla" '
    'xmlns:realizer="urn:bml-realizer:1"'
)
_PARTS = ("legs", "spine", "l_arm", "r_arm")
_SUMMARY = ("mean rotation", "mean root", "mean face", "sound level", "samples / 1000", "simulated parts")


@dataclass
class Table:
    """Numbers over time: a row for each frame, whose first column is the world's time in seconds."""

    columns: list[str]
    rows: np.ndarray


@dataclass
class Recording:
    """What happened in one world."""

    messages: list[str]
    """Feedback, receipts and errors in their order, as JSON."""
    tables: dict[str, Table]
    """For each character, its `poses` and its `summary`."""

    def save(self, name):
        (FOLDER / f"{name}.jsonl").write_text("".join(f"{line}\n" for line in self.messages), "utf-8")
        arrays = {}
        for key, table in self.tables.items():
            # A column's steps from frame to frame compress better than its values.
            steps = np.diff(np.round(table.rows / QUANTUM).astype(np.int64), axis=0, prepend=0)
            arrays[key] = np.ascontiguousarray(steps.T)
            arrays[f"{key} columns"] = np.array(table.columns)
        np.savez_compressed(FOLDER / f"{name}.npz", **arrays)

    @classmethod
    def load(cls, name):
        tables = {}
        with np.load(FOLDER / f"{name}.npz") as arrays:
            for key in arrays:
                if not key.endswith(" columns"):
                    tables[key] = Table(arrays[f"{key} columns"].tolist(), arrays[key].T.cumsum(axis=0) * QUANTUM)
        return cls((FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines(), tables)


class Recorder:
    """A `Realizer` that keeps its frames, feedback and receipts. Calls that are not defined here go to it."""

    def __init__(self, realizer: Realizer):
        self.realizer = realizer
        self.messages = []
        self.frames = {}

    def __getattr__(self, name):
        return getattr(self.realizer, name)

    def block(self, id, body, attributes=""):
        """Perform these behaviors. `{m}` in a text stands for the mark m."""
        marked = body.replace("{", '<sync id="').replace("}", '"/>')
        self._keep_answer(self.realizer.perform, f'<bml {_NAMESPACES} id="{id}" {attributes}>{marked}</bml>')

    def say(self, text, **options):
        self._keep_answer(self.realizer.say, text, **options)

    def play(self, seconds=None):
        """Step for that long, or until all is done."""
        for tick in self.realizer.run(seconds):
            self.keep(tick)

    def keep(self, tick):
        for message in tick.feedback:
            self.note({"tick": round(tick.time, 6), **message.to_dict()})
        for character, frame in tick.frames.items():
            self.frames.setdefault(character, []).append((tick.time, frame))

    def note(self, message):
        self.messages.append(json.dumps(message))

    def recording(self, stride=STRIDE):
        tables = {}
        for character, frames in self.frames.items():
            _, first = frames[0]
            joints = [f"{joint}.{axis}" for joint in first.skeleton.names for axis in "xyzw"]
            columns = ["time", "root.x", "root.y", "root.z", *joints, *first.face]
            poses = [np.hstack([time, f.root, f.rotations.ravel(), f.weights]) for time, f in frames[::stride]]
            summaries = [[time, *_summary(frame)] for time, frame in frames]
            tables[f"{character} poses"] = Table(columns, np.array(poses))
            tables[f"{character} summary"] = Table(["time", *_SUMMARY], np.array(summaries))
        return Recording(self.messages, tables)

    def _keep_answer(self, call, text, **options):
        try:
            receipt = call(text, **options)
        except RealizerError as error:
            self.note({"error": type(error).__name__, "message": str(error)})
        else:
            warnings = [warning.to_dict() for warning in receipt.warnings]
            self.note({"receipt": receipt.id, "prediction": receipt.prediction.to_dict(), "warnings": warnings})


def _summary(frame):
    level = np.sqrt(np.mean(np.square(frame.audio / 32768))) if frame.audio.size else 0
    parts = sum(2**n for n, part in enumerate(_PARTS) if part in frame.physical)
    return frame.rotations.mean(), frame.root.mean(), frame.weights.mean(), level, frame.audio.size / 1000, parts


def differences(old, new):
    """Lines that say what moved from one recording to the other; none if they agree."""
    lines = []
    if old.tables.keys() != new.tables.keys():
        lines.append(f"tables: {list(new.tables)}, from {list(old.tables)}")
    for key in sorted(old.tables.keys() & new.tables.keys()):
        lines += [f"{key}: {line}" for line in _table_differences(old.tables[key], new.tables[key])]
    return [*lines, *unified_diff(old.messages, new.messages, "recorded feedback", "new feedback", n=0, lineterm="")]


def _table_differences(old, new):
    if old.columns != new.columns:
        yield "the columns differ"
        return
    if len(old.rows) != len(new.rows):
        yield f"{len(new.rows)} frames, from {len(old.rows)}"
    shared = min(len(old.rows), len(new.rows))
    errors = np.nan_to_num(np.abs(new.rows[:shared] - old.rows[:shared]), nan=np.inf)
    moved = np.flatnonzero(errors.max(axis=1) > TOLERANCE)
    if not moved.size:
        return

    def place(row):
        column = errors[row].argmax()
        return f"at {old.rows[row, 0]:.3f} s, {old.columns[column]} by {errors[row, column]:.2g}"

    yield f"{moved.size} of {shared} frames moved; first {place(moved[0])}; most {place(errors.max(axis=1).argmax())}"
