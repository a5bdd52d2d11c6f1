"""A client of one world, written from docs/reference/service.md alone."""

import json
import socket
import struct
import time
import uuid
from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import numpy as np
from serving import PATIENCE
from websockets.sync.client import connect

CORE = "http://www.bml-initiative.org/bml/bml-1.0"
BRIEF = '<wait id="w" duration="0.05"/>'
ENDLESS = '<wait id="w" duration="3600"/>'


def block(body, id="b", **attributes):
    more = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f'<bml xmlns="{CORE}" id="{id}"{more}>\n{body}\n</bml>'


def speech(text):
    return f'<speech id="s"><text>{text}</text></speech>'


def slow_speech():
    """One long sentence that is never in the cache, so that what is sent right after it comes during its synthesis."""
    return speech(f"{uuid.uuid4().hex}, " + "this sentence takes its time, " * 60)


class Remote(ExitStack):
    """Leaving it closes every stream that it opened."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.http = self.enter_context(httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False, verify=False))

    def post(self, bml, **query):
        return self.http.post("/bml", content=bml, params=query)

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def metrics(self):
        """Each series by its name and labels."""
        lines = self.http.get(httpx.URL(self.url).join("/metrics")).raise_for_status().text.splitlines()
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}

    def socket(self, path="/ws"):
        """It is subscribed when this returns."""
        url = self.url.replace("http", "ws", 1) + path
        return self.enter_context(connect(url, open_timeout=PATIENCE, max_queue=None, proxy=None))

    def events(self, path="/feedback", **headers):
        """The messages of an event stream, which is subscribed when this returns."""
        response = self.enter_context(self.http.stream("GET", path, headers=headers))
        assert response.headers["content-type"].startswith("text/event-stream")
        return _parse_events(response.iter_lines())


def _parse_events(lines):
    fields, deadline = {}, time.monotonic() + PATIENCE
    for line in lines:
        assert time.monotonic() < deadline, "the awaited event did not come"
        name, _, value = line.partition(": ")
        fields[name] = value
        if not line and "data" in fields:
            message = json.loads(fields.pop("data"))
            assert int(fields.pop("id")) == message["seq"]
            yield message


def received(socket):
    """What comes on a socket, for as long as a test may wait."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        yield socket.recv(PATIENCE)
    raise TimeoutError("the awaited message did not come")


def messages(socket):
    return map(json.loads, received(socket))


def until(stream, id):
    """The messages up to and including the one with this id."""
    seen = []
    for message in stream:
        seen.append(message)
        if message.get("id") == id:
            return seen
    raise AssertionError(f"the stream ended without {id}: {seen}")


def ask(socket, **command):
    """Send a command, and return its answer."""
    request_id = uuid.uuid4().hex
    socket.send(json.dumps(command | {"requestId": request_id}))
    return next(message for message in messages(socket) if message.get("requestId") == request_id)


def narrow(world, path):
    """A socket that takes in next to nothing until it is read."""
    address, line = httpx.URL(world.url), socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.connect((address.host, address.port))
    return connect(world.url.replace("http", "ws", 1) + path, sock=line, max_queue=1, close_timeout=0)


def chatter(world, name):
    """Some 400 messages of 400 bytes."""
    waits = "".join(f'<wait id="{"w" * 190}{n}" duration="0"/>' for n in range(200))
    world.post(block(waits, name), wait="end").raise_for_status()


def problem(response, status):
    """The details of a refusal, after checking its form."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    details = response.json()
    assert details["status"] == status
    assert details["detail"] != details["title"]
    return details


@dataclass
class WireFrame:
    time: float
    sample: int
    root: np.ndarray
    rotations: np.ndarray
    face: np.ndarray
    audio: np.ndarray


def decode(data, header):
    """A binary or a JSON frame."""
    if isinstance(data, str):
        frame = json.loads(data)
        arrays = (np.array(frame[key]) for key in ("root", "rotations", "face", "audio"))
        return WireFrame(frame["time"], frame["sample"], *arrays)
    seconds, sample, place, count = struct.unpack_from("<dQII", data)
    joints, shapes = len(header["characters"][place]["skeleton"]["names"]), len(header["faceNames"])
    floats = np.frombuffer(data, "<f4", 3 + 4 * joints + shapes, 24)
    audio = np.frombuffer(data, "<i2", offset=24 + floats.nbytes)
    assert len(audio) == count
    return WireFrame(seconds, sample, floats[:3], floats[3:-shapes].reshape(joints, 4), floats[-shapes:], audio)


def frames_until(socket, header, seconds):
    """The frames up to the first one at or after this time."""
    frames = []
    for data in received(socket):
        frames.append(decode(data, header))
        if frames[-1].time >= seconds:
            break
    return frames
