"""The character answers 200 ms after the user stops, and does not take a breath for the end."""

from playing import World, play
from user import Spans, voice

ANSWER = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="answer">
  <speech id="say" start="speaker:end + 0.2"><text>Yes, I <sync id="agree"/>agree.</text></speech>
  <head id="nod" lexeme="NOD" stroke="say:agree"/>
</bml>"""
VOICE = [(0.0, 0.8), (0.9, 1.5)]


def take_turn(r: World, spans: Spans = VOICE) -> None:
    """The answer is synthesized while the user speaks, and waits for a time that nobody knows yet."""
    r.add_anticipator("speaker", "turn-end")
    r.perform(ANSWER)
    speaks = voice(r, spans)
    while not any(message.id == "answer:say:start" for message in r.step().feedback):
        r.observe("speaker", {"voice": speaks()})
    list(r.run())


if __name__ == "__main__":
    play(take_turn)
