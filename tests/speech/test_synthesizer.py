import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from realizer.base.errors import RealizerError
from realizer.speech.synthesizer import TIME_LIMIT, Synthesizer, shared_synthesizer

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def own():
    with closing(Synthesizer()) as synthesizer:
        assert synthesizer.worker_pid is None
        synthesizer.request("Ready").result(60)
        yield synthesizer


def test_a_cached_text_is_finished_at_once(say):
    first = say("Once more")
    assert shared_synthesizer().request("Once more", "EN-US").result(0) is first


def test_the_cache_forgets_what_was_not_used_for_longest(say):
    speech = say("Once more")
    with closing(Synthesizer(cache_bytes=round(2.8 * (speech.samples.nbytes + speech.visemes.nbytes)))) as small:
        texts = ["Once more", "Once more.", "Once more", "once more", "Once more " * 5]
        a, b, _, c, large = (small.request(text).result(60) for text in texts)
        assert small.request("Once more").result(0) is a
        assert small.request("once more").result(0) is c
        assert small.request("Once more " * 5).result(60) is not large
        assert small.request("Once more.").result(60) is not b


def test_threads_get_their_own_answers(say):
    texts = [f"Thread {number % 6}" for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert [utterance.text for utterance in pool.map(say, texts)] == texts


@pytest.mark.parametrize(("tag", "name"), [("de-DE", "de"), ("NL", "nl"), ("fr_FR", "fr"), ("zh-CN", "cmn")])
def test_a_language_tag_finds_its_voice(say, tag, name):
    assert name in shared_synthesizer().voices()
    assert np.array_equal(say("12", tag).samples, say("12", name).samples)
    assert not np.array_equal(say("12", tag).samples, say("12").samples)


def test_an_unknown_voice_names_the_nearest(say):
    with pytest.raises(RealizerError, match=r"unknown voice 'enus' \(did you mean 'en-us'\?\)"):
        say("Hello", "enus")


@posix_only
def test_a_request_in_flight_is_shared_and_outlives_ctrl_c(own):
    worker = own.worker_pid
    os.kill(worker, signal.SIGSTOP)
    future = own.request("Wait")
    assert own.request("Wait") is future
    assert not future.cancel()
    os.kill(worker, signal.SIGINT)
    os.kill(worker, signal.SIGCONT)
    assert future.result(60).words[0].text == "Wait"
    assert own.worker_pid == worker


@posix_only
def test_a_worker_that_hangs_fails_one_request(own):
    os.kill(own.worker_pid, signal.SIGSTOP)
    own.time_limit = 0.05
    with pytest.raises(RealizerError, match="took more than"):
        own.request("Again").result(60)
    own.time_limit = TIME_LIMIT
    assert own.request("Again").result(60).words


@posix_only
def test_a_worker_that_dies_fails_one_request(own, monkeypatch):
    worker = own.worker_pid
    with monkeypatch.context() as patch:
        patch.setattr("realizer.speech.process.send", lambda *_: os.kill(worker, signal.SIGKILL))
        with pytest.raises(RealizerError, match="died with status -9"):
            own.request("Again").result(60)
    assert own.request("Again").result(60).words


@posix_only
def test_closing_fails_what_waits_and_leaves_no_child(own):
    worker = own.worker_pid
    os.kill(worker, signal.SIGSTOP)
    futures = [own.request("One"), own.request("Two")]
    own.close()
    futures.append(own.request("Three"))
    assert all(isinstance(future.exception(0), RealizerError) for future in futures)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
