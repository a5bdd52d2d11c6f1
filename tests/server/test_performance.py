"""What the service streams is what the Python interface gives."""

import json
import time

import numpy as np
import pytest
from server.remote import Remote, block, decode, frames_until, messages, received, speech, until
from serving import serving

from realizer import Realizer

BLOCK = block(speech('Hi <sync id="m"/>there.') + '<head id="h" lexeme="NOD" stroke="s:m"/>')
RATE = 24_000


@pytest.fixture(scope="module")
def ticks():
    with Realizer(idle=False, physics=False) as realizer:
        realizer.perform(BLOCK)
        return list(realizer.run())


@pytest.fixture(scope="module")
def sound(ticks):
    samples = np.concatenate([tick.frames["default"].audio for tick in ticks])
    assert np.abs(samples).max() > 3000
    return samples


def since_start(message, start):
    """Without what depends on when the block came."""
    times = {key: round(1e6 * (value - start)) for key, value in message.items() if key.startswith("global")}
    return {key: value for key, value in message.items() if key != "posixTime"} | times


def test_a_posted_block_is_reported_on_the_socket_and_the_event_stream_and_heard_in_the_frames(world, ticks, sound):
    socket, events, viewer = world.socket(), world.events(), world.socket("/frames")
    header = json.loads(next(received(viewer)))

    before = time.time()
    response = world.post(BLOCK)
    assert response.status_code == 202
    feedback = until(messages(socket), "b:end")
    after = time.time()

    assert until(events, "b:end") == feedback
    start, end = (response.json()["prediction"][key] for key in ("globalStart", "globalEnd"))
    expected = [since_start(message.to_dict(), 0) for tick in ticks for message in tick.feedback]
    assert [since_start(message, start) for message in feedback] == expected
    assert before < feedback[-1]["posixTime"] / 1000 < after + 0.002
    assert feedback[-1]["posixTime"] - feedback[1]["posixTime"] == pytest.approx(1000 * (end - start), abs=20)

    frames = frames_until(viewer, header, end)
    heard = np.concatenate([frame.audio for frame in frames])[round(start * RATE) - frames[0].sample :]
    assert np.array_equal(np.trim_zeros(heard, "b"), np.trim_zeros(sound, "b"))


@pytest.fixture(scope="module")
def still_service(tmp_path_factory):
    """Idle life depends on when a block starts, and physics on which frames are skipped."""
    folder = tmp_path_factory.mktemp("still")
    (folder / "realizer.toml").write_text("idle = false\nphysics = false")
    with serving(cwd=folder) as url:
        yield url


@pytest.fixture
def still(still_service):
    with Remote(still_service) as remote:
        yield remote
        remote.http.delete("/worlds/default")


@pytest.mark.parametrize(("format", "fps"), [("binary", 7), ("json", 25)])
def test_frames_at_a_lower_rate_have_the_poses_of_their_times_and_every_sample_once(still, ticks, sound, format, fps):
    viewer = still.socket(f"/frames?format={format}&fps={fps}")
    header = json.loads(next(received(viewer)))
    assert (header["type"], header["version"], header["fps"], header["sampleRate"]) == ("header", 1, fps, RATE)
    prediction = still.post(BLOCK).json()["prediction"]
    start = prediction["globalStart"]
    frames = frames_until(viewer, header, prediction["globalEnd"])

    assert len(frames) <= (frames[-1].time - frames[0].time) * fps + 3
    ends = [frame.sample + len(frame.audio) for frame in frames]
    assert ends == [round(frame.time * RATE) for frame in frames]
    assert ends[:-1] == [frame.sample for frame in frames[1:]]
    heard = np.concatenate([frame.audio for frame in frames])
    assert np.array_equal(np.trim_zeros(heard), np.trim_zeros(sound))

    by_number = {round(tick.time * 60): tick.frames["default"] for tick in ticks}
    pairs = [(frame, by_number.get(round((frame.time - start) * 60))) for frame in frames]
    pairs = [(frame, local) for frame, local in pairs if local]
    assert pairs
    for frame, local in pairs:
        assert frame.root == pytest.approx(local.root, abs=1e-3)
        for joint, rotation in zip(header["characters"][0]["skeleton"]["names"], frame.rotations, strict=True):
            assert rotation == pytest.approx(local.rotation(joint), abs=1e-3)
        assert frame.face == pytest.approx([local.face[name] for name in header["faceNames"]], abs=2e-3)


def test_pcm_is_the_sound_alone(world, sound):
    viewer = world.socket("/frames?format=pcm&fps=11")
    assert json.loads(next(received(viewer)))["sampleRate"] == RATE
    world.post(BLOCK)
    heard = np.zeros(0, np.int16)
    for data in received(viewer):
        heard = np.trim_zeros(np.append(heard, np.frombuffer(data, "<i2")), "f")
        if len(heard) > len(sound):
            break
    assert np.array_equal(np.trim_zeros(heard), np.trim_zeros(sound))


def test_the_header_has_the_skeleton_and_no_more_than_the_service_s_rate(world):
    viewer = world.socket("/frames?fps=500&characterId=anyone")
    header, skeleton = json.loads(next(received(viewer))), Realizer().skeleton()
    (character,) = header["characters"]
    assert (header["fps"], character["id"], len(header["faceNames"])) == (60, "default", 52)
    assert character["skeleton"]["names"] == list(skeleton.names)
    assert character["skeleton"]["offsets"] == skeleton.offsets.tolist()
    assert all(parent < joint for joint, parent in enumerate(character["skeleton"]["parents"]))
    assert np.linalg.norm(decode(next(received(viewer)), header).rotations, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_viewer_that_asks_is_told_which_parts_are_physical_when_that_changes(world):
    stream = messages(world.socket("/frames?format=json&physical=1"))
    told = (message["parts"] for message in stream if message["type"] == "physical")
    assert next(parts for parts in told if parts["default"]) == {"default": ["legs", "spine"]}
    world.post(block('<controller xmlns="http://hmi.ewi.utwente.nl/bmlt" id="c" name="leftarmhang" end="1"/>'))
    assert [next(told)["default"] for _ in range(2)] == [["l_arm", "legs", "spine"], ["legs", "spine"]]


def test_a_viewer_that_asks_is_told_of_targets_and_their_changes(world):
    stream = (m for m in messages(world.socket("/frames?format=json&targets=1")) if m["type"] == "targets")
    assert set(next(stream)["targets"]) == {"camera", "bluebox", "greensphere"}
    world.http.put("/targets/door", json={"position": [1, 2, 3]})
    assert next(stream)["targets"]["door"] == {"position": [1, 2, 3], "size": None}
