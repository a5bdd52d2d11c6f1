"""Two characters talk. Whoever listens nods on the other's words, and answers when the other has finished."""

from playing import World, play

BML = '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="{id}" characterId="{who}">{body}</bml>'
TURNS = [
    ("anna", 'I found the <sync id="key"/>letter. It was in the piano <sync id="last"/>all along.'),
    ("default", 'In the <sync id="key"/>piano? So that is why it sounded <sync id="last"/>so odd.'),
    ("anna", '<sync id="key"/>Exactly. Shall we read it <sync id="last"/>together?'),
]
OTHER = {"anna": "default", "default": "anna"}


def converse(r: World) -> None:
    r.add_character("default", position=(-0.55, 0, 0), heading=1.0)
    r.add_character("anna", voice="en-us+f3", position=(0.55, 0, 0), heading=-1.0)
    for who, other in OTHER.items():
        r.perform(BML.format(id=f"{who}-looks", who=who, body=f'<gazeShift id="g" target="{other}"/>'))
    start = "0.8"
    for number, (who, text) in enumerate(TURNS, 1):
        turn = f"turn{number}"
        speaking = f"""
            <speech id="s" start="{start}"><text>{text}</text></speech>
            <gesture id="beat" lexeme="BEAT" stroke="s:key"/>"""
        listening = f"""
            <head id="follows" lexeme="NOD" amount="0.4" stroke="{turn}:s:key"/>
            <head id="agrees" lexeme="NOD" stroke="{turn}:s:last"/>"""
        r.perform(BML.format(id=turn, who=who, body=speaking))
        r.perform(BML.format(id=f"hears{number}", who=OTHER[who], body=listening))
        start = f"{turn}:s:end + 0.3"
    for _ in r.run():
        pass


if __name__ == "__main__":
    play(converse)
