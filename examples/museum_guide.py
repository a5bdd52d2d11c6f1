"""A guide walks round a screen to an exhibit, and points and speaks on arrival. A visitor follows."""

from playing import World, play

NAMESPACE = 'xmlns="http://www.bml-initiative.org/bml/bml-1.0"'
GUIDE = f"""
<bml {NAMESPACE} id="tour" characterId="default">
  <speech id="invite"><text>This way, please.</text></speech>
  <locomotion id="walk" target="exhibit" distance="1" facing="camera" start="invite:end"/>
  <speech id="tell" start="walk:end"><text>And <sync id="this"/>this is the oldest piece that we have.</text></speech>
  <pointing id="show" target="exhibit" stroke="tell:this+0.5"/>
  <gaze id="address" target="visitor" start="show:stroke" end="tell:end+1"/>
</bml>"""
VISITOR = f"""
<bml {NAMESPACE} id="visit" characterId="visitor">
  <locomotion id="follow" target="default" distance="1.3" start="tour:walk:start+0.5"/>
  <gaze id="see" target="exhibit" influence="SHOULDER" start="tour:show:stroke" end="tour:tell:end+1"/>
  <head id="nod" lexeme="NOD" start="tour:tell:end"/>
</bml>"""
EXHIBIT = (3.5, 0.6, -2.5)


def tour(r: World) -> None:
    r.set_target("screen", (1.6, 0.95, -0.9), size=(0.15, 1.9, 2.6))
    r.set_target("exhibit", EXHIBIT, size=(0.5, 1.2, 0.5))
    r.add_character("visitor", position=(-1.4, 0, 0.8), heading=2.0)
    r.perform(GUIDE)
    r.perform(VISITOR)
    for _ in r.run():
        pass


if __name__ == "__main__":
    play(tour)
