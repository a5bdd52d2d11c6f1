"""From a command on `/ws` to its effect in the sound of `/frames`, at a client on loopback."""

import json
import random
import time
from collections.abc import Iterator

import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks.figure import Figure
from benchmarks.service import serving
from realizer.bml.namespaces import BMLA, CORE

_TRIALS = 300
_FRAME = 1 / 60
_PATIENCE = 30
_BML = f'<bml xmlns="{CORE}" xmlns:bmla="{BMLA}"'
_PREPLANNED = f"""{_BML} id="b" bmla:preplan="true">
  <speech id="s"><text>All along a lonely lane we <sync id="m"/>remain in line.</text></speech>
  <gesture id="g" lexeme="BEAT" stroke="s:m"/>
</bml>"""
"""It opens with a vowel and has no gap, so the first sound is its start, and the first silence its end."""
_ACTIVATE = f'{_BML} id="go"><bmla:activate id="a" target="b"/></bml>'


def measure() -> Iterator[Figure]:
    with serving() as (url, _), open_socket(url, "/ws") as commands, open_socket(url, "/frames?format=pcm") as sound:
        sound.recv(_PATIENCE)  # The header.
        sounding, silent = np.transpose([_trial(commands, sound) for _ in range(_TRIALS)])
    for name, times in (("interrupt to a silent frame", silent), ("activation to the first sound", sounding)):
        yield Figure(f"{name}, 99th percentile", float(np.percentile(times, 99)), "ms", 50)
        yield Figure("  median", float(np.median(times)), "ms")


def open_socket(url: str, path: str) -> ClientConnection:
    return connect(url.replace("http", "ws", 1) + path, proxy=None, max_queue=None)


def _trial(commands: ClientConnection, sound: ClientConnection) -> tuple[float, float]:
    commands.send(json.dumps({"op": "perform", "bml": _PREPLANNED, "requestId": 1}))
    await_message(commands, type="result")
    sounding = _react(commands, _ACTIVATE, sound, audible=True)
    silent = _react(commands, json.dumps({"op": "interrupt"}), sound, audible=False)
    if await_message(commands, id="b:end")["status"] != "INTERRUPTED" or any(is_audible(sound) for _ in range(2)):
        raise RuntimeError("the silence was not the interruption's")
    return sounding, silent


def _react(commands: ClientConnection, command: str, sound: ClientConnection, *, audible: bool) -> float:
    """Milliseconds until a frame is audible, or wholly silent. The command comes at any moment between two frames."""
    if is_audible(sound) is audible:
        raise RuntimeError("the effect came before its command")
    time.sleep(random.uniform(0, _FRAME))
    sent = time.perf_counter()
    commands.send(command)
    while is_audible(sound) is not audible and time.perf_counter() < sent + _PATIENCE:
        pass
    return 1000 * (time.perf_counter() - sent)


def is_audible(sound: ClientConnection) -> bool:
    return any(sound.recv(_PATIENCE))


def await_message(commands: ClientConnection, **fields: str) -> dict[str, object]:
    while not fields.items() <= (message := dict(json.loads(commands.recv(_PATIENCE)))).items():
        if message["type"] in ("warningFeedback", "error"):
            raise RuntimeError(f"the measured block gave {message}")
    return message
