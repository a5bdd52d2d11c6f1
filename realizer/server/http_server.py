"""The HTTP server: uvicorn, on a socket that `Connections` accepts from."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn

from realizer.base.errors import RealizerError
from realizer.base.limits import Limits, limit_scope, limits
from realizer.engine.config import Config
from realizer.server.app import create_app
from realizer.server.connections import Connections
from realizer.server.directory import Directory
from realizer.server.interpreter import tune_interpreter
from realizer.server.log import log_to_standard_error
from realizer.speech.synthesizer import shared_synthesizer

_UNSENT_BYTES = 32_000
"""The kernel would hold megabytes for a slow viewer, which would then see old frames instead of skipping them."""
_SECONDS_FOR_LAST_FEEDBACK = 2
_SECONDS_BETWEEN_CHECKS = 0.1
_BACKLOG = 2048


def serve(config: Config, notify: Callable[[str], None], *, verbose: bool = False) -> None:
    """Serve until a signal comes. `notify` gets any warnings, and the address once requests are answered."""
    log_to_standard_error(logging.INFO if verbose else logging.WARNING)
    with limit_scope(Limits(**config.limits)):
        _serve(config, notify)


def _serve(config: Config, notify: Callable[[str], None]) -> None:
    app = create_app(config, notify)
    directory: Directory = app.state.directory
    ipv6 = ":" in config.host
    family = socket.AF_INET6 if ipv6 else socket.AF_INET
    try:
        listener = socket.create_server((config.host, config.port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:  # A TypeError is for a name that no host can have.
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        cause = f"cannot listen on {config.host}:{config.port}: {reason}"
        raise RealizerError(f"{cause}; choose another with --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)

    connections = Connections(app)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await self._start_directory()
            await super().startup(sockets)
            self._accepting = asyncio.create_task(connections.accept_forever(listener, self._protocol))
            self._tuning = asyncio.create_task(tune_interpreter(lambda: len(directory.names())))
            host = f"[{config.host}]" if ipv6 else config.host
            notify(f"realizer is ready at http://{host}:{listener.getsockname()[1]}")

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await directory.close()  # Or open streams would keep the service alive.
            if self.server_state.tasks:
                await asyncio.wait(self.server_state.tasks, timeout=_SECONDS_FOR_LAST_FEEDBACK)
            self._accepting.cancel()
            await asyncio.wait([self._accepting])
            listener.close()
            await super().shutdown(sockets)
            await directory.stop()
            shared_synthesizer().close()

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            self._signal = sig
            super().handle_exit(sig, frame)

        async def _start_directory(self) -> None:
            """A first start compiles for a minute. A signal does not wait for that."""
            starting = asyncio.create_task(directory.start())
            while not starting.done():
                if self.should_exit:
                    starting.cancel()
                    await directory.stop()
                    os._exit(128 + self._signal)  # Python would wait for the thread that compiles.
                await asyncio.wait([starting], timeout=_SECONDS_BETWEEN_CHECKS)
            starting.result()

        def _protocol(self, state: dict[str, Any]) -> asyncio.Protocol:
            make: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
            return make(config=self.config, server_state=self.server_state, app_state=state)

    settings = uvicorn.Config(
        connections,
        loop="asyncio",  # uvloop would not tell `Connections` when a socket is closed.
        lifespan="off",  # It would turn a clear refusal to start into a stack trace.
        log_config=None,  # Its messages go to our log.
        log_level="warning",  # Below that it logs addresses, which may hold the token.
        ws_per_message_deflate=False,  # It costs four times what sending a frame does.
        ws_max_size=limits().command_bytes,
        timeout_graceful_shutdown=1,
    )
    Server(settings).run(sockets=[])
