"""One character of the default world, sent to a VMC application or driven by a tracker. Only settings turn it on."""

import asyncio
import ipaddress
import socket
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from realizer.base.errors import RealizerError
from realizer.body.frame import Frame
from realizer.engine.character import Character
from realizer.engine.config import Config
from realizer.engine.world import DEFAULT, World
from realizer.formats.vmc import Reader, Received, Writer
from realizer.live.input import LiveInput, RootInput
from realizer.server.admission import FPS
from realizer.server.served_world import ServedWorld
from realizer.server.subscription import FrameSubscription

_LOOPBACK = "127.0.0.1"
_LARGEST = 65_535
_BYTES_AT_ONCE = 30_000
"""Of a flood, about this much is read in a frame, and the kernel drops the rest."""
_DATAGRAMS_AT_ONCE = 400
_FACE_ONLY = (
    "VMC sends only the face: the avatar is no VRM, and its bones would stretch the application's model. Give --avatar "
    'the VRM that the application shows; or, if it ignores the positions of bones, set vmc_bones = "normalized"'
)


class Vmc:
    """Its sockets are opened at once, so that a wrong address stops the service from starting."""

    def __init__(self, config: Config, worlds: Mapping[str, ServedWorld], notify: Callable[[str], None]) -> None:
        self._config, self._worlds, self._notify = config, worlds, notify
        self.loops: list[Callable[[], Coroutine[Any, Any, None]]] = []
        """Each is to be run for ever."""
        self._writer, self._sent_bones = Writer(config.vmc_face, config.vmc_bones), True
        if config.vmc is not None:
            self.loops.append(partial(self._send, *_open(config.vmc, "--vmc", listening=False)))
        if config.vmc_in is not None:
            receiver, _ = _open(str(config.vmc_in), "--vmc-in", listening=True)
            host, port = receiver.getsockname()[:2]
            warning = "" if ipaddress.ip_address(host).is_loopback else "; anyone who reaches it can move the character"
            notify(f"listening for VMC at {host}:{port}{warning}")
            self.loops.append(partial(self._receive, receiver))
        if self.loops and config.vmc_character not in (None, *worlds[DEFAULT].world.characters):
            notify(f"VMC waits for a character '{config.vmc_character}' to be added")

    async def _send(self, sender: socket.socket, address: Any) -> None:
        with sender:
            while True:  # The default world begins anew when it is ended.
                served, subscription = self._worlds[DEFAULT], FrameSubscription(FPS)
                await served.until_free()
                if not served.closed:
                    served.add_viewer(subscription)
                    while tick := await subscription.next():
                        time, frames = tick
                        name = self._config.vmc_character or next(iter(frames))
                        with suppress(OSError):  # Nobody listens yet, or the network is down for a while.
                            for datagram in self._datagrams(time, frames.get(name), served.world.characters.get(name)):
                                sender.sendto(datagram, address)
                await asyncio.sleep(0.1)

    def _datagrams(self, time: float, frame: Frame | None, character: Character | None) -> list[bytes]:
        if frame is None or character is None or frame.skeleton is not character.motor.plan.rest.skeleton:
            return []  # It is not there, or has been given another avatar since this frame.
        sent, self._sent_bones = self._sent_bones, self._writer.sends_bones(character.avatar)
        if sent and not self._sent_bones:
            self._notify(_FACE_ONLY)
        return self._writer.datagrams(time, frame, character.avatar)

    async def _receive(self, receiver: socket.socket) -> None:
        poses = self._worlds[DEFAULT].world.lexicon.library.face_poses
        reader, has_warned = Reader({name: pose.weights for name, pose in poses.items()}), False
        with receiver:
            while True:
                for datagram in [await asyncio.get_running_loop().sock_recv(receiver, _LARGEST), *_waiting(receiver)]:
                    try:
                        reader.add(datagram)
                    except RealizerError as error:
                        if not has_warned:
                            self._notify(f"a VMC packet was passed over, as any more like it will be: {error}")
                        has_warned = True
                received = reader.take()
                if received.joints or received.face or received.root:
                    with suppress(RealizerError):  # The world has ended.
                        await self._worlds[DEFAULT].run(partial(self._drive, received))
                await asyncio.sleep(0.5 / FPS)

    def _drive(self, received: Received, world: World) -> None:
        name = self._config.vmc_character or world.first_character.id
        if name in world.characters:
            drive(world, name, received)


def drive(world: World, name: str, received: Received) -> None:
    """Give a character what a tracker has sent."""
    hips = received.hips_for(world.characters[name].avatar.skeleton)
    position, rotation = received.root or (None, None)
    root = RootInput(position, rotation, hips) if received.root or hips is not None else None
    world.drive(LiveInput(received.joints, received.face), name, root)


def _waiting(receiver: socket.socket) -> list[bytes]:
    datagrams, size = list[bytes](), 0
    with suppress(OSError):
        while size < _BYTES_AT_ONCE and len(datagrams) < _DATAGRAMS_AT_ONCE:
            datagrams.append(receiver.recv(_LARGEST))
            size += len(datagrams[-1])
    return datagrams


def _open(text: str, option: str, *, listening: bool) -> tuple[socket.socket, Any]:
    host, _, port = text.strip().rpartition(":")
    lowest_port = 0 if listening else 1
    if not (port.isdecimal() and len(port) < 6 and lowest_port <= int(port) <= 65_535):
        raise RealizerError(f"{option} takes a port or host:port, such as {_LOOPBACK}:39539, and not '{text[:80]}'")
    try:
        found = socket.getaddrinfo(host.strip("[]") or _LOOPBACK, int(port), type=socket.SOCK_DGRAM)
        family, kind, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)  # Most know only IPv4.
        opened = socket.socket(family, kind)
        opened.setblocking(False)
        if listening:
            opened.bind(address)
    except (OSError, UnicodeError) as error:
        raise RealizerError(f"{option} {text[:80]}: {getattr(error, 'strerror', None) or error}") from None
    return opened, address
