"""A trainer is at the bottom of each squat half a second before the user, who tires and slows down."""

from collections.abc import Sequence

from playing import World, play
from user import beats

SQUAT = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="squat{n}">
  <bmlt:procanimation id="body" name="squat" stroke="pupil:tick{n} - 0.5"/>
  <speech id="count" start="body:stroke"><text>{n}!</text></speech>
</bml>"""
SECONDS_A_SQUAT = [1.0, 2.6, 2.6, 2.65, 2.7, 2.75, 2.8]


def train(r: World, gaps: Sequence[float] = SECONDS_A_SQUAT) -> None:
    """The user's lowest points are the taps. Two of them give the pace, and the trainer joins in on the third."""
    r.add_anticipator("pupil", "tempo-tracker")
    for done, time in enumerate(beats(r, gaps), 1):
        r.observe("pupil", {}, time)
        if 2 <= done < len(gaps):
            r.perform(SQUAT.format(n=done + 1))
    list(r.run())


if __name__ == "__main__":
    play(train)
