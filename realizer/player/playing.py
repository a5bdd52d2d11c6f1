"""Any number of players at once: their frames, and the ticks of their physical bodies."""

from collections.abc import Sequence

import numpy as np

from realizer.body.frame import Frame
from realizer.live.driver import Driver
from realizer.player.loudspeaker import sample_at
from realizer.player.mixer import Mix
from realizer.player.physique import Seen, tick_all
from realizer.player.player import Player


def play(players: Sequence[tuple[Player, float]]) -> list[Frame]:
    """Advance each player to its time, and make all their frames in one batch."""
    for player, time in players:
        player.advance(time)
    # Rows are copied, so that a frame which someone keeps does not keep the whole batch.
    roots, poses, faces = (map(np.ndarray.copy, rows) for rows in _see(players).in_world())
    frames = [
        Frame(player.rest.skeleton, root, rotations, face, player.loudspeaker.until(time), player.physique.parts)
        for (player, time), root, rotations, face in zip(players, roots, poses, faces, strict=True)
    ]
    for body, driver in _drivers(players):
        frames[body].audio = driver.microphone.played_over(frames[body].audio, sample_at(players[body][1]))
    return frames


def pass_over(player: Player, time: float) -> None:
    """Advance a player to this time with no frame. The sound up to then is dropped."""
    player.advance(time)
    player.loudspeaker.until(time)


def simulate(players: Sequence[tuple[Player, float]]) -> None:
    """Let the physical parts of each player go on from its time for one tick. A frame of that time is used again."""
    for player, time in players:
        player.advance(time)
    active = [(player, time) for player, time in players if player.physique.is_active]
    if unseen := [(player, time) for player, time in active if player.physique.seen.time != time]:
        _see(unseen)
    tick_all([player.physique for player, _ in active])
    for player, time in active:
        if player.physique.faults:
            with player.changing(time):
                pass  # Controllers have been switched off.


def seen_at(player: Player, time: float) -> Seen:
    """One player's pose in its own space, at the present time. A frame of that time is used again."""
    player.advance(time)
    if (player.physique.is_active or player.gait.has_legs) and player.physique.seen.time == time:
        return player.physique.seen
    return _seen(Mix([player.moment(time)]).finish(_drivers([(player, time)])), 0, player, time)


def _see(players: Sequence[tuple[Player, float]]) -> Mix:
    mix = Mix([player.moment(time) for player, time in players]).finish(_drivers(players))
    for body, (player, time) in enumerate(players):
        if player.physique.is_active or player.gait.has_legs:
            player.physique.seen = _seen(mix, body, player, time)
    return mix


def _drivers(players: Sequence[tuple[Player, float]]) -> list[tuple[int, Driver]]:
    return [(body, player.driver) for body, (player, _) in enumerate(players) if player.driver]


def _seen(mix: Mix, body: int, player: Player, time: float) -> Seen:
    roots, rotations = mix.planned
    return Seen(time, roots[body], rotations[body], mix.roots[body], mix.rotations[body], player.gait.has_legs)
