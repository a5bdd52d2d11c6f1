"""For `realizer send` and `say`: hands a block, a text or a recording to a service, and follows it to its end."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from realizer.base.errors import RealizerError
from realizer.bml.completion import CompletionTracker
from realizer.bml.problems import BmlError
from realizer.client.blocking import Client, as_sent
from realizer.engine.results import Receipt


def send_block(
    bml: bytes, url: str, token: str | None, name: str, assets: Mapping[str, bytes]
) -> Iterator[dict[str, Any]]:
    """The block's feedback as it happens. `url` is the service's, or a world's; `name` is for errors."""
    with Client(url, token=token) as client:
        try:
            for asset, data in assets.items():
                client.add_asset(asset, data)
            receipt = client.perform(bml)
        except BmlError as error:
            causes = (RealizerError(cause.message, file=name, line=cause.line) for cause in error.problems.found)
            raise RealizerError("\n".join(map(str, causes))) from None
        except RealizerError as error:
            raise RealizerError(error.message, file=name) from None
        yield from _feedback(client, receipt)


def send_pieces(
    pieces: Iterable[Mapping[str, Any]], url: str, token: str | None, *, auto: bool
) -> Iterator[dict[str, Any]]:
    """Call `say` with each piece as it comes, and then follow the utterance's feedback from its beginning."""
    with Client(url, token=token) as client:
        receipt = client.say("", id=f"say-{secrets.token_hex(3)}", final=False, auto=auto)
        try:
            for piece in pieces:
                client.say(**piece, id=receipt.id, final=False)
        finally:
            client.say("", id=receipt.id)
        yield from _feedback(client, receipt)


def _feedback(client: Client, receipt: Receipt) -> Iterator[dict[str, Any]]:
    completion, warnings = CompletionTracker(receipt.id), {warning.seq for warning in receipt.warnings}
    for message in as_sent(client):
        # Between its warnings and its prediction, a block that it replaces may end under its id.
        if message["seq"] in warnings:
            yield message
        elif message["seq"] >= receipt.prediction.seq and message.get("lost"):
            raise RealizerError(message["message"])
        elif message["seq"] >= receipt.prediction.seq and message["id"].partition(":")[0] == receipt.id:
            yield message
            if completion.follow(message):
                return
    raise RealizerError("the service stopped before the block ended")
