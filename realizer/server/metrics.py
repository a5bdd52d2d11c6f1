"""The figures of `/metrics`, and the log of blocks. No label is a client's word, so the number of series is fixed."""

import logging
from collections.abc import Iterable, Mapping
from types import SimpleNamespace

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector, generate_latest

from realizer.bml.feedback import BlockProgress, Feedback, WarningFeedback

_log = logging.getLogger(__name__)

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)


def _times(name: str, meaning: str, *labels: str) -> Histogram:
    buckets = (0.001, 0.002, 0.004, 0.006, 0.008, 0.01, 0.015, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)
    return Histogram(f"realizer_{name}_seconds", meaning, labels, buckets=buckets, registry=REGISTRY)


TICK = _times("tick", "A step: of the quick worlds together, or of a busy one apart.", "stepped")
LATENESS = _times("tick_lateness", "From when a tick was due until its frames were made.", "stepped")
PLANNING = _times("planning", "Planning a block, without its synthesis.")
WORLDS = Gauge("realizer_worlds", "The worlds that there are.", registry=REGISTRY)
LOAD = Gauge("realizer_load", "How far into their frame the ticks end.", registry=REGISTRY)
LOST_WORKERS = Counter("realizer_lost_workers", "Workers that have died.", registry=REGISTRY)
FAULTS = Counter("realizer_faults", "Errors of the realizer's own; the log has each.", registry=REGISTRY)
_BLOCKS = Counter("realizer_blocks", "Blocks that have ended, or were refused.", ["status"], registry=REGISTRY)
_WARNINGS = Counter("realizer_warnings", "Warnings in the feedback.", ["type"], registry=REGISTRY)


def merged(by_worker: Mapping[str, Iterable[Metric]]) -> Iterable[Metric]:
    """The metrics of several processes, told apart by the label `worker`."""
    families: dict[str, Metric] = {}
    for worker, metrics in by_worker.items():
        for metric in metrics:
            family = families.setdefault(metric.name, Metric(metric.name, metric.documentation, metric.type))
            family.samples += [each._replace(labels=each.labels | {"worker": worker}) for each in metric.samples]
    return families.values()


def as_text(metrics: Iterable[Metric]) -> bytes:
    """In Prometheus's format."""
    return generate_latest(SimpleNamespace(collect=lambda: metrics))


def count(world: str, message: Feedback) -> None:
    """Count and log a message. Users' text is quoted, so it cannot begin a line of its own."""
    if isinstance(message, WarningFeedback):
        _WARNINGS.labels(message.warning.value).inc()
        if message.dropped == "block":
            _BLOCKS.labels("REFUSED").inc()
        _log.info("world %r, block %r: %s %r", world, message.id, message.warning.value, message.message)
    elif isinstance(message, BlockProgress):
        if message.id.endswith(":end"):
            _BLOCKS.labels(message.status.value).inc()
        _log.info("world %r, block %r: %s", world, message.id.partition(":")[0], message.status.value)
