"""What the front remembers of a world, so that it can begin again if its worker dies."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from realizer.engine.character import Character
from realizer.engine.world import World
from realizer.formats.avatar import load_avatar
from realizer.scene.floor import Place, above, wrapped
from realizer.server import faults
from realizer.server.faults import OpenBlock
from realizer.server.served_world import ServedWorld
from realizer.server.wire import TargetData, target_data


@dataclass(frozen=True, slots=True)
class Part:
    """A character. The avatar's `file` is left out where every world has it."""

    voice: str
    avatar: str
    digest: str
    file: bytes | None


@dataclass(slots=True)
class Snapshot:
    """A `SnapshotWriter` sends the fields that have changed, and always `time`."""

    instance: str = ""
    time: float = 0.0
    seq: int = 0
    blocks: list[OpenBlock] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    targets: dict[str, TargetData] = field(default_factory=dict)
    _updated: float = 0.0

    def update(self, changes: dict[str, object]) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        self._updated = monotonic()

    def brought_up_to_now(self) -> "Snapshot":
        """The world's clock has gone on meanwhile."""
        self.update({"time": self.time + monotonic() - self._updated})
        return self


class SnapshotWriter:
    """Follows one world in its worker."""

    def __init__(self, send: Callable[[dict[str, object]], None], usual_avatars: set[str]) -> None:
        self._send, self._usual_avatars = send, usual_avatars
        self._marks: tuple[int, int, int] | None = None
        self._cast: list[Character] = []
        self._places: dict[str, Place] = {}
        self._second = self._targets = -1

    def __call__(self, served: ServedWorld, ticked: bool) -> None:
        """After a command only the blocks are looked at: a target may be moved a thousand times a second."""
        world, changes = served.world, dict[str, object]()
        if (marks := (served.seq, world.outbox.seq, len(world.intake.waiting))) != self._marks:
            self._marks = marks
            changes |= {"instance": served.instance, "seq": served.seq, "blocks": faults.open_blocks(world)}
        if ticked:
            changes |= self._scene(world)
        if changes:
            self._send(changes | {"time": world.time})

    def _scene(self, world: World) -> dict[str, object]:
        changes, cast = dict[str, object](), list(world.characters.values())
        if cast != self._cast:
            self._cast, changes["parts"] = cast, {character.id: self._part(character) for character in cast}
        if changes or int(world.time) != self._second:
            self._second, places = int(world.time), {one.id: one.gait.place(world.time) for one in cast}
            if places != self._places:
                self._places = changes["places"] = places
        if world.targets.version != self._targets:
            self._targets, changes["targets"] = world.targets.version, target_data(world)
        return changes

    def _part(self, character: Character) -> Part:
        avatar = character.avatar
        file = None if avatar.digest in self._usual_avatars else avatar.data
        return Part(character.voice, avatar.title, avatar.digest, file)


def restored(world: World, record: Snapshot) -> World:
    """Give a new world the clock, characters and targets of the record, and the last feedback of its blocks."""
    avatars = {character.avatar.digest: character.avatar for character in world.characters.values()}
    world.move_clock(round(record.time * world.fps))
    for name in list(world.targets.by_id):
        world.targets.remove(name)
    for name, part in record.parts.items():
        if part.file and part.digest not in avatars:
            avatars[part.digest] = load_avatar(part.file, part.avatar)
        spot, heading = record.places[name]
        world.add_character(name, avatars.get(part.digest), part.voice, above(spot), wrapped(heading))
        for unwanted in [other for other in world.characters if other not in record.parts]:
            world.remove_character(unwanted)
    for name, target in record.targets.items():
        world.set_target(name, target.position, target.size)
    world.outbox.seq = record.seq
    faults.report_loss(world, record.blocks)
    return world
