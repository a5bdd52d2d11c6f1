"""A network line on loopback that can be slow or cut, and a record of the frames that the service really sent."""

import json
import queue
import random
import socket
import struct
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from realizer.body.frame import Frame
from realizer.body.joints import JOINTS


def _start(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


class Line:
    """A proxy that holds each piece from the service back by 0 to `jitter` seconds, keeping their order."""

    def __init__(self, service, jitter=0.0):
        address = urlsplit(service)
        self._service = (address.hostname, address.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._random = random.Random(0)
        self.jitter = jitter
        self.up = True
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _start(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._sockets.append(self._listener)
        self.cut()

    def cut(self):
        """End every connection, and refuse new ones until `up` is set again."""
        self.up = False
        while self._sockets:
            with self._sockets.pop() as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self.up:
                    near.close()
                    continue
                far = socket.create_connection(self._service)
                self._sockets += [near, far]
                for source, sink, jitter in ((near, far, 0), (far, near, self.jitter)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    pieces = queue.SimpleQueue()
                    _start(self._read, source, pieces, jitter)
                    _start(self._write, sink, pieces)

    def _read(self, source, pieces, jitter):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                pieces.put((time.monotonic() + self._random.uniform(0, jitter), data))
        pieces.put(None)

    def _write(self, sink, pieces):
        with suppress(OSError):
            for due, data in iter(pieces.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


class Witness:
    """Keeps a world's frames, as (time, first sample, Frame)."""

    def __init__(self, visit, skeleton):
        self._connection = connect(f"{visit.service.replace('http', 'ws', 1)}/worlds/{visit.world}/frames", proxy=None)
        self._skeleton = skeleton
        self.frames = []

    def __enter__(self):
        self._socket = self._connection.__enter__()
        self._faces = len(json.loads(self._socket.recv())["faceNames"])
        _start(self._listen)
        return self

    def __exit__(self, *exception):
        self._connection.__exit__(*exception)

    def _listen(self):
        with suppress(ConnectionClosed):
            for data in self._socket:
                moment, first, _, _ = struct.unpack_from("<dQII", data)
                values = np.frombuffer(data, "<f4", 3 + 4 * len(JOINTS) + self._faces, 24)
                root, rotations, face = np.split(values.astype(float), [3, -self._faces])
                audio = np.frombuffer(data, "<i2", offset=24 + values.nbytes)
                self.frames.append((moment, first, Frame(self._skeleton, root, rotations.reshape(-1, 4), face, audio)))

    def is_dense_at(self, moment):
        """Where a busy service has skipped frames, a straight line between two is no guide to the pose."""
        return sum(abs(time - moment) <= 2 / 60 for time, _, _ in self.frames) >= 4

    def position(self, joint, moment):
        """`Frame.position` at a moment between two frames."""
        after = next(index for index, (time, _, _) in enumerate(self.frames) if time >= moment)
        (early, _, first), (late, _, second) = self.frames[after - 1], self.frames[after]
        share = (moment - early) / (late - early)
        return (1 - share) * first.position(joint) + share * second.position(joint)
