"""What a service takes on when its ticks are late, and when they are not."""

import os
import signal
import time
from contextlib import contextmanager
from threading import Event, Thread

import pytest
from server.remote import BRIEF, Remote, block, problem, received
from serving import PATIENCE, Service
from websockets.exceptions import InvalidStatus


@contextmanager
def throttled(pid):
    """As under a container's quota: the process runs for 20 ms in every 60. That takes none of its CPU time."""
    done = Event()

    def throttle():
        while not done.wait(0.02):
            os.kill(pid, signal.SIGSTOP)
            time.sleep(0.04)
            os.kill(pid, signal.SIGCONT)

    (thread := Thread(target=throttle)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def await_readiness(service, status):
    deadline = time.monotonic() + PATIENCE
    while (answer := service.http.get("/readyz")).status_code != status:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return answer


@pytest.mark.parametrize("options", [[], ["--workers", 1]], ids=["one process", "workers"])
def test_late_ticks_keep_out_new_viewers_and_worlds_but_not_the_first_few(options):
    with Service(*options) as running, Remote(running.url) as service:
        for number in range(25):
            service.http.put(f"/worlds/w{number}").raise_for_status()
        viewers = []
        with throttled(service.get("/workers")[0]["pid"]):
            service.post(block('<wait id="w" duration="0.4"/>'), wait="end")
            assert service.get("/readyz") == {"status": "ready"}
            with pytest.raises(InvalidStatus) as refusal:
                for number in range(25):
                    viewers.append(service.socket(f"/worlds/w{number}/frames?fps=1"))
            assert (refusal.value.response.status_code, refusal.value.response.headers["retry-after"]) == (503, "5")
            assert len(viewers) == 20
            assert "ticks are late" in problem(service.http.put("/worlds/more"), 503)["detail"]
            assert "ticks are late" in problem(await_readiness(service, 503), 503)["detail"]

            assert service.get("/healthz")
            assert service.http.put("/worlds/w0").status_code == 200
            assert service.post(block(BRIEF), wait="end").json()["status"] == "DONE"
            assert all(next(received(viewer)) for viewer in viewers)

            viewers.pop().close()
            await_readiness(service, 200)
            assert service.socket("/frames")
    assert "Traceback" not in running.log, running.log


def test_by_default_a_process_takes_as_many_worlds_as_a_core_carries():
    with Service() as running, Remote(running.url) as service:
        answers = [service.http.put(f"/worlds/w{number}") for number in range(125)]
        assert [answer.status_code for answer in answers] == [201] * 119 + [503] * 6
        assert "at most 120 worlds" in problem(service.http.get("/readyz"), 503)["detail"]
        service.http.delete("/worlds/w0").raise_for_status()
        assert service.get("/readyz")
