"""The characters of a world as each other's targets, and what they see of each other."""

from collections.abc import Sequence

from realizer.base import limits
from realizer.base.errors import RealizerError, TooManyError
from realizer.body.quaternion import Array
from realizer.engine.character import Character
from realizer.scene.floor import Place, under
from realizer.scene.targets import Targets, metres
from realizer.timing.clock import SECOND

_BETWEEN_POSES = SECOND // 10
_BETWEEN_LOOKS = SECOND // 2
"""Of a character that has walked, and now stands [µs]."""


def check_newcomer(name: str, characters: dict[str, Character], targets: Targets) -> None:
    """Raise if no character can be added under this id."""
    if not name.strip() or len(name) > limits.ID_CHARACTERS or ":" in name:
        raise RealizerError(f"a character needs an id of 1 to {limits.ID_CHARACTERS} characters, with no colon")
    if name in targets.by_id:
        raise RealizerError(f"'{name}' is the id of a target; a character is a target too, and needs one of its own")
    if len(characters) >= limits.CHARACTERS_IN_WORLD:
        raise TooManyError(f"a world may have at most {limits.CHARACTERS_IN_WORLD} characters")


def place_of(position: Sequence[float] | Array | None, heading: float | None, default: Place) -> Place:
    """From a caller's values, checked."""
    point = None if position is None else metres(position, "position")
    if point is not None and abs(point[1]) > 1e-3:
        raise RealizerError("a character stands on the floor, so the y of its position must be 0")
    if heading is not None and not (isinstance(heading, int | float) and abs(heading) <= limits.RADIANS):
        raise RealizerError(f"a heading is a number of radians, within {limits.RADIANS:g}")
    return Place(default.spot if point is None else under(point), default.heading if heading is None else heading)


def keep_up(characters: dict[str, Character], moment: int) -> None:
    """At a tick of physics [µs]: move the targets on bodies that someone aims at, and let those who stand look."""
    time = moment / SECOND
    aimed = {target for one in characters.values() for target in one.player.stack.targets if target.person}
    # All are located before any is moved, since where one looks moves its own eyes.
    for target, position in [(t, t.person.locate(t.joint, time)) for t in aimed if t.person]:
        target.move_on(time, position)
    for character in characters.values() if moment % _BETWEEN_POSES == 0 else ():
        if character.trip:
            character.note_head(time)
        elif character.senses.image and moment % _BETWEEN_LOOKS == 0:
            character.look(time)
            character.senses.remember(time)
