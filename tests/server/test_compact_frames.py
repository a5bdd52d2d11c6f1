"""`/frames?format=compact` beside the plain stream, and the latest performance as a file."""

import io
import json
import time

import numpy as np
import pytest
import soundfile
from export.performances import degrees_apart
from server.remote import BRIEF, block, frames_until, problem, received, speech
from serving import PATIENCE
from websockets.exceptions import InvalidStatus

from realizer import CompactDecoder

HELLO = speech("Hello.") + '<head id="h" lexeme="NOD"/>'


def ticks_until(socket, done):
    decoder, ticks = CompactDecoder(), []
    for message in received(socket):
        ticks += filter(None, [decoder.decode(message)])
        if ticks and done(ticks[-1]):
            break
    return ticks


def test_the_compact_stream_shows_the_plain_ones_frames_and_sound(world):
    plain, compact = world.socket("/frames"), world.socket("/frames?format=compact&quality=4&sound=1&fps=30")
    header = json.loads(plain.recv())
    end = world.post(block(HELLO)).json()["prediction"]["globalEnd"]
    ticks = ticks_until(compact, lambda tick: tick.time > end)
    frames = frames_until(plain, header, ticks[-1].time)
    by_time = {round(frame.time, 4): frame for frame in frames}
    pairs = [(by_time[at], t.frames["default"]) for t in ticks if (at := round(t.time, 4)) in by_time]
    assert "coding" not in header
    assert len(pairs) > 3
    assert degrees_apart([a.rotations for a, _ in pairs], [b.rotations for _, b in pairs]) < 0.35
    heard, sent = (
        np.trim_zeros(np.concatenate([f.audio for f in row])) for row in ([t.frames["default"] for t in ticks], frames)
    )
    assert len(sent) > 5000
    assert heard.tolist() == sent.tolist()


def test_a_new_character_brings_a_new_header_and_intra_frames(world):
    socket = world.socket("/frames?format=compact")
    assert json.loads(socket.recv())["coding"]["quality"] == 8
    world.http.put("/characters/anna", json={}).raise_for_status()
    message = next(message for message in received(socket) if isinstance(message, str))
    decoder = CompactDecoder()
    decoder.decode(message)
    first, second = decoder.decode(socket.recv()), decoder.decode(socket.recv())
    assert [*first.frames, *second.frames] == ["default", "anna"]
    assert second.frames["anna"].position("skullbase")[1] == pytest.approx(1.65, abs=0.1)
    with pytest.raises(InvalidStatus, match="422"):
        world.socket("/frames?format=compact&quality=32")


def test_the_latest_performance_is_kept_for_a_viewer_who_asks(world):
    assert "record=1" in problem(world.http.get("/performance.bvh"), 404)["detail"]
    world.socket("/frames?record=1&format=pcm&fps=1")
    assert "nothing has been performed" in problem(world.http.get("/performance.bvh"), 404)["detail"]
    assert "did you mean '.bvh'" in problem(world.http.get("/performance.bhv"), 404)["detail"]
    world.post(
        block('<text xmlns="http://hmi.ewi.utwente.nl/bmlt" id="t">Earlier words go on for long</text>', "first")
    )
    deadline = time.monotonic() + PATIENCE
    while "Earlier" not in world.http.get("/performance.vtt").text:
        assert time.monotonic() < deadline
    world.post(block(speech("Later."), composition="REPLACE"), wait="end")
    world.post(block(BRIEF, "next"), wait="end")
    subtitles, sound = (world.http.get(f"/performance.{ending}") for ending in ("vtt", "wav"))
    assert subtitles.text.splitlines()[3:] == ["Later."]
    assert sound.headers["content-disposition"] == 'attachment; filename="performance.wav"'
    samples, rate = soundfile.read(io.BytesIO(sound.content))
    assert np.flatnonzero(samples)[0] / rate == pytest.approx(float(subtitles.text.splitlines()[2][6:12]), abs=0.005)
    assert world.http.get("/performance.bap?signs=greta&fps=25").text.startswith("3.2 realizer-1-greta 25 ")
