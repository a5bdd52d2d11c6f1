"""A bar for long work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from realizer.base.progress import Progress

_PATIENCE = 0.5
"""Work that is done sooner [s] shows no bar."""


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """On standard error."""
    columns = bars.TextColumn("{task.description}", markup=False), *bars.Progress.get_default_columns()[1:]
    bar, began = bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False), time.monotonic()
    task = bar.add_task(title, total=1.0)

    def show(share: float) -> None:
        if share < 1 and time.monotonic() - began > _PATIENCE:
            bar.start()
        bar.update(task, completed=share)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
