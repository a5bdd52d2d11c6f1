"""A WebSocket client with no task or queue for its messages. Hundreds of them have to share a core with the service."""

import asyncio
from collections.abc import Callable

from websockets.client import ClientProtocol
from websockets.frames import DATA_OPCODES, Frame
from websockets.uri import parse_uri

_BUFFER = memoryview(bytearray(256_000))
"""For all sockets, since each has parsed what it has read before the next reads."""


class Socket(asyncio.BufferedProtocol):
    """`on_message` gets each message as it arrives. The service sends none in fragments."""

    def __init__(self, url: str, on_message: Callable[[Frame], None]) -> None:
        self._protocol, self._on_message = ClientProtocol(parse_uri(url)), on_message
        self._opened, self._closed = asyncio.Event(), asyncio.Event()

    async def open(self) -> None:
        """Raises an `InvalidStatus` if the service refuses."""
        uri = self._protocol.uri
        self._transport, _ = await asyncio.get_running_loop().create_connection(lambda: self, uri.host, uri.port)
        self._protocol.send_request(self._protocol.connect())
        self._flush()
        await self._opened.wait()
        if self._protocol.handshake_exc:
            self._transport.close()
            raise self._protocol.handshake_exc

    def send(self, text: str) -> None:
        self._protocol.send_text(text.encode())
        self._flush()

    async def stay_open(self) -> None:
        """Until it is cancelled. It raises if the service closes the socket."""
        try:
            await self._closed.wait()
        finally:
            self._transport.close()
        raise ConnectionError("the service has closed a socket, or a message could not be handled")

    def get_buffer(self, sizehint: int) -> memoryview:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        self._protocol.receive_data(bytes(_BUFFER[:nbytes]))
        for event in self._protocol.events_received():
            if not isinstance(event, Frame):
                self._opened.set()
            elif event.opcode in DATA_OPCODES:
                self._on_message(event)
        self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.receive_eof()
        self._opened.set()
        self._closed.set()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self._transport.write(data)
