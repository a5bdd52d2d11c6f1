"""The client for programs with no event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import wraps
from threading import Thread
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from realizer.bml.feedback import Feedback
from realizer.client.address import USUAL_URL, DisconnectedError
from realizer.client.answers import feedback_from
from realizer.client.asynchronous import AsyncClient
from realizer.client.connection import PATIENCE
from realizer.engine.commands import Commands, implement_commands
from realizer.engine.results import Tick

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _blocking(
    call: Callable[Concatenate[AsyncClient, _Arguments], Awaitable[_Result]],
) -> Callable[Concatenate["Client", _Arguments], _Result]:
    @wraps(call)
    def method(self: "Client", /, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        return self._wait(lambda: call(self._client, *arguments, **named))

    return method


@implement_commands(lambda command: _blocking(getattr(AsyncClient, command.name)))
class Client(Commands):
    """A world of a running service, with the calls of `Realizer`. Threads may share it.

    `url` is the service's, or a world's. `token` is by default that of `REALIZER_TOKEN`. A connection that is cut is
    tried again for `patience` seconds, and no feedback is lost or repeated; after that, calls raise `ConnectionError`.
    """

    def __init__(self, url: str = USUAL_URL, *, token: str | None = None, patience: float = PATIENCE) -> None:
        self._client = AsyncClient(url, token=token, patience=patience)
        # A thread of its own keeps reading, whatever the program does: the service cuts off those who do not.
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="realizer client", daemon=True)
        self._thread.start()
        self._is_closed = False
        try:
            self._wait(self._client.__aenter__)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave. The world and its blocks go on."""

        async def shut_down() -> None:
            await self._client.close()
            calls = [task for task in asyncio.all_tasks() if task is not asyncio.current_task()]
            await asyncio.gather(*calls, return_exceptions=True)  # Those of other threads.

        if not self._is_closed:
            self._is_closed = True
            asyncio.run_coroutine_threadsafe(shut_down(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    @property
    def time(self) -> float:
        """An estimate of the world's clock at this moment [s]. It asks nothing of the service, and never goes back."""
        return self._client.time

    def feedback(self) -> Iterator[Feedback]:
        """Each message that has not been read yet, as it comes, until the world ends."""
        return map(feedback_from, as_sent(self))

    def run(self, seconds: float | None = None) -> Iterator[Tick]:
        """Ticks for that long; or until the blocks from here have ended, but for what is endless or preplanned."""

        async def is_busy() -> bool:
            return self._client._is_busy()

        until = self.time + (seconds or 0)
        while self._wait(is_busy) if seconds is None else self.time < until:
            yield self.step()

    step = _blocking(AsyncClient.step)
    wait_for = _blocking(AsyncClient.wait_for)
    prompt = _blocking(AsyncClient.prompt)
    add_asset = _blocking(AsyncClient.add_asset)
    skeleton = _blocking(AsyncClient.skeleton)
    lexicon = _blocking(AsyncClient.lexicon)
    create_token = _blocking(AsyncClient.create_token)

    def _wait(self, work: Callable[[], Awaitable[_Result]]) -> _Result:
        async def done() -> _Result:
            return await work()

        if self._is_closed:
            raise DisconnectedError("the client is closed")
        future = asyncio.run_coroutine_threadsafe(done(), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C.


def as_sent(client: Client) -> Iterator[dict[str, Any]]:
    """For the command line: the feedback as JSON data, with the keys that only the service adds."""
    while not client._is_closed and (message := client._wait(client._client._next)):
        yield message
