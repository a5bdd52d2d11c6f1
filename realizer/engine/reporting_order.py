"""Whose turn it is to report, among blocks that may be queued by the thousand."""

from heapq import heapify, heappop, heappush

from realizer.engine.run import Run

_Turn = tuple[int, bool, int, Run]


class ReportingOrder:
    """The earliest event is first. At one moment ends go before starts, and older blocks first."""

    def __init__(self) -> None:
        self._latest: dict[Run, _Turn] = {}
        self._heap: list[_Turn] = []
        """Also of turns that are out of date."""

    def note(self, run: Run) -> None:
        """Its next event may have changed."""
        event = run.next_event
        self._latest[run] = turn = event.time, event.starts_block, run.timeline.number, run
        heappush(self._heap, turn)
        if len(self._heap) > 2 * len(self._latest):
            self._heap = list(self._latest.values())
            heapify(self._heap)

    def remove(self, run: Run) -> None:
        """It has ended."""
        self._latest.pop(run, None)

    def first(self) -> Run | None:
        """The block that has something to report next."""
        while self._heap and self._latest.get(self._heap[0][-1]) is not self._heap[0]:
            heappop(self._heap)
        return self._heap[0][-1] if self._heap else None
