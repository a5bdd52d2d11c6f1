"""The microphone's button, with Chromium's fake device playing a recording."""

import base64

import numpy as np
import pytest
from playwright.sync_api import expect
from sounds import RATE, audio_file, spoken
from viewer.line import Line

CLAUSES = ["Yesterday I went to the market,", "and then I met an old friend of mine."]
FAKE_DEVICE, FAKE_PROMPT = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"

_WATCH = """
window.tracks = [];
window.sent = [];
const { getUserMedia } = MediaDevices.prototype, { send } = WebSocket.prototype;
MediaDevices.prototype.getUserMedia = async function (wanted) {
  const stream = await getUserMedia.call(this, wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
WebSocket.prototype.send = function (text) {
  const command = JSON.parse(text);
  if (command.op === "hear") (window.held ?? sent).push(command);
  if (!window.held) send.call(this, text);
};
"""


_FAIL_AS_BUSY = """() => {
  navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotReadableError"));
}"""
_HAS_MICROPHONE = "navigator.mediaDevices.enumerateDevices().then((all) => all.some((d) => d.kind === 'audioinput'))"
_INSECURE = "void Object.defineProperty(window, 'isSecureContext', { value: false })"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """One turn with a pause in it, and then a silence. The device plays it over and over."""
    first, second = (spoken(clause).samples for clause in CLAUSES)
    path = tmp_path_factory.mktemp("microphone") / "turn.wav"
    path.write_bytes(audio_file(np.concatenate([first, np.zeros(RATE // 4), second, np.zeros(2 * RATE)])))
    return path


@pytest.fixture
def browser(launch, recording, request):
    """A parameter gives other flags than those of a microphone that works."""
    working = [FAKE_DEVICE, FAKE_PROMPT, f"--use-file-for-fake-audio-capture={recording}"]
    browser = launch(*getattr(request, "param", working))
    yield browser
    browser.close()


def expect_state(page, text):
    expect(page.locator("#microphone-state")).to_have_text(text)


def expect_logged(page, kind, text):
    expect(page.locator(f"#feedback .{kind}", has_text=text).first).to_be_attached()


def test_speech_gets_a_nod_and_an_answer_which_stops_when_it_is_talked_over(quick):
    quick.page.add_init_script(_WATCH)
    page = quick.open()
    assert page.evaluate("tracks") == []
    page.locator("#microphone").click()
    expect_state(page, "You are speaking")
    quick.until("parseFloat(document.getElementById('microphone-level').style.scale) > 0.4")
    expect_logged(page, "sync", "auto_nod:stroke")
    expect_logged(page, "person", "user end")
    expect_logged(page, "word", "said-")
    expect_logged(page, "cut", "said-")
    page.locator("#say-text").fill("Indeed, and what a fine day for it that was.")
    expect_logged(page, "word", "Indeed")
    assert page.evaluate("tracks.map((track) => track.getSettings().echoCancellation)") == [True]
    piece = page.evaluate("sent[0]")
    assert (piece["id"], piece["sampleRate"], len(base64.b64decode(piece["audio"]))) == ("user", 16_000, 1024)

    page.locator("#microphone").click()
    expect_state(page, "Off")
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended"]
    quick.until(lambda: list(quick.http.get("/interaction").json()["anticipators"]["user"]) == ["end"])
    expect(page.locator("#problems > *, #feedback .warning, #notice:visible")).to_have_count(0)


def test_it_outlasts_a_slow_or_lost_connection_and_tells_of_a_lost_device(quick):
    quick.page.add_init_script(_WATCH)
    with Line(quick.service) as line:
        page = quick.open(through=line.url)
        page.locator("#microphone").click()
        page.get_by_label("Answer me").uncheck()
        page.evaluate("window.held = []")
        expect_state(page, "Slow connection")
        page.wait_for_timeout(200)
        assert page.evaluate("held.length") <= 32, "a second of sound"

        line.cut()
        expect_state(page, "Not connected")
        expect(page.locator("#microphone")).to_be_enabled()
        page.evaluate("window.held = undefined")
        line.up = True
        expect_state(page, "You are speaking")
        expect_state(page, "Listening")

        page.evaluate("tracks[0].dispatchEvent(new Event('ended'))")
        expect(page.locator("#notice")).to_contain_text("unplugged")
        expect_state(page, "Off")
        quick.until(lambda: list(quick.http.get("/interaction").json()["anticipators"]["user"]) == ["end"])
        assert not [block for block in quick.http.get("/state").json()["blocks"] if block.startswith("said")]
        expect(page.locator("#feedback")).not_to_contain_text("said-")


@pytest.mark.parametrize(
    ("browser", "cause"),
    [
        ([FAKE_DEVICE, f"{FAKE_PROMPT}=deny"], "Permission to use the microphone was refused. Allow it"),
        ([], "No microphone was found. Connect one"),
    ],
    indirect=["browser"],
    ids=["refused", "missing"],
)
def test_a_microphone_that_cannot_be_had_is_explained(quick, cause):
    page = quick.open()
    if cause.startswith("No ") and page.evaluate(_HAS_MICROPHONE):
        pytest.skip("this machine has a microphone")
    for change, message in [("", cause), (_FAIL_AS_BUSY, "Another program"), (_INSECURE, "localhost or over HTTPS")]:
        page.evaluate(change)
        page.locator("#microphone").click()
        expect(page.locator("#notice")).to_contain_text(message)
        expect_state(page, "Off")
