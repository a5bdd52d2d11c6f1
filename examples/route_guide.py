"""A guide invites a response after each leg of a route. It nods at a short one, and yields to a long one."""

from collections.abc import Callable
from math import inf

from playing import World, play
from user import Spans, voice

LEG = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="{place}">
  <speech id="say"><text>{before} <sync id="place"/>{place}{after}</text></speech>
  <pointing id="show" target="{place}" stroke="say:place"/>
  <gaze id="look" target="{place}" start="show:start" relax="show:strokeEnd"/>
  <faceLexeme id="invite" lexeme="RAISE_BROWS" amount="0.8" attackPeak="say:end" relax="say:end + 0.6"/>
</bml>"""
NOD = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="nod{n}"><head id="nod" lexeme="NOD"/></bml>"""
YIELD = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="yield"><head id="attend" lexeme="TILT"/></bml>"""
ROUTE = [
    ("Walk down to the", "bridge", ", all right?", (3.0, 1.4, 3.0)),
    ("Then head for the", "tower", ", and keep the river on your left all the way.", (-3.0, 3.0, 3.0)),
    ("Behind it is the", "station", ".", (-4.0, 1.4, 2.0)),
]
LONGEST_BACKCHANNEL, PATIENCE, AFTER_NOD = 0.6, 1.5, 0.5
"""Seconds."""
VOICE = [(2.5, 2.8), (4.6, 6.5)]
"""First "mm-hm", and then "wait, which tower?"."""


def guide(r: World, spans: Spans = VOICE) -> None:
    speaks = voice(r, spans)
    for before, place, after, position in ROUTE:
        r.set_target(place, position)
        r.perform(LEG.format(before=before, place=place, after=after))
        if not may_go_on(r, place, speaks):
            r.interrupt(place)
            r.perform(YIELD)
            break
    for message in (message for tick in r.run() for message in tick.feedback):
        if message.type == "speechCut":
            print("Still to be said:", message.unheard.strip())


def may_go_on(r: World, leg: str, speaks: Callable[[], bool]) -> bool:
    """Listen during a leg, and for a while after it. False as soon as the user has taken the turn."""
    go_on = voice_began = inf
    while r.time < go_on or voice_began < inf:
        tick = r.step()
        if any(message.id == f"{leg}:say:end" for message in tick.feedback):
            go_on = tick.time + PATIENCE
        if speaks():
            voice_began = min(voice_began, tick.time)
            if tick.time - voice_began > LONGEST_BACKCHANNEL:
                return False
        elif voice_began < inf:
            r.perform(NOD.format(n=round(1000 * tick.time)))
            voice_began = inf
            if go_on < inf:
                go_on = tick.time + AFTER_NOD
    return True


if __name__ == "__main__":
    play(guide)
