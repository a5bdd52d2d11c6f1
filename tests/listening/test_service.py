"""`hear` through the service."""

import base64
import time

import numpy as np
from listening.room import STORY, sound_of
from server.remote import ask, problem, until
from serving import PATIENCE

from realizer import Client

SOUND = (sound_of(0.3, "Could you speak more slowly?", 1) * 30_000).astype("<i2")


def in_real_time():
    began = time.monotonic()
    for first in range(0, len(SOUND), 960):
        time.sleep(max(began + first / 24_000 - time.monotonic(), 0))
        yield SOUND[first : first + 960]


def activities(messages, name):
    return [m["activity"] for m in messages if m["type"] == "userActivity" and m["id"] == name]


def test_binary_messages_go_on_with_hear_and_stop_the_character(world):
    socket, events = world.socket(), world.events()
    assert ask(socket, op="hear", id="guest", sampleRate=24_000)["type"] == "result"
    ask(socket, op="say", id="story", text=STORY)
    until(events, "story:speech:start")
    for piece in in_real_time():
        socket.send(piece.tobytes())
    seen = until(events, "story:end")
    assert activities(seen, "guest") == ["start", "interruption"] and seen[-1]["status"] == "INTERRUPTED"
    assert until(events, "guest")[-1]["activity"] == "end"
    assert set(world.get("/state")["anticipators"]["guest"]) == {"start", "end"}


def test_a_piece_of_its_own_leaves_the_binary_messages_to_a_stream_of_say(world):
    socket, events = world.socket(), world.events()
    ask(socket, op="say", id="u", sampleRate=24_000, final=False)
    ask(socket, op="hear", audio="AAAAAA==", sampleRate=16_000)
    socket.send(SOUND[:12_000].tobytes())
    ask(socket, op="say", id="u")
    assert "u:speech:start" in [message["id"] for message in until(events, "u:end")]


def test_the_route_takes_base64_and_the_feedback_is_also_xml(world):
    events, xml = world.events(), world.socket("/ws?format=xml&extras=1")
    body = {"audio": base64.b64encode(SOUND.tobytes()).decode(), "sampleRate": 24_000}
    assert world.http.post("/hear", json=body).status_code == 204
    assert activities([*until(events, "user"), *until(events, "user")], "user") == ["start", "end"]
    assert 'activity="start"' in xml.recv(PATIENCE)
    assert "sample rate" in problem(world.http.post("/hear", json=body | {"sampleRate": 5}), 422)["detail"]
    assert "16 bits" in problem(world.http.post("/hear", json=body | {"audio": "AA=="}), 422)["detail"]
    assert "backchannels" in problem(world.http.post("/style", json={"backchannels": "loud"}), 422)["detail"]


def test_a_client_sends_floats_and_gets_messages(world):
    with Client(world.url) as client:
        client.set_style(backchannels="none", yields=False)
        client.hear(SOUND / np.float32(2**15), 24_000)
        first = next(m for tick in client.run(PATIENCE) for m in tick.feedback if m.type == "userActivity")
    assert (first.id, first.activity) == ("user", "start")
