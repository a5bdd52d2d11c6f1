"""Sending and receiving the picture of a face, by docs/reference/face-picture.md."""

import base64
import io
import json
from contextlib import contextmanager
from threading import Event, Thread

from PIL import Image
from server.remote import received

SENDING = "/characters/default/picture"
WATCHING = "/frames?pictures=1"
GONE = {"type": "picture", "characterId": "default", "image": None, "landmarks": []}


def image_file(colour="red", size=(64, 64), format="JPEG", padding=0):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), format)
    return file.getvalue() + bytes(padding)


def picture(file=None, **changed):
    return {"image": base64.b64encode(file or image_file()).decode(), "landmarks": [[0.5, 0.25, 0.0]] * 42} | changed


def relayed(sent, character="default"):
    return {"type": "picture", "characterId": character, **sent}


def next_picture(viewer, after=None):
    """The next such message; with `after`, the next that differs from it."""
    texts = (json.loads(data) for data in received(viewer) if isinstance(data, str))
    return next(message for message in texts if message["type"] == "picture" and message != after)


def until_gone(viewer):
    texts = (json.loads(data) for data in received(viewer) if isinstance(data, str))
    assert GONE in texts


def pictures_so_far(world, viewer):
    """Those that come before the frames of the world's present time."""
    now, found = world.get("/clock")["time"], []
    for data in received(viewer):
        if isinstance(data, bytes) and memoryview(data)[:8].cast("d")[0] > now + 0.02:
            break
        if isinstance(data, str) and (message := json.loads(data))["type"] == "picture":
            found.append(message)
    return found


@contextmanager
def showing(sender, sent):
    """Send it over and over, so that it does not expire on a slow machine."""
    is_over = Event()

    def repeat():
        while not is_over.wait(0.1):
            sender.send(json.dumps(sent))

    sender.send(json.dumps(sent))
    (thread := Thread(target=repeat)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
