"""The character keeps the turn: it speaks louder for as long as the user talks over it."""

from playing import World, play
from user import Spans, voice

STORY = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="story">
  <speech id="say">
    <text>We had been walking along the river all morning when we saw that the only bridge had been washed away.</text>
  </speech>
</bml>"""
VOLUME = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmla="http://www.asap-project.org/bmla" id="volume{n}">
  <bmla:parametervaluechange id="change" target="story:say" paramId="volume" start="0" end="0.2">
    <bmla:trajectory type="eased" targetValue="{volume}"/>
  </bmla:parametervaluechange>
</bml>"""
USUAL, LOUD = 50, 90
VOICE = [(1.5, 3.0)]


def keep_turn(r: World, spans: Spans = VOICE) -> None:
    """A change has no `initialValue`, so it starts from wherever the one before has got to."""
    r.perform(STORY)
    speaks, volume = voice(r, spans), USUAL
    for n, _ in enumerate(r.run()):
        wanted = LOUD if speaks() else USUAL
        if wanted != volume:
            volume = wanted
            r.perform(VOLUME.format(n=n, volume=volume))


if __name__ == "__main__":
    play(keep_turn)
