"""Several characters in the service, and driving one from the socket."""

import base64
import json

import numpy as np
from pytest import approx
from server.remote import ask, block, messages, problem, received, speech, until


def cast(socket):
    return [each["id"] for each in next(m for m in messages(socket) if m["type"] == "header")["characters"]]


def test_every_viewer_sees_who_comes_and_goes(world):
    early = world.socket("/frames?format=json&fps=10")
    assert cast(early) == ["default"]
    assert world.http.put(f"{world.url}/characters/anna", json={"position": [1, 0, 2], "heading": 1}).is_success
    late = world.socket("/frames?format=json&fps=10")
    for socket in (early, late):
        assert cast(socket) == ["default", "anna"]
        root = next(m for m in messages(socket) if m.get("characterId") == "anna")["root"]
        assert root[::2] == approx([1, 2], abs=0.1)
    assert world.get("/state")["characters"]["anna"]["position"] == [1, 0, 2]
    assert world.http.delete(f"{world.url}/characters/default").status_code == 204
    assert cast(early) == cast(late) == ["anna"]
    assert "last character" in ask(world.socket(), op="removeCharacter", id="anna")["detail"]
    problem(world.http.delete(f"{world.url}/characters/bob"), 404)


def test_a_command_says_who_performs(world):
    socket = world.socket()
    ask(socket, op="addCharacter", id="anna", position=[1, 0, 0])
    answer = ask(socket, op="perform", bml=block(speech("Hi.")), characterId="anna")
    assert answer["prediction"]["characterId"] == until(messages(socket), "b:end")[-1]["characterId"] == "anna"


def test_microphones_on_the_socket_are_heard_as_one_sound(world):
    socket, sound = world.socket(), world.socket("/frames?format=pcm")
    ask(socket, op="addCharacter", id="anna", position=[1, 0, 0])
    assert "did you mean 'jawOpen'" in ask(socket, op="drive", face={"jawopen": 1})["detail"]
    audio = base64.b64encode(np.full(240_000, 100, "<i2").tobytes()).decode()
    socket.send(json.dumps({"op": "drive", "audio": audio}))
    socket.send(json.dumps({"op": "drive", "audio": [20] * 240_000, "characterId": "anna"}))
    assert any(isinstance(data, bytes) and 120 in np.frombuffer(data, "<i2") for data in received(sound))
    assert world.get("/state")["characters"]["anna"]["driven"]
