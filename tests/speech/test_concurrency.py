"""A voice makes several sentences at once. The voices here wait for each other, so nothing is timed."""

import os
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import numpy as np
import pytest
from server.remote import Remote
from serving import PATIENCE, serving
from stage import block, speech

from realizer import Realizer, RealizerError
from realizer.speech.messages import Speak
from realizer.speech.synthesizer import Synthesizer
from realizer.speech.voice_registry import VoiceRegistry

PLUGIN = """
    import os, pathlib, threading, time
    import numpy as np

    HERE = pathlib.Path(__file__).parent
    MEETINGS, CALLS = {}, []

    class Voice:
        def __init__(self, together=1, load=0):
            self.meeting = MEETINGS.setdefault(together, threading.Barrier(together, timeout=50))
            self.thread, loaded = threading.current_thread(), time.thread_time() + load
            while time.thread_time() < loaded:
                pass

        def speak(self, text):
            '''It is not thread-safe. The sound lasts as many tenths of a second as the text says.'''
            self.text = text
            assert self.thread is threading.current_thread()
            CALLS.append(text)
            with (HERE / "log").open("a") as log:
                print(os.getpid(), len(CALLS), text, file=log)
            while text.startswith("Wait") and not (HERE / text.split()[1]).exists():
                time.sleep(0.01)
            self.meeting.wait()
            time.sleep(0.02)
            CALLS.remove(text)
            return 0.5 * np.sin(np.arange(1_600 * int(self.text.split()[-1])) / 9), 16_000
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "plugin.py").write_text(textwrap.dedent(PLUGIN))
    (tmp_path / "log").touch()
    return tmp_path


@pytest.fixture
def synthesizer():
    with closing(Synthesizer()) as synthesizer:
        yield synthesizer


def voice(folder, **options):
    registry = VoiceRegistry(folder)
    registry.add("own", "plugin:Voice", options)
    return registry.find("own")


def calls(folder, at_least=0):
    """Of each call: its process, how many were under way, and its text."""
    deadline = time.monotonic() + PATIENCE
    while len(lines := (folder / "log").read_text().splitlines()) < at_least and time.monotonic() < deadline:
        time.sleep(0.01)
    return [(int(pid), int(count), text) for pid, count, text in (line.split(" ", 2) for line in lines)]


class Meeting:
    def __init__(self, together):
        self.meeting, self.active, self.most = threading.Barrier(together, timeout=50), [], 0

    def speak(self, text):
        self.active.append(text)
        self.meeting.wait()
        time.sleep(0.02)
        self.most = max(self.most, len(self.active))
        self.active.remove(text)
        return 0.5 * np.sin(np.arange(8_000) / 9), 16_000


def perform_with(own, speeches, **options):
    realizer = Realizer(idle=False, physics=False)
    realizer.add_voice("own", own, **options)
    realizer.add_character("default", voice="own")
    body = "".join(speech(f"Line {n}", f"s{n}", f'start="{n}"') for n in range(speeches))
    return realizer.perform(block(body)).warnings


def test_twenty_worlds_of_a_service_are_spoken_for_at_once_and_each_gets_its_own_sentence(folder):
    def length(tenths):
        with Remote(f"{url}/worlds/w{tenths}") as world:
            world.http.put(world.url).raise_for_status()
            answer = world.post(block(speech(f"A {tenths}"))).raise_for_status().json()
            return answer["prediction"]["behaviors"]["s"]["end"]

    (folder / "realizer.toml").write_text(
        'voice = "own"\nidle = false\n[voices]\nown = {kind = "plugin:Voice", together = 20, time_limit = 60}'
        "\n[limits]\nworker_load = 1"
    )
    with serving(cwd=folder) as url, ThreadPoolExecutor(20) as pool:
        assert list(pool.map(length, range(10, 30))) == pytest.approx(np.arange(10, 30) / 10, abs=0.02)
    assert len(calls(folder)) == 20


def test_twenty_worlds_with_one_object_do_not_wait_for_each_other():
    own = Meeting(20)
    with ThreadPoolExecutor(20) as pool:
        assert not any(pool.map(lambda _: perform_with(own, 1), range(20)))


def test_a_world_calls_an_object_one_at_a_time_unless_it_may_do_more():
    alone, together = Meeting(1), Meeting(3)
    assert perform_with(alone, 3) == perform_with(together, 3, concurrency=8) == []
    assert (alone.most, together.most > 1) == (1, True)


def test_the_concurrency_of_an_object_holds_for_all_its_worlds_together():
    own = Meeting(2)
    with ThreadPoolExecutor(6) as pool:
        assert not any(pool.map(lambda _: perform_with(own, 1, concurrency=2), range(6)))
    assert own.most == 2


@pytest.mark.parametrize("options", [{"concurrency": 1}, {"load": 1.1}], ids=["told", "loads a model"])
def test_a_class_that_cannot_do_more_gets_one_sentence_at_a_time(synthesizer, folder, options):
    own = voice(folder, **options)
    for future in [synthesizer.request(f"A {tenths}", own) for tenths in range(5, 9)]:
        future.result(PATIENCE)
    assert [count for _, count, _ in calls(folder)] == [1] * 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_call_that_hangs_costs_only_its_own_and_is_ended_when_the_others_are_done(synthesizer, folder):
    own = voice(folder)
    slow = synthesizer.request("Wait go 20", own)
    ((pid, _, _),) = calls(folder, 1)
    assert synthesizer.request("A 5", own).result(PATIENCE).words
    synthesizer.time_limit = 0.5
    with pytest.raises(RealizerError, match="took more than"):
        synthesizer.request("Wait ever 20", own).result(PATIENCE)
    (folder / "go").touch()
    assert slow.result(PATIENCE).duration == pytest.approx(2, abs=0.02)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    synthesizer.time_limit = PATIENCE
    assert synthesizer.request("A 6", own).result(PATIENCE).words


def test_speech_that_is_not_due_leaves_room_for_speech_that_is(synthesizer, folder):
    own, later = voice(folder, concurrency=4), time.monotonic() + 1_000
    queued = [synthesizer.submit(Speak(f"Wait go {tenths}", own), later) for tenths in range(20, 28)]
    calls(folder, 2)
    assert synthesizer.request("A 5", own).result(PATIENCE).words
    assert not any(future.done() for future in queued)
    (folder / "go").touch()
    assert not wait(queued, PATIENCE).not_done


def test_a_voice_is_started_and_checked_without_being_made_to_speak(synthesizer, folder):
    synthesizer.prepare(voice(folder)).result(PATIENCE)
    assert calls(folder) == []
    for options, cause in [
        ({"region": "north"}, "cannot make a 'plugin:Voice'"),
        ({"language": "xx"}, "language 'xx'"),
    ]:
        with pytest.raises(RealizerError, match=cause):
            synthesizer.prepare(voice(folder, **options)).result(PATIENCE)


@pytest.mark.parametrize("concurrency", [0, 1.5, "2", True, 100_000])
def test_a_concurrency_is_a_small_whole_number(concurrency):
    with pytest.raises(RealizerError, match="concurrency of the voice 'v' must be a whole number from 1 to"):
        Realizer().add_voice("v", Meeting(1), concurrency=concurrency)
