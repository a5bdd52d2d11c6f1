"""A conductor follows a band that speeds up from 80 to 120 beats a minute."""

from collections.abc import Sequence

from playing import World, play
from user import beats

READY = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="ready">
  <bmlt:procanimation id="arm" name="conduct_4" start="0" end="band:tick5">
    <bmlt:parameter name="size" value="0"/>
  </bmlt:procanimation>
</bml>"""
BAR = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="bar{bar}">
  <bmlt:procanimation id="arm" name="conduct_4" start="band:tick{0}" end="band:tick{4}"/>
  <constraint>
    <synchronize><sync ref="arm:beat2"/><sync ref="band:tick{1}"/></synchronize>
    <synchronize><sync ref="arm:beat3"/><sync ref="band:tick{2}"/></synchronize>
    <synchronize><sync ref="arm:beat4"/><sync ref="band:tick{3}"/></synchronize>
  </constraint>
</bml>"""
TEMPI = [80 + 2 * beat for beat in range(21)]


def conduct(r: World, tempi: Sequence[float] = TEMPI) -> None:
    """The hand is held ready while the band plays one bar. The other bars are planned before their tempo is known."""
    r.add_anticipator("band", "tempo-tracker")
    r.perform(READY)
    for bar in range(1, (len(tempi) - 1) // 4):
        r.perform(BAR.format(*range(4 * bar + 1, 4 * bar + 6), bar=bar))
    for time in beats(r, (60 / bpm for bpm in tempi)):
        r.observe("band", {}, time)
    list(r.run())


if __name__ == "__main__":
    play(conduct)
