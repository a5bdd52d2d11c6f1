"""Commands on `/ws`, and the order in which they take effect."""

import json

import pytest
from server.remote import BRIEF, ENDLESS, ask, block, messages, slow_speech, until
from websockets.exceptions import InvalidStatus


def test_each_command_is_answered_under_its_request_id(world):
    socket = world.socket()
    assert ask(socket, op="setTarget", id="door", position=[1, 2, 3], size=[1, 1, 2])["type"] == "result"
    assert ask(socket, op="removeTarget", id="bluebox")["type"] == "result"
    assert ask(socket, op="addCharacter", id="default", voice="de")["warnings"] == []
    assert ask(socket, op="perform", bml=block(ENDLESS))["prediction"]["id"] == "b"
    assert ask(socket, op="interrupt", block="b")["type"] == "result"
    clock, state = ask(socket, op="clock"), world.get("/state")
    assert state["targets"]["door"] == {"position": [1, 2, 3], "size": [1, 1, 2]}
    assert "bluebox" not in state["targets"]
    assert (state["characters"]["default"]["voice"], state["blocks"]) == ("de", {})
    assert clock["time"] <= state["time"]


def test_without_a_request_id_only_errors_and_the_clock_are_answered(world):
    socket = world.socket()
    for _ in range(2):
        socket.send(json.dumps({"op": "removeTarget", "id": "bluebox"}))
    socket.send(json.dumps({"op": "clock"}))
    error, clock = next(messages(socket)), next(messages(socket))
    assert (error["type"], error["status"], error["requestId"]) == ("error", 404, None)
    assert (clock["type"], "posixTime" in clock) == ("result", True)


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ({}, 422, 'needs an "op"'),
        ({"op": "set_target"}, 422, "did you mean 'setTarget'"),
        ({"op": "setTarget", "id": "x"}, 422, "position"),
        ({"op": "clock", "zone": "UTC"}, 422, "zone: unknown key"),
        ({"op": "interrupt", "block": "x"}, 404, "unknown block 'x'"),
        ({"op": "addCharacter", "id": "default", "voice": "klingon"}, 422, "unknown voice 'klingon'"),
        ({"op": "perform", "bml": "<bml"}, 400, "not well-formed"),
        ({"op": "perform", "bml": block('<head id="h" lexeme="NOPE"/>')}, 422, "NOPE"),
    ],
)
def test_a_bad_command_gets_an_error_and_the_socket_goes_on(world, command, status, cause):
    socket = world.socket()
    answer = ask(socket, **command)
    assert (answer["type"], answer["status"]) == ("error", status)
    assert cause in answer["detail"]
    assert ask(socket, op="clock")["type"] == "result"


def test_what_is_neither_a_block_nor_json_is_told_of(world):
    socket = world.socket()
    socket.send('{"op": ')
    assert next(messages(socket))["status"] == 400
    socket.send("hello")
    assert next(messages(socket))["warning"] == "PARSING_FAILURE"
    socket.send(block(BRIEF).encode())
    assert until(messages(socket), "b:end")[-1]["status"] == "DONE"


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("-not/ws", 404, "unknown world"),
        ("-not/frames", 404, "unknown world"),
        ("/ws?format=yaml", 422, "'json' or 'xml'"),
        ("/ws?since=-1", 422, "since"),
        ("/frames?format=mp3", 422, "'pcm'"),
        ("/frames?fps=0", 422, "fps"),
        ("/frames?fps=nan", 422, "fps"),
    ],
)
def test_a_socket_that_cannot_be_opened_says_why(world, path, status, cause):
    with pytest.raises(InvalidStatus) as refusal:
        world.socket(path)
    response = refusal.value.response
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in json.loads(response.body)["detail"]


def test_an_append_follows_a_block_that_was_still_being_synthesized(world):
    socket = world.socket()
    socket.send(block(slow_speech(), "first"))
    second = ask(socket, op="perform", bml=block(BRIEF, "second", composition="APPEND"))["prediction"]
    first = world.get("/blocks/first")["prediction"]
    assert second["globalStart"] == first["globalEnd"] > 60


@pytest.mark.parametrize(
    "cut",
    [block(ENDLESS, "cut", composition="REPLACE"), '{"op": "interrupt"}', '{"op": "interrupt", "block": "first"}'],
)
def test_a_block_that_is_cut_during_its_synthesis_ends_once_and_stays_ended(world, cut):
    socket, spoken = world.socket(), slow_speech()
    socket.send(block(spoken, "first"))
    socket.send(cut)
    # It shares the first one's synthesis, so when it starts, the first one has had its chance.
    socket.send(block(spoken, "later"))
    feedback = [message for message in until(messages(socket), "later:start") if message["id"].startswith("first")]
    assert [message for message in feedback if message["id"] == "first:end"] == feedback[-1:]
    assert feedback[-1]["status"] in ("REVOKED", "INTERRUPTED")
    assert "first" not in world.get("/state")["blocks"]
