"""Someone in a world."""

from realizer.formats.avatar import Avatar
from realizer.lexicon.lexicon import Lexicon
from realizer.planners.posture import resting
from realizer.player.life.life import Life
from realizer.player.player import Player


class Character:
    """A body with a plan, and a voice."""

    def __init__(
        self, character_id: str, avatar: Avatar, voice: str, lexicon: Lexicon, time: float, life: Life, balances: bool
    ) -> None:
        self.id = character_id
        self.avatar = avatar
        self.voice = voice
        self.player = Player(resting(lexicon, avatar.skeleton), time, life, balances)
        self.speaks_until = 0.0
        """A guess at when its latest speech will end, by which the next is put in line; see `Take`."""
