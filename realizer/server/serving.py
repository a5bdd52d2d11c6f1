"""Running the service on uvicorn."""

import asyncio
import socket
from collections.abc import Callable

import uvicorn

from realizer.base.errors import RealizerError
from realizer.engine.config import Config
from realizer.server.app import create_app
from realizer.speech.synthesizer import shared_synthesizer


def serve(config: Config, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes. `announce` gets the address once requests are answered."""
    app = create_app(config)
    ipv6 = ":" in config.host
    try:
        listener = socket.create_server((config.host, config.port), family=socket.AF_INET6 if ipv6 else socket.AF_INET)
    except OSError as error:
        cause = f"cannot listen on {config.host}:{config.port}: {error.strerror}"
        raise RealizerError(f"{cause}; choose another with --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            announce(f"http://{f'[{config.host}]' if ipv6 else config.host}:{listener.getsockname()[1]}")

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.worlds.close()  # Or open streams would keep the service alive.
            await asyncio.sleep(0.05)  # They send their last feedback.
            await super().shutdown(sockets)
            shared_synthesizer().close()

    # Compression costs four times what sending a frame does.
    settings = uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False, timeout_graceful_shutdown=2)
    Server(settings).run(sockets=[listener])
