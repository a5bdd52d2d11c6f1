import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from server.remote import block, speech, until
from serving import PATIENCE, REALIZER

from realizer import Realizer
from realizer.cli.listen import JitterBuffer, speaker

HELLO = block(speech("Hello."))


@pytest.mark.parametrize("guests", [[], ["guest"]], ids=["one character", "two"])
def test_the_sound_and_the_feedback_are_the_world_s_until_it_ends(world, guests):
    for guest in guests:
        world.http.put(f"/characters/{guest}").raise_for_status()
    command = [REALIZER, "listen", "--url", world.url, "--sound", "pcm", "--format", "json"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process,
        ThreadPoolExecutor() as t,
    ):
        try:
            assert process.stdout.read(2) == bytes(2)
            sound, events = t.submit(process.stdout.read), world.events()
            world.post(block(speech("Hello.") + '<wait id="w" start="s:end" duration="0.5"/>'))
            sent = until(events, "b:end")
            assert [json.loads(process.stderr.readline()) for _ in sent] == sent
        finally:
            world.http.delete(world.url)
        assert process.wait(PATIENCE) == 0
    r = Realizer(idle=False, physics=False)
    r.perform(HELLO)
    spoken = np.trim_zeros(np.concatenate([tick.frames["default"].audio for tick in r.run()]))
    assert len(spoken) > 4000
    assert np.array_equal(np.trim_zeros(np.frombuffer(sound.result(), "<i2")), spoken)


def test_without_the_extra_it_says_what_to_do(realizer, world, monkeypatch):
    monkeypatch.setitem(sys.modules, "miniaudio", None)
    assert "bml-realizer[sound]" in realizer("listen", "--url", world.url, status=1).stderr
    assert "unknown world" in realizer("listen", "--url", f"{world.url}x", "--sound", "none", status=1).stderr


def test_a_device_gets_the_samples_in_order(monkeypatch):
    miniaudio = pytest.importorskip("miniaudio")
    played, samples = [], np.arange(1, 4801, dtype="<i2").tobytes()

    class Silent(miniaudio.PlaybackDevice):
        def __init__(self, **settings):
            super().__init__(**settings | {"backends": [miniaudio.Backend.NULL]})

        def _data_callback(self, device, output, input, count):
            super()._data_callback(device, output, input, count)
            played.append(bytes(miniaudio.ffi.buffer(output, 2 * count)))

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Silent)
    with speaker() as play:
        play(samples + bytes(4800))
        deadline = time.monotonic() + PATIENCE
        while samples not in b"".join(played):
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_the_buffer_gathers_a_little_and_never_lags_far():
    buffer, ramp = JitterBuffer(), np.arange(1, 24_001, dtype="<i2")
    buffer.add(ramp[:400].tobytes())
    assert buffer.take(400) == bytes(800)
    buffer.add(ramp[400:2000].tobytes())
    assert buffer.take(400) == ramp[:400].tobytes()
    buffer.add(ramp[2000:].tobytes())
    assert np.frombuffer(buffer.take(1), "<i2")[0] > 22_000
