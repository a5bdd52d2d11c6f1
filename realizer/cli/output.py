"""Printing to the standard streams, in any encoding and with no control characters: lines, feedback and progress."""

import codecs
import errno
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from realizer.base.progress import Progress

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")

_BAR_DELAY = 0.5
"""Work that is done sooner [s] shows no bar."""


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A character that the encoding lacks is printed as its escape. A failed write exits with 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    except OSError as error:
        if error.errno not in _CANNOT_WRITE or error.filename:
            raise
        with suppress(OSError):
            print(f"cannot write the output: {error.strerror}", file=sys.stderr)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(1)


def print_line(text: str, file: TextIO | None = None) -> None:
    """Print one line at once. Control characters in users' text do not reach the terminal."""
    print(_CONTROL.sub(" ", text), file=file, flush=True)


def print_xml(message: str) -> None:
    """XML with no declaration is UTF-8, so in any other encoding only ASCII is printed."""
    if codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name != "utf-8":
        message = message.encode("ascii", "xmlcharrefreplace").decode()
    print(message, flush=True)


def print_message(message: dict[str, Any], format: str) -> None:
    """Print a message as JSON, or as a row: the world's time, the kind, the id and what it says."""
    if format == "json":
        print(json.dumps(message), flush=True)
        return
    kind, detail = _summary(message)
    time = f"{message['globalTime']:8.3f}" if "globalTime" in message else " " * 8
    print_line(f"{time}  {kind:<8} {message['id']:<28} {detail}".rstrip())


def _summary(message: dict[str, Any]) -> tuple[str, str]:
    match message["type"]:
        case "predictionFeedback":
            start, end = (_seconds(message[key]) for key in ("globalStart", "globalEnd"))
            return "plan", f"{message['status']} from {start} to {end}"
        case "blockProgress":
            return "block", message["status"]
        case "wordProgress":
            return "word", message["word"]
        case "eventProgress":
            return "event", message["message"]
        case "userActivity":
            return "user", message["activity"]
        case "speechCut":
            return "cut", f"{message['heard']}| {message['unheard']}"
        case "warningFeedback":
            place = f"line {message['line']}: " if message["line"] else ""
            return "warning", place + warning_text(message)
        case _:
            return "sync", f"asked for at {message['targetTime']:.3f}" if "targetTime" in message else ""


def warning_text(warning: dict[str, Any]) -> str:
    """A warning's message, with its type and what it cost."""
    cost = f", {warning['dropped']} dropped" if warning["dropped"] else ""
    return f"{warning['message']} [{warning['warning']}{cost}]"


def _seconds(time: float | None) -> str:
    return "?" if time is None else f"{time:.3f}"


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on standard error, for work that turns out to be long."""
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), *bars.Progress.get_default_columns()[1:]
    bar, began = bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False), time.monotonic()
    task = bar.add_task(title, total=1.0)

    def show(share: float) -> None:
        if share < 1 and time.monotonic() - began > _BAR_DELAY:
            bar.start()
        bar.update(task, completed=share)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
