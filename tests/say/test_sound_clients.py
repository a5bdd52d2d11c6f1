"""Streamed sound through the service, its clients, the command line and the realtime example."""

import base64
import json
import threading
import wave
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from server.remote import ask, problem, until
from serving import PATIENCE
from sounds import RATE, audio_file, spoken
from stage import block
from typer.testing import CliRunner
from websockets.sync.client import connect
from websockets.sync.server import serve

from realizer import Client, Realizer
from realizer.cli.main import app

TEXT = "Good morning."
LONG = "Maybe my brother will be back by Monday, and people believe that he means to climb the mountains."


def words(seen):
    return [message["word"] for message in seen if message["type"] == "wordProgress"]


def length(seen, id):
    start, end = (next(m["globalTime"] for m in seen if m["id"] == f"{id}:speech:{p}") for p in ("start", "end"))
    return end - start


@pytest.mark.parametrize("key", ["audio", "audioData"])
def test_raw_sound_is_posted_in_base64(world, key):
    events, sound = world.events(), base64.b64encode(spoken(TEXT).samples.tobytes()).decode()
    assert world.http.post("/say", json={"id": "u", key: sound, "sampleRate": RATE, "transcript": TEXT}).is_success
    seen = until(events, "u:end")
    assert (words(seen), length(seen, "u")) == (TEXT.split(), pytest.approx(spoken(TEXT).duration, abs=1e-3))
    problem(world.http.post("/say", json={"audio": "take.wav", "sampleRate": RATE}), 422)


def test_binary_messages_go_on_with_the_last_say_until_it_is_final(world):
    socket, events, sound = world.socket(), world.events(), spoken(TEXT).samples.tobytes()
    ask(socket, op="say", id="u", sampleRate=RATE, final=False)
    socket.send(sound[:-1_001])
    ask(socket, op="say", id="u", transcript=TEXT, final=False)
    ask(socket, op="say", id="next", transcript="Come", final=False)
    socket.send(block('<wait id="w" duration="0"/>', id="meanwhile").encode())
    socket.send(sound[-1_001:])
    ask(socket, op="say", id="u")
    seen = until(events, "u:end")
    assert words(seen) == TEXT.split() and length(seen, "u") >= spoken(TEXT).duration - 1e-3
    assert "meanwhile:end" in [message["id"] for message in seen]
    socket.send(b"no block")
    assert "XML" in next(m for m in events if m["type"] == "warningFeedback")["message"]


def test_a_client_streams_and_is_told_how_much_was_played(world):
    with Client(world.url) as client:
        client.add_asset("a.raw", bytes(800), sample_rate=8_000, audio_format="alaw")
        client.say(audio=spoken(LONG).samples.tobytes(), sample_rate=RATE, id="u", final=False)
        client.say(transcript=LONG, id="u", final=False)
        start = client.wait_for("u:speech:start", seconds=PATIENCE).global_time
        client.interrupt()
        seen = {message.id + message.type: message for tick in client.run() for message in tick.feedback}
    assert seen["u:speechspeechCut"].played == pytest.approx(seen["u:endblockProgress"].global_time - start, abs=1e-3)


def test_a_raw_asset_is_put_with_its_format(world):
    events = world.events()
    assert world.http.put("/assets/a?sampleRate=8000&audioFormat=mulaw", content=bytes(800)).status_code == 204
    world.http.post("/say", json={"id": "u", "audio": "a"})
    assert length(until(events, "u:end"), "u") == pytest.approx(0.1, abs=1e-3)


@pytest.mark.parametrize("text", [[], [LONG]])
def test_the_command_says_a_recording_with_or_without_its_text(tmp_path, text):
    (tmp_path / "in.wav").write_bytes(audio_file(samples := spoken(LONG).samples))
    command = ["say", *text, "--audio", str(tmp_path / "in.wav"), "-o", str(tmp_path / "out.wav"), "--format", "json"]
    result = CliRunner().invoke(app, command)
    seen = [json.loads(line) for line in result.stdout.splitlines()]
    assert words(seen) == "".join(text).split() and any("auto_beat" in message["id"] for message in seen)
    with wave.open(str(tmp_path / "out.wav")) as written:
        assert np.frombuffer(written.readframes(len(samples)), "<i2") == pytest.approx(samples, abs=1)


def test_the_command_sends_raw_standard_input_to_a_service(world):
    command = ["say", "--audio", "-", "--sample-rate", "24000", "--url", world.url, "--format", "json"]
    result = CliRunner().invoke(app, command, input=spoken(TEXT).samples.tobytes())
    assert json.loads(result.stdout.splitlines()[-1])["status"] == "DONE"


def test_the_command_names_a_file_that_is_no_recording(tmp_path):
    (tmp_path / "in.wav").write_text("no sound")
    result = CliRunner().invoke(app, ["say", "--audio", str(tmp_path / "in.wav"), "-o", str(tmp_path / "out.wav")])
    assert (result.exit_code, "in.wav" in result.output, (tmp_path / "out.wav").exists()) == (1, True, False)


@pytest.mark.parametrize("prefix", ["response.output_audio", "response.audio"])
def test_the_realtime_example_is_interrupted_truncates_and_speaks_the_next_answer(monkeypatch, capsys, prefix):
    """After 2 s of sound, the clock stands until the user of the stand-in has spoken."""
    got, is_due, has_spoken, ticks = [], threading.Event(), threading.Event(), []

    def answer(socket, item, text):
        sound = spoken(text).samples.tobytes()
        for word in text.split():
            socket.send(json.dumps({"type": f"{prefix}_transcript.delta", "item_id": item, "delta": f"{word} "}))
        for at in range(0, len(sound), 48_001):
            delta = base64.b64encode(sound[at : at + 48_001]).decode()
            socket.send(json.dumps({"type": f"{prefix}.delta", "item_id": item, "delta": delta}))
        socket.send(json.dumps({"type": "response.done"}))

    def model(socket):
        answer(socket, "one", LONG)
        is_due.wait(PATIENCE)
        socket.send(json.dumps({"type": "input_audio_buffer.speech_started"}))
        socket.ping().wait(PATIENCE)
        has_spoken.set()
        got.append(json.loads(socket.recv(PATIENCE)))
        answer(socket, "two", TEXT)

    class Watched(Realizer):
        def step(self):
            if sum(tick.frames["default"].audio.any() for tick in ticks) == 20 and not is_due.is_set():
                is_due.set()
                has_spoken.wait(PATIENCE)
            ticks.append(super().step())
            return ticks[-1]

    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    with serve(model, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with connect(f"ws://127.0.0.1:{server.socket.getsockname()[1]}", proxy=None) as socket:
            import_module("realtime").talk(Watched(fps=10, physics=False), socket)
    seen = [message.to_dict() for tick in ticks for message in tick.feedback]
    (cut,) = (message for message in seen if message["type"] == "speechCut")
    truncate = {"type": "conversation.item.truncate", "item_id": "one", "content_index": 0}
    assert got == [truncate | {"audio_end_ms": int(1000 * cut["played"])}] and 1.9 < cut["played"] < 2.5
    assert capsys.readouterr().out.startswith("Maybe my brother will be back")
    assert words(seen)[-2:] == TEXT.split() and seen[-1]["status"] == "DONE"
