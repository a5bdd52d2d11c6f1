"""examples/conversation.py, with a recording for the person and stand-ins for the recognizer and the model."""

import email
import io
import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import soundfile
from server.conftest import world  # noqa: F401
from serving import PATIENCE
from sounds import RATE, audio_file, spoken

from realizer import Realizer

EXAMPLES = Path(__file__).parents[1] / "examples"
STORY = "Once upon a time there was a king who had three daughters, and the youngest was the wisest of them all."
HESITANT = f"[pause 1] {STORY}"
QUESTION, OBJECTION = "Tell me a story.", "No, wait, I would rather have a different one."


def recording(*parts):
    """Texts, and seconds of silence."""
    sounds = [spoken(part).samples if isinstance(part, str) else np.zeros(int(part * RATE)) for part in parts]
    return np.concatenate(sounds)


class Endpoints(BaseHTTPRequestHandler):
    """Both, at any prefix. Each gives its server's next text."""

    def do_GET(self):
        self.reply(404, "")

    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        server.keys[self.path] = self.headers["Authorization"]
        if self.path.endswith("/audio/transcriptions"):
            form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
            file = next(part for part in form.get_payload() if part.get_filename())
            server.turns.append(soundfile.read(io.BytesIO(file.get_payload(decode=True))))
            text = server.transcripts.pop(0)
            self.reply(*(text if isinstance(text, tuple) else (200, json.dumps({"text": text}))))
        else:
            server.asked.append([(each["role"], each["content"]) for each in json.loads(body)["messages"][1:]])
            self.reply(200, f"data: {json.dumps({'choices': [{'delta': {'content': server.answers.pop(0)}}]})}\n\n")

    def reply(self, status, text):
        self.send_response_only(status)
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def endpoints(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoints) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.keys, server.turns, server.asked = {}, [], []
        for name in ("OPENAI_API_KEY", "RECOGNIZER_URL", "RECOGNIZER_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return import_module("conversation")


@pytest.fixture
def converse(example, endpoints, monkeypatch):
    """Runs it on the virtual clock, which stands still while an endpoint works. Gives the history and the feedback."""

    class Waiting(example.ThreadPoolExecutor):
        def submit(self, *work):
            future = super().submit(*work)
            future.exception(PATIENCE)
            return future

    class Joined(threading.Thread):
        def start(self):
            super().start()
            self.join(PATIENCE)

    class Recorded(Realizer):
        def step(self):
            tick = super().step()
            feedback.extend(tick.feedback)
            assert tick.time < 60, "it never ends"
            return tick

    def run(parts, transcripts, answers):
        endpoints.transcripts, endpoints.answers = transcripts, answers
        with Recorded(fps=30, physics=False) as r:
            history = example.converse(r, example.read_wav(io.BytesIO(audio_file(recording(*parts)))))
        return [(each["role"], each["content"]) for each in history[1:]], feedback

    feedback = []
    monkeypatch.setattr(example, "ThreadPoolExecutor", Waiting)
    monkeypatch.setattr("chat.Thread", Joined)
    return run


def activities(feedback):
    return [message.activity for message in feedback if message.type == "userActivity"]


def assert_whole(turns, texts):
    """By its energy, the recognizer has had all of each text's sound, and once."""
    wanted = [np.sum((spoken(text).samples / 32768) ** 2) / RATE for text in texts]
    assert [np.sum(samples**2) / rate for samples, rate in turns] == pytest.approx(wanted, rel=0.03)


def test_only_what_was_heard_of_an_interrupted_answer_is_remembered(converse, endpoints):
    history, feedback = converse([QUESTION, 2.5, OBJECTION], [QUESTION, OBJECTION], [STORY, "Sure."])
    [cut] = [message for message in feedback if message.type == "speechCut"]
    assert cut.heard.startswith("Once upon") and cut.unheard.endswith("them all.")
    said = [("user", QUESTION), ("assistant", cut.heard.strip()), ("user", OBJECTION), ("assistant", "Sure.")]
    assert (history, endpoints.asked) == (said, [said[:1], said[:3]])
    assert_whole(endpoints.turns, [QUESTION, OBJECTION])


def test_no_sound_is_lost_when_both_begin_at_once(converse, endpoints):
    history, _ = converse([QUESTION, 1.0, OBJECTION], [QUESTION, OBJECTION], [STORY, "Sure."])
    assert " ".join(text for role, text in history if role == "user") == f"{QUESTION} {OBJECTION}"
    assert_whole(endpoints.turns, [QUESTION, OBJECTION])


def test_a_backchannel_is_no_turn(converse, endpoints):
    history, feedback = converse([QUESTION, 2.5, "Yeah."], [QUESTION], [STORY])
    assert "backchannel" in activities(feedback)
    assert (history, len(endpoints.turns)) == ([("user", QUESTION), ("assistant", STORY)], 1)


@pytest.mark.parametrize("more", ["Please.", OBJECTION], ids=["a word", "a sentence"])
def test_what_follows_a_false_end_joins_the_turn(converse, endpoints, more):
    history, _ = converse([QUESTION, 1.0, more], [QUESTION, more], [HESITANT, "Sure."])
    assert history == [("user", f"{QUESTION} {more}"), ("assistant", "Sure.")]
    assert endpoints.asked[-1] == history[:1]


def test_a_sound_with_no_words_gets_no_answer_and_loses_none(converse):
    history, _ = converse(["Ah.", 1.5, QUESTION, 1.0, "Ah."], [" ", QUESTION, ""], [HESITANT, "Sure."])
    assert history == [("user", QUESTION), ("assistant", "Sure.")]


@pytest.mark.parametrize(
    ("answer", "message"),
    [((404, '{"error": {"message": "no such model"}}'), "status 404: no such model"), ((200, "<html>"), "no transcr")],
)
def test_a_recognizer_that_fails_is_named(converse, answer, message):
    with pytest.raises(SystemExit, match=f"/v1/audio/transcriptions: .*{message}"):
        converse(["Hello."], [answer], [])


@pytest.mark.parametrize(
    ("own", "sent"), [({}, "Bearer chat"), ({"URL": ""}, None), ({"URL": "", "API_KEY": "own"}, "Bearer own")]
)
def test_a_key_goes_only_to_its_own_endpoint(example, endpoints, monkeypatch, own, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "chat")
    for name, value in own.items():
        monkeypatch.setenv(f"RECOGNIZER_{name}", value or f"{endpoints.url}/other")
    endpoints.transcripts = ["Hello."]
    with nothing_listening() as proxy:
        for name, value in {"http_proxy": proxy, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        assert example.transcribe(bytes(1000)) == "Hello."
    assert endpoints.keys == {f"/{'other' if own else 'v1'}/audio/transcriptions": sent}


@contextmanager
def nothing_listening():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{taken.getsockname()[1]}"


@pytest.mark.parametrize("setting", ["OPENAI_BASE_URL", "RECOGNIZER_URL"])
def test_an_endpoint_that_is_not_there_is_named_before_anyone_speaks(example, endpoints, monkeypatch, setting):
    with nothing_listening() as url:
        monkeypatch.setenv(setting, url)
        with pytest.raises(SystemExit, match=f"no server answers at {url} .* change {setting}"):
            example.main(None)


@pytest.mark.parametrize("data", [b"", bytes(5000), b"Hello, this is text.\n"])
def test_input_that_is_no_wav_is_refused(example, data):
    with pytest.raises(SystemExit, match="not WAV"):
        example.read_wav(io.BytesIO(data))


def test_the_script_answers_a_stereo_file_through_the_service(world, endpoints, tmp_path):  # noqa: F811
    endpoints.transcripts, endpoints.answers = ["Hello there."], ["Hi."]
    (path := tmp_path / "hello.wav").write_bytes(audio_file(recording("Hello there."), rate=44_100, channels=2))
    with path.open("rb") as file:
        command = [sys.executable, EXAMPLES / "conversation.py", world.url]
        done = subprocess.run(command, stdin=file, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", "user: Hello there.\nassistant: Hi.\n")
