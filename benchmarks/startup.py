"""How soon the command, the library and the service answer, and what the service then holds in memory."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.blocks import BEATS, SPEECH, block
from benchmarks.figure import Figure, milliseconds
from benchmarks.service import REALIZER, megabytes, serving

_FIRST_FRAME = """
import time
began = time.perf_counter()
import realizer
realizer.Realizer().step().frames["default"]
print(time.perf_counter() - began)
"""


def measure() -> Iterator[Figure]:
    yield Figure("realizer --help", median(milliseconds(_help) for _ in range(9)) / 1000, "s", 0.3)
    with TemporaryDirectory() as cache:
        compiling, *later = (_first_frame(cache) for _ in range(6))
    yield Figure("from `import realizer` to the first frame", median(later), "s", 1.5)
    yield Figure("  the first time, when it compiles", compiling, "s", 60)
    healthy, planned, memory = map(median, zip(*(_serve() for _ in range(3)), strict=True))
    yield Figure("the service answers /healthz", healthy, "s", 3)
    yield Figure("  and has planned a first spoken block", planned, "s", 3)
    yield Figure("  resident memory, with the speech worker", memory, "MB", 300)


def _help() -> None:
    subprocess.run([REALIZER, "--help"], check=True, capture_output=True)


def _first_frame(cache: str) -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    done = subprocess.run([sys.executable, "-c", _FIRST_FRAME], env=environment, check=True, capture_output=True)
    return float(done.stdout)


def _serve() -> tuple[float, float, float]:
    with httpx.Client(timeout=60, trust_env=False) as client:
        began = time.perf_counter()
        with serving() as (url, pid):
            client.get(f"{url}/healthz").raise_for_status()
            healthy = time.perf_counter() - began
            receipt = client.post(f"{url}/bml", content=block(SPEECH, BEATS)).raise_for_status().json()
            if receipt["warnings"]:
                raise RuntimeError(f"the measured block gave a warning: {receipt['warnings'][0]['message']}")
            return healthy, time.perf_counter() - began, megabytes(pid, children=True)
