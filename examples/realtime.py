"""Talk with a speech-to-speech model. Speak while the character does, and it breaks off.

    arecord -q -t raw -f S16_LE -r 24000 | REALTIME_URL='ws://localhost:8765/v1/realtime?model=NAME' \\
        python examples/realtime.py

Standard input is the microphone: mono, 16 bits, 24 kHz. Any server with the Realtime protocol of OpenAI will do. Set
OPENAI_API_KEY if it needs a key. Wear headphones, or the model hears the character and takes it for you.
"""

import base64
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from threading import Thread
from typing import Any

from playing import World, play
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

RATE = 24_000


def send(model: ClientConnection, type: str, **fields: Any) -> None:
    with suppress(ConnectionClosed):  # Receiving tells of that.
        model.send(json.dumps({"type": type, **fields}))


def received(model: ClientConnection) -> Iterator[dict[str, Any]]:
    """The events that have come. The names of the protocol's beta lack the `output_`."""
    with suppress(TimeoutError):
        while True:
            event = json.loads(model.recv(timeout=0))
            yield event | {"type": event["type"].replace(".output_audio", ".audio")}


def perform(r: World, event: dict[str, Any], coming: set[str]) -> None:
    """Each item that the model speaks is an utterance under its id. `coming` has those that it has not finished."""
    match event:
        case {"type": "response.audio.delta", "item_id": item, "delta": sound}:
            r.say(audio=base64.b64decode(sound), sample_rate=RATE, id=item, final=False)
            coming.add(item)
        case {"type": "response.audio_transcript.delta", "item_id": item, "delta": words}:
            r.say(transcript=words, id=item, final=False)
            coming.add(item)
        case {"type": "response.done"}:
            while coming:
                r.say(id=coming.pop())
        case {"type": "input_audio_buffer.speech_started"}:
            r.interrupt()
        case {"type": "error", "error": {"message": message}}:
            print(message, file=sys.stderr)


def talk(r: World, model: ClientConnection) -> None:
    """Returns when the model has hung up, and all that it said has been played."""
    coming: set[str] = set()
    items: set[str] = set()
    with suppress(ConnectionClosed):
        while True:
            for event in received(model):
                perform(r, event, coming)
                items |= coming
            for message in r.step().feedback:
                if message.type == "speechCut" and (item := message.id.removesuffix(":speech")) in items:
                    played = int(1000 * message.played)  # The model is to remember only what was heard.
                    send(model, "conversation.item.truncate", item_id=item, content_index=0, audio_end_ms=played)
                    print(f"{message.heard}…", flush=True)
    perform(r, {"type": "response.done"}, coming)
    for _ in r.run():
        pass


def listen(model: ClientConnection, microphone: Iterable[bytes]) -> None:
    for piece in microphone:
        send(model, "input_audio_buffer.append", audio=base64.b64encode(piece).decode())


def main(r: World) -> None:
    url, key = os.environ["REALTIME_URL"], os.environ.get("OPENAI_API_KEY")
    try:
        with connect(url, additional_headers={"Authorization": f"Bearer {key}"} if key else {}) as model:
            microphone = iter(lambda: os.read(sys.stdin.fileno(), RATE // 5), b"")
            Thread(target=listen, args=(model, microphone), daemon=True).start()
            talk(r, model)
    except (OSError, WebSocketException) as error:
        sys.exit(f"{url}: {error}")


if __name__ == "__main__":
    if "REALTIME_URL" not in os.environ:
        sys.exit(__doc__)
    sys.stdout.reconfigure(errors="backslashreplace")
    play(main, quietly=True)
