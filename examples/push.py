"""The character is shoved in the middle of a sentence. It keeps its balance, its aim and its timing."""

from playing import World, play

DIRECTIONS = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="way">
  <speech id="say">
    <text>Whatever <sync id="shove"/>happens, the blue box is over <sync id="there"/>there.</text>
  </speech>
  <gaze id="look" target="bluebox" ready="say:there - 0.2"/>
  <pointing id="show" target="bluebox" stroke="say:there"/>
</bml>"""
SHOVE = (15.0, 0.0, -37.0)
"""From the front, and a little from the character's right [N s]."""


def stand_firm(r: World) -> None:
    r.perform(DIRECTIONS)
    for tick in r.run():
        if any(message.id == "way:say:shove" for message in tick.feedback):
            r.push(SHOVE)


if __name__ == "__main__":
    play(stand_firm)
