"""Interrupting, pausing and resuming over HTTP and the socket."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from server.remote import BRIEF, ENDLESS, ask, block, frames_until, problem, received, slow_speech, speech, until

TEXT = "All along the way, " * 40
PREPLAN = {"xmlns:bmla": "http://www.asap-project.org/bmla", "bmla:preplan": "true"}


@pytest.fixture(params=["route", "op"])
def do(request, world):
    """Interrupts, pauses or resumes."""
    socket = world.socket()

    def by_route(op, **body):
        assert world.http.post(f"/{op}", json=body).status_code == 204

    def by_op(op, **body):
        assert ask(socket, op=op, **body)["type"] == "result"

    return by_route if request.param == "route" else by_op


def sound_until(viewer, seconds):
    """The time of each sample so far, and the samples."""
    header = json.loads(next(received(viewer)))
    frames = frames_until(viewer, header, seconds)
    audio = np.concatenate([frame.audio for frame in frames])
    return (frames[0].sample + np.arange(len(audio))) / header["sampleRate"], audio


def test_an_interruption_silences_speech_revokes_the_queue_and_spares_what_is_preplanned(world, do):
    events, viewer = world.events(), world.socket("/frames")
    world.post(block(speech(TEXT)))
    world.post(block(BRIEF, "queued", composition="APPEND"))
    world.post(block(BRIEF, "spare", **PREPLAN))
    next(message for message in events if message.get("index") == 3)
    do("interrupt")

    cut = next(message for message in events if message["type"] == "speechCut")
    assert cut["heard"].startswith("All along the")
    assert cut["heard"] + cut["unheard"] == TEXT
    end = until(events, "b:end")[-1]
    assert (end["status"], until(events, "queued:end")[-1]["status"]) == ("INTERRUPTED", "REVOKED")
    times, audio = sound_until(viewer, end["globalTime"] + 0.3)
    assert audio[times < end["globalTime"]].any()
    assert not audio[times > end["globalTime"] + 1 / 60].any()
    assert list(world.get("/state")["blocks"]) == ["spare"]
    assert world.http.delete("/blocks/spare").status_code == 204
    assert world.get("/blocks/spare")["status"] == "REVOKED"


def test_a_pause_holds_speech_but_not_new_blocks_and_no_word_is_lost(world, do):
    events, viewer = world.events(), world.socket("/frames")
    world.post(block(speech(TEXT)))
    until(events, "b:start")
    do("pause")
    held = world.post(block('<wait id="w" duration="1"/>', "meanwhile"), wait="end").json()
    assert held["status"] == "DONE"
    assert world.get("/blocks/b")["prediction"]["globalEnd"] is None
    resumed = held["prediction"]["globalEnd"]
    do("resume", characterId="default")

    words = []
    for message in events:
        words += [message] if message["type"] == "wordProgress" else []
        if len(words) > 1 and words[-2]["globalTime"] >= resumed:
            break
    assert [word["index"] for word in words] == list(range(len(words)))
    times, audio = sound_until(viewer, words[-1]["globalTime"])
    assert not audio[(times > resumed - 0.4) & (times < resumed)].any()
    assert audio[times > resumed].any()


@pytest.mark.parametrize("path", ["/pause", "/resume"])
def test_pause_and_resume_need_no_body_and_no_block_and_take_no_other_key(world, path):
    assert world.http.post(path).status_code == 204
    assert "block: unknown key" in problem(world.http.post(path, json={"block": "b"}), 422)["detail"]
    assert world.post(block(BRIEF), wait="end").json()["status"] == "DONE"


@pytest.mark.parametrize(
    ("method", "path", "query", "status"),
    [("DELETE", "/blocks/b", {}, 202), ("POST", "/interrupt", {"wait": "end"}, 200)],
)
def test_a_block_that_is_interrupted_during_its_synthesis_is_revoked_and_answered(world, method, path, query, status):
    world.post(block(BRIEF), wait="end")  # Its id has been used before.
    events, socket = world.events(), world.socket()
    for number in range(3):  # These keep the voice busy.
        socket.send(block(slow_speech(), f"ahead{number}", **PREPLAN))
    with ThreadPoolExecutor() as pool:
        posting = pool.submit(world.post, block(slow_speech()), **query)
        while (found := world.get("/blocks/b"))["status"] == "DONE":
            assert not posting.done()
        assert found == {"id": "b", "status": "IN_PREP", "prediction": None}
        assert world.http.request(method, path).status_code == 204
        response = posting.result()
    assert (response.status_code, response.json()["prediction"]["status"]) == (status, "REVOKED")
    told = [message for message in until(events, "b:end") if not message["id"].startswith("ahead")]
    assert [(message["id"], message["status"]) for message in told] == [("b", "REVOKED"), ("b:end", "REVOKED")]
    assert world.get("/blocks/b")["status"] == "REVOKED"
    assert world.http.delete("/blocks/b").status_code == 204
    assert world.post(block(ENDLESS)).status_code == 202


def test_a_pause_holds_a_block_that_is_still_being_synthesized(world):
    socket, events = world.socket(), world.events()
    socket.send(block(slow_speech()))
    ask(socket, op="pause")
    assert until(events, "b")[-1]["globalEnd"] is None
    ask(socket, op="resume")
    assert next(message for message in events if message["type"] == "wordProgress")["index"] == 0
