"""The characters of a world as each other's targets, and what they see of each other."""

from realizer.engine.character import Character
from realizer.timing.clock import SECOND

_BETWEEN_POSES = SECOND // 10
_BETWEEN_LOOKS = SECOND // 2
"""Of a character that has walked, and now stands [µs]."""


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
