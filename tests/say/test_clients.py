"""`say` on the service, from the command line, and fed by a language model."""

import base64
import json
import os
import subprocess
import sys
import threading
import uuid
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from say.test_saying import wav
from server.remote import ask, messages, problem, until
from serving import PATIENCE, REALIZER
from typer.testing import CliRunner

from realizer.cli.main import app

CHAT = Path(__file__).parents[2] / "examples/chat.py"
LONG = "[nod] Once upon a time, " + "a very long time ago, " * 20 + "there was an end."


def words(seen):
    return [message["word"] for message in seen if message["type"] == "wordProgress"]


def first_word(stream):
    return next(message["word"] for message in stream if message["type"] == "wordProgress")


def test_pieces_are_posted_and_the_last_can_wait_for_the_end(world):
    events = world.events()
    answer = world.http.post("/say", json={"text": "Hi, [wha", "id": "u", "final": False})
    assert (answer.status_code, answer.json()["id"]) == (202, "u")
    assert first_word(events) == "Hi,"
    answer = world.http.post("/say?wait=end", json={"text": "t] you.", "id": "u"})
    assert (answer.status_code, answer.json()["status"], len(answer.json()["warnings"])) == (200, "DONE", 1)
    assert words(until(events, "u:end")) == ["you."]
    assert world.get("/state")["blocks"] == {}


def test_refusals_have_their_status(world):
    world.http.post("/say", json={"text": LONG, "id": "u"})
    problem(world.http.post("/say", json={"text": "Again", "id": "u"}), 409)
    problem(world.http.post("/say", json={"text": "x" * 100_001}), 413)
    problem(world.http.post("/say", json={"text": "x", "audio": "none"}), 404)
    problem(world.http.post("/say", json={"txet": "x"}), 422)


def test_on_the_socket_an_interruption_overtakes_synthesis_and_audio_comes_inline(world):
    socket, events = world.socket(), world.events()
    for command in ({"op": "say", "id": "u", "text": f"{uuid.uuid4().hex} ", "final": False}, {"op": "interrupt"}):
        socket.send(json.dumps(command))
    assert ask(socket, op="say", id="u", text="Too late.")["prediction"]["status"] in ("INTERRUPTED", "REVOKED")
    tone = wav((8000 * np.sin(np.arange(7200) / 20)).astype(np.int16))
    fields = {"audioData": base64.b64encode(tone).decode(), "words": [["Beep", 0.1, 0.25]]}
    assert ask(socket, op="say", id="v", **fields)["type"] == "result"
    assert words(until(events, "v:end")) == ["Beep"]
    assert until(messages(socket), "v:end")[-1]["status"] == "DONE"


def test_the_command_speaks_standard_input_before_it_ends(world):
    events, command = world.events(), [REALIZER, "say", "-", "--url", world.url, "--format", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), "Hi, café".encode()[:-1])
        assert first_word(events) == "Hi,"
        output, _ = process.communicate("é".encode()[1:], PATIENCE)
    assert process.returncode == 0
    assert words(map(json.loads, output.splitlines())) == ["Hi,", "café"]


def test_the_command_writes_a_file_with_no_service(tmp_path):
    result = CliRunner().invoke(app, ["say", "[nod] Hello there.", "-o", str(tmp_path / "a.wav")])
    assert result.exit_code == 0
    assert "nod.1:stroke" in result.stdout
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert np.frombuffer(file.readframes(10**6), np.int16).max() > 3000


@pytest.fixture
def model():
    """A stand-in for an OpenAI-compatible endpoint: its address, and the requests that it has had."""
    requests, answers = [], iter([LONG, "Sure."])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))) | {"path": self.path})
            text = next(answers)
            deltas = [{"role": "assistant"}, *({"content": text[at : at + 3]} for at in range(0, len(text), 3)), {}]
            events = [*(json.dumps({"choices": [{"delta": delta}]}) for delta in deltas), '{"choices": []}', "[DONE]"]
            self.send_response(200)
            self.end_headers()
            self.wfile.write("".join(f"data: {event}\n\n" for event in events).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()


def test_the_chat_example_remembers_only_what_was_heard(world, model):
    (url, requests), events = model, world.events()
    environment = os.environ | {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "", "no_proxy": "127.0.0.1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, CHAT, world.url], env=environment, **pipes) as process:
        process.stdin.write("A story, please.\n")
        while first_word(events) != "time,":
            pass
        process.stdin.write("Shorter!\n")
        cut = next(message for message in events if message["type"] == "speechCut")
        assert first_word(events) == "Sure."
        output, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    system, *turns = requests[1]["messages"]
    assert (requests[1]["path"], system["content"].count("[point TARGET]")) == ("/v1/chat/completions", 1)
    assert [turn["content"] for turn in turns] == ["A story, please.", cut["heard"].strip(), "Shorter!"]
    assert cut["heard"].startswith("[nod] Once upon a")
    assert cut["unheard"].endswith("an end.")
    assert output.splitlines() == [cut["heard"].strip(), "Sure."]
