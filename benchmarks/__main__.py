"""Print each figure with its bound, and exit with 1 if one is missed."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from benchmarks import (
    admission,
    compact,
    contacts,
    crowd,
    driving,
    flood,
    frames,
    gestures,
    growth,
    hearing,
    life,
    liveliness,
    music,
    peers,
    physics,
    planning,
    plugins,
    reaction,
    retiming,
    rooms,
    saying,
    scaling,
    service_soak,
    slow_voice,
    soak,
    speech,
    startup,
    streaming,
    sweep,
    voices,
    walking,
    workers,
)

MEASURES = {
    "voices": voices.measure,  # First: the peak memory of a child counts what this process held when it began.
    "planning": planning.measure,
    "retiming": retiming.measure,
    "reaction": reaction.measure,
    "flood": flood.measure,
    "crowd": crowd.measure,
    "workers": workers.measure,
    "actors": workers.measure_actors,
    "admission": admission.measure,
    "plugins": plugins.measure,
    "growth": growth.measure,
    "frames": frames.measure,
    "peers": peers.measure,
    "scaling": scaling.measure,
    "gestures": gestures.measure,
    "liveliness": liveliness.measure,
    "sweep": sweep.measure,
    "physics": physics.measure,
    "endurance": physics.endure,
    "walking": walking.measure,
    "rooms": rooms.measure,
    "driving": driving.measure,
    "contacts": contacts.measure,
    "life": life.measure,
    "compact": compact.measure,
    "speech": speech.measure,
    "slow-voice": slow_voice.measure,
    "say": saying.measure,
    "streaming": streaming.measure,
    "music": music.measure,
    "hearing": hearing.measure,
    "startup": startup.measure,
}
LONG = {"soak": soak.measure, "service-soak": service_soak.measure}
"""They take a third of an hour each, and so run only by name."""
_NEEDS_AVATAR = (
    "peers needs --peer-avatar FILE, a .glb for TalkingHead such as avatars/brunette-t.glb of its repository"
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    known = MEASURES | LONG
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(known)}; by default all but the soaks")
    corpus = os.environ.get("REALIZER_CORPUS")
    parser.add_argument(
        "--peer-avatar",
        type=Path,
        default=Path(corpus, "avatars", "brunette-t.glb") if corpus else None,
        metavar="FILE",
        help="the avatar that TalkingHead animates in peers; by default $REALIZER_CORPUS/avatars/brunette-t.glb",
    )
    arguments = parser.parse_args()
    names, avatar = arguments.names or list(MEASURES), arguments.peer_avatar
    if strange := [name for name in names if name not in known]:
        parser.error(f"unknown measure '{strange[0]}'; choose from {', '.join(known)}")
    if "peers" in names:
        if avatar and avatar.is_file():
            known["peers"] = partial(peers.measure, avatar)
        elif avatar:
            parser.error(f"there is no file {avatar}; {_NEEDS_AVATAR}")
        elif arguments.names:
            parser.error(_NEEDS_AVATAR)
        else:
            names.remove("peers")
            print(f"Skipping one measure: {_NEEDS_AVATAR}")
    print(f"{'measure':<62}{'figure':>9}{'bound':>13}")
    missed = False
    for name in names:
        for figure in known[name]():
            bound = "" if figure.bound is None else f"{figure.bound:g} {figure.unit:<2}"
            bound = bound if figure.least is None else f"{figure.least:g}-{bound}"
            verdict = "" if figure.bound is None else "MISSED" if figure.missed else "ok"
            print(f"{figure.name:<62}{figure.value:9.2f} {figure.unit:<3}{bound:>12}  {verdict}".rstrip(), flush=True)
            missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
