"""Workers as processes on this machine. Each runs this module."""

import asyncio
import os
import signal
import socket
import struct
import subprocess
import sys
from contextlib import suppress

from realizer.base.errors import RealizerError
from realizer.server.workers.worker import Worker

_LENGTH = struct.Struct("<Q")
_SECONDS_TO_END = 3
_SECONDS_FOR_FRONT = 5


class _SocketTransport:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def send(self, data: bytes) -> None:
        self._writer.write(_LENGTH.pack(len(data)) + data)
        await self._writer.drain()

    async def receive(self) -> bytes:
        try:
            (length,) = _LENGTH.unpack(await self._reader.readexactly(_LENGTH.size))
            return await self._reader.readexactly(length)
        except asyncio.IncompleteReadError:
            raise ConnectionResetError from None


class _ProcessHandle(_SocketTransport):
    process: asyncio.subprocess.Process

    async def end(self) -> None:
        self._writer.transport.abort()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.process.wait(), _SECONDS_TO_END)
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()


class ProcessLauncher:
    """The `Launcher` of `--workers`."""

    def __init__(self, count: int) -> None:
        if sys.platform == "win32":  # A child cannot be handed its end of a socket pair there.
            raise RealizerError("--workers does not work on Windows; close it out, or run the service in WSL")
        self.count = count

    async def launch(self) -> _ProcessHandle:
        ours, theirs = socket.socketpair()
        handle = _ProcessHandle(*await asyncio.open_connection(sock=ours))
        with theirs:
            handle.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__, str(theirs.fileno())),
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,  # Ctrl-C is for the front, which has the blocks end first.
            )
        return handle

    def close(self) -> None:
        """There is nothing but the workers."""


async def _work(descriptor: int) -> None:
    # systemd signals all processes of a service at once, and the front needs the workers to end the blocks.
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGTERM, loop.call_later, _SECONDS_FOR_FRONT, os._exit, 1)
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=descriptor))
    await Worker(_SocketTransport(reader, writer)).run()
    os._exit(0)  # Python would wait for every thread that is still planning.


if __name__ == "__main__":
    asyncio.run(_work(int(sys.argv[1])))
