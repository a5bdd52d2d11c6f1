"""What the front remembers of a world, so that it can begin again if its worker dies."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from realizer.engine.character import Character
from realizer.engine.results import Tick
from realizer.engine.world import World
from realizer.formats.avatar import load_avatar
from realizer.motion.style import Backchannels, Style
from realizer.scene.floor import Place, above, wrapped
from realizer.server import faults
from realizer.server.faults import OpenBlock
from realizer.server.served_world import ServedWorld
from realizer.server.wire import TargetData, target_data

_Style = tuple[str, float, Backchannels | None, bool]
"""A `Style` with its mood by name."""


@dataclass(frozen=True, slots=True)
class CharacterSnapshot:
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
    characters: dict[str, CharacterSnapshot] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    styles: dict[str, _Style] = field(default_factory=dict)
    targets: dict[str, TargetData] = field(default_factory=dict)
    _updated: float = 0.0

    def update(self, changes: dict[str, object]) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        self._updated = monotonic()

    def advanced_to_now(self) -> "Snapshot":
        """The world's clock has gone on meanwhile."""
        self.update({"time": self.time + monotonic() - self._updated})
        return self


class SnapshotWriter:
    """Runs in the worker, as a world's `on_change`, and sends the front what has changed."""

    def __init__(self, served: ServedWorld, send: Callable[[dict[str, object]], None], usual_avatars: set[str]) -> None:
        self._served, self._send, self._usual_avatars = served, send, usual_avatars
        self._second = self._targets = -1
        self._block_state: tuple[int, int, int] | None = None
        self._blocks: list[OpenBlock] | None = None
        self._characters: list[Character] = []
        self._places: dict[str, Place] = {}
        self._styles: dict[str, _Style] = {}
        self._was_commanded = False
        self._write({"instance": served.history.instance} | self._scene_changes(served.world))

    def __call__(self, tick: Tick | None) -> None:
        """After a tick, or with none after a command.

        A target may be moved a thousand times a second, so the scene is looked at only in the tick after a command;
        and once a second, for those who walk.
        """
        if tick is None:
            self._was_commanded = True
            self._write({})
        elif self._was_commanded or int(tick.time) != self._second:
            self._was_commanded = False
            self._write(self._scene_changes(self._served.world))
        elif tick.feedback:
            self._write({})

    def _write(self, changes: dict[str, object]) -> None:
        """These, and those of the blocks."""
        world, seq = self._served.world, self._served.history.seq
        if (block_state := (seq, world.outbox.seq, len(world.blocks.waiting))) != self._block_state:
            self._block_state, changes["seq"] = block_state, seq
            if (blocks := faults.open_blocks(world)) != self._blocks:
                self._blocks = changes["blocks"] = blocks
        if changes:
            self._send(changes | {"time": world.time})

    def _scene_changes(self, world: World) -> dict[str, object]:
        changes: dict[str, object] = {}
        characters = list(world.characters.values())
        if characters != self._characters:
            self._characters = characters
            changes["characters"] = {each.id: self._character_snapshot(each) for each in characters}
        if changes or int(world.time) != self._second:
            self._second = int(world.time)
            places = {each.id: each.gait.place(world.time) for each in characters}
            if places != self._places:
                self._places = changes["places"] = places
        styles = {each.id: _style_of(each.motor.style) for each in characters}
        if styles != self._styles:
            self._styles = changes["styles"] = styles
        if world.targets.version != self._targets:
            self._targets = world.targets.version
            changes["targets"] = target_data(world)
        return changes

    def _character_snapshot(self, character: Character) -> CharacterSnapshot:
        avatar = character.avatar
        file = None if avatar.digest in self._usual_avatars else avatar.data
        return CharacterSnapshot(character.voice, avatar.title, avatar.digest, file)


def _style_of(style: Style) -> _Style:
    return style.mood.name, style.liveliness, style.backchannels, style.yields


def restore(world: World, snapshot: Snapshot) -> World:
    """Give a new world the clock, characters and targets of the snapshot, and the last feedback of its blocks."""
    avatars = {character.avatar.digest: character.avatar for character in world.characters.values()}
    world.move_clock(round(snapshot.time * world.fps))
    for name in list(world.targets.by_id):
        world.targets.remove(name)
    for name, character in snapshot.characters.items():
        if character.file and character.digest not in avatars:
            avatars[character.digest] = load_avatar(character.file, character.avatar)
        spot, heading = snapshot.places[name]
        world.add_character(name, avatars.get(character.digest), character.voice, above(spot), wrapped(heading))
        mood, liveliness, backchannels, yields = snapshot.styles[name]
        world.set_style(mood if mood in world.lexicon.moods else None, liveliness, name, backchannels, yields)
        for unwanted in [other for other in world.characters if other not in snapshot.characters]:
            world.remove_character(unwanted)
    for name, target in snapshot.targets.items():
        world.set_target(name, target.position, target.size)
    world.outbox.seq = snapshot.seq
    faults.report_loss(world, snapshot.blocks)
    return world
