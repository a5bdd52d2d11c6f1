"""The Ray cluster: an existing one, or a new one that keeps to this machine."""

import logging
import os
import secrets
import signal
import socket
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import urlsplit

from realizer.base.errors import RealizerError

_SECONDS_TO_CONNECT = 5
_FIRST_WITH_TOKENS = (2, 52)
_INSTALL = "pip install 'bml-realizer[cluster]'"


def join(address: str, cpus: int | None) -> None:
    """`address` is HOST:PORT, `auto` or `local`. Only a local cluster is given its number of `cpus`."""
    if not find_spec("ray"):
        raise RealizerError(f"--ray needs Ray: {_INSTALL}")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    handler = signal.getsignal(signal.SIGTERM)
    try:
        if address == "local":
            _start(cpus)
        else:
            _connect(address)
    except (OSError, RuntimeError, ValueError) as error:
        raise RealizerError(f"cannot join the Ray cluster at '{address[:80]}': {error}") from None
    signal.signal(signal.SIGTERM, handler)  # Ray has set its own.


def _start(cpus: int | None) -> None:
    # Ray reads these on import. Despite its name, the first gives the cluster a loopback address on any system.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_AUTH_MODE"] = "token"
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
    import ray
    from ray._private.node import Node

    if tuple(map(int, ray.__version__.split(".")[:2])) < _FIRST_WITH_TOKENS:
        raise RealizerError(f"Ray {ray.__version__} has no tokens, so any local user could run code on it: {_INSTALL}")
    if not hasattr(Node, "start_api_server"):
        raise RealizerError(f"Ray {ray.__version__} cannot be kept from starting its dashboard's process: {_INSTALL}")
    # With no dashboard and reporting off, this process would still ask the clouds' metadata servers where it runs.
    with patch.object(Node, "start_api_server"):
        ray.init("local", num_cpus=cpus, include_dashboard=False, logging_level=logging.ERROR)


def _connect(address: str) -> None:
    if address != "auto":
        place = urlsplit(f"//{address}")
        if not (place.hostname and place.port):
            raise ValueError("an address is HOST:PORT, auto or local")
        socket.create_connection((place.hostname, place.port), _SECONDS_TO_CONNECT).close()  # Ray tries for minutes.
    import ray

    ray.init(address, logging_level=logging.ERROR)
