"""The voice of the kind `openai`, against a stand-in server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import soxr
from sounds import RATE, audio_file, spoken, word_times
from stage import Stage, block, speech

from realizer import BmlError, Config, Realizer, RealizerError

KEY = "sk-very-secret"
TEXT = "Good morning to you"
JSON = {"Content-Type": "application/json"}


class Server(ThreadingHTTPServer):
    """`answer` is its status, headers and body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.answer = f"http://127.0.0.1:{self.server_port}/v1", [], None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, headers, data = self.server.answer
        self.send_response_only(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def voiced(server, **options):
    server.requests.clear()
    voice = {"kind": "openai", "base_url": server.url, "model": "small"} | options
    return Stage(Config(voice="cloud", voices={"cloud": voice}), fps=2)


def assert_speaks(stage, text=TEXT):
    stage.play(block(speech(text))).assert_clean()
    assert word_times(stage) == pytest.approx([word.start for word in spoken(TEXT).words], abs=0.06)


def test_it_asks_for_raw_samples_with_its_options_and_key(server, monkeypatch):
    monkeypatch.setenv("MY_SPEECH_KEY", f"{KEY}\n")
    server.answer = 200, {"Content-Type": "audio/pcm"}, soxr.resample(spoken(TEXT).samples, RATE, 16_000).tobytes()
    asked = {"voice": "ada", "speed": 1.25, "instructions": "Be warm."}
    assert_speaks(stage := voiced(server, api_key_env="MY_SPEECH_KEY", sample_rate=16_000, **asked))
    body = asked | {"model": "small", "input": TEXT, "response_format": "pcm"}
    assert server.requests == [("/v1/audio/speech", f"Bearer {KEY}", body)]
    assert "cloud" in (listed := json.dumps(stage.lexicon()["voices"])) and KEY not in listed


def test_no_key_is_sent_unasked_nor_through_a_proxy_and_files_are_decoded(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    server.answer = 200, {"Content-Type": "audio/mpeg"}, audio_file(spoken(TEXT).samples, "MP3")
    server.requests.clear()
    stage = Stage(fps=2)
    stage.add_voice("cloud", "openai:ada", base_url=f"{server.url}/", model="small", response_format="mp3")
    stage.add_character("default", voice="cloud")
    assert_speaks(stage)
    body = {"model": "small", "voice": "ada", "input": TEXT, "response_format": "mp3"}
    assert server.requests == [("/v1/audio/speech", None, body)]


def test_a_file_in_the_place_of_raw_samples_is_not_played_as_noise(server):
    server.answer = 200, {"Content-Type": "audio/wav"}, audio_file(spoken(TEXT).samples, "WAV", 44_100)
    assert_speaks(voiced(server, api_key=KEY))


@pytest.mark.parametrize(
    ("status", "headers", "body", "cause"),
    [
        (401, JSON, {"error": {"message": f"Wrong key: {KEY}"}}, r"answered 401: Wrong key: \[key\]"),
        (400, JSON, {"detail": {"error": "invalid", "message": "No such voice"}}, "answered 400: .*No such voice"),
        (200, JSON, {"error": "Still loading"}, "answered 200: Still loading"),
        (502, {}, "", "answered 502: Bad Gateway"),
        (307, {"Location": "/elsewhere"}, "", "redirects"),
        (200, {"Content-Length": "9999"}, "abcd", "RemoteProtocolError"),
    ],
)
def test_a_failure_is_reported_in_the_servers_words_and_without_the_key(server, status, headers, body, cause):
    server.answer = status, headers, (body if isinstance(body, str) else json.dumps(body)).encode()
    with pytest.raises(BmlError, match=f"the voice 'cloud' failed: .*{cause}") as refusal:
        voiced(server, api_key=KEY).perform(block(speech("Hi")))
    assert (KEY in str(refusal.value), len(server.requests)) == (False, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ('model = "m"', "needs the option base_url"),
        ("base_url = URL", "needs the option model"),
        ('model = "m"\nbase_ur = URL', "did you mean 'base_url'"),
        ('model = "m"\nbase_url = "localhost:8880"', "base_url must be"),
        (f'model = "m"\nbase_url = "http://me:{KEY}@127.0.0.1"', "no user or password"),
        ('model = "m"\nbase_url = URL\nspeed = "fast"', "speed: "),
        (f'model = "m"\nbase_url = URL\napi_key_env = "{KEY}"', "api_key_env names is not set"),
        (f'model = "m"\nbase_url = URL\napi_key = "{KEY}\\nx"', "line break"),
    ],
)
def test_faulty_settings_are_refused_with_their_place(server, tmp_path, options, cause):
    options = options.replace("URL", json.dumps(server.url))
    (file := tmp_path / "realizer.toml").write_text(f'port = 1\n[voices.cloud]\nkind = "openai"\n{options}')
    with pytest.raises(RealizerError, match=rf"realizer\.toml:2: .*{cause}") as refusal:
        Realizer(file)
    assert KEY not in str(refusal.value)


def test_the_settings_do_not_show_the_key():
    assert KEY not in repr(Config(voices={"cloud": {"kind": "openai", "api_key": KEY}}))


@pytest.mark.parametrize("name", ["openai", "openai:ada", "realizer.speech.openai_voice:OpenAIVoice"])
def test_a_block_cannot_define_one(name):
    with pytest.raises(BmlError, match="unknown voice"):
        Realizer().perform(block(speech("Hi", attributes=f'bmlt:voice="{name}"')))
