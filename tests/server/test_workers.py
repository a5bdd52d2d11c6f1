"""Worlds spread over processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from server.remote import BRIEF, ENDLESS, Remote, block, chatter, messages, narrow, problem, speech, until
from server.worker_checks import check_a_death, descendants, made, made_on_both_workers, pids_by_world
from serving import PATIENCE, REALIZER, Service
from websockets.exceptions import ConnectionClosed, InvalidStatus


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workers")


@pytest.fixture(scope="module")
def running(folder):
    (folder / "realizer.toml").write_text(
        "workers = 2\nmotion_units = ['mine']\n[limits]\nworlds_in_worker = 3\nseconds_unread = 1.5"
    )
    (folder / "mine").mkdir()
    with Service(cwd=folder) as running:
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def service(running):
    with Remote(running.url) as remote:  # The load that another test has left would have worlds refused.
        wait_until(lambda: all(worker["load"] < 0.5 for worker in remote.get("/workers")))
    yield running.url
    with Remote(running.url) as remote:
        for name in remote.get("/worlds"):
            remote.http.delete(f"/worlds/{name}").raise_for_status()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_routes_are_those_of_one_process(service, world):
    assert world.post(block(speech("Hello.")), wait="end").json()["status"] == "DONE"
    assert problem(world.post("<bml"), 400)["line"] == 1
    problem(world.post(b" " * 2_000_000), 413)
    assert world.http.get("/characters/default/avatar").content.startswith(b"glTF")
    with Remote(service) as remote, Remote(f"{service}/worlds/defualt") as missing:
        assert "<title>" in remote.http.get("/").text
        assert "'default'" in problem(missing.post(block(BRIEF)), 404)["detail"]
        with pytest.raises(InvalidStatus):
            missing.socket()
        assert remote.http.get("/state", headers={"Origin": "https://elsewhere.example"}).status_code == 403
        assert remote.metrics()['realizer_worlds{worker="0"}'] + remote.metrics()['realizer_worlds{worker="1"}'] == 2


def test_worlds_go_to_the_least_loaded_worker_until_all_are_full(service):
    with Remote(service) as remote:
        for name in "abcde":
            remote.http.put(f"/characters/{name}", json={}).raise_for_status()
        viewer = remote.socket("/frames")
        wait_until(lambda: (workers := remote.get("/workers"))[0]["load"] > workers[1]["load"] + 0.03)
        assert [remote.http.put(f"/worlds/{name}").status_code for name in "aba"] == [201, 201, 200]
        assert [worker["worlds"] for worker in remote.get("/workers")] == [["default"], ["a", "b"]]
        viewer.close()  # From here on only the count of worlds is to fill a worker, however busy the machine is.
        wait_until(lambda: remote.get("/workers")[0]["load"] < 0.5)
        assert [remote.http.put(f"/worlds/{name}").status_code for name in "cde"] == [201] * 3

        refusal = remote.http.put("/worlds/f")
        assert "at most 3 worlds" in problem(refusal, 503)["detail"]
        assert refusal.headers["retry-after"]
        remote.http.delete("/worlds/b").raise_for_status()
        assert remote.http.put("/worlds/f").status_code == 201


def test_a_reader_that_stops_holds_up_no_other_and_resumes(world, running):
    with narrow(world, "/ws") as stuck:
        for number in range(4):
            chatter(world, f"b{number}")
        running.await_log("a client that has stopped reading is cut off")
        seen = []
        with pytest.raises(ConnectionClosed):
            seen.extend(messages(stuck))
    seen += until(messages(world.socket(f"/ws?since={seen[-1]['seq']}")), "b3:end")
    assert [message["seq"] for message in seen] == list(range(1, world.get("/state")["seq"] + 1))


def test_when_a_worker_dies_its_worlds_begin_again_and_the_others_play_on(service, running, folder):
    with ExitStack() as stack:  # Each worker finds the file in its own time, and warns its worlds.
        worlds = made_on_both_workers(service, stack, ["first", "second"]).values()
        feedback = [messages(world.socket()) for world in worlds]
        (folder / "mine/broken.xml").write_text("<KeyPoses")
        assert all("the last good version stays" in next(told)["message"] for told in feedback)
        for world in worlds:
            world.http.delete(world.url).raise_for_status()
    running.await_log("the last good version stays")
    check_a_death(service)
    running.await_log("a new worker does without it")


def test_the_pages_need_no_worker(service):
    pid = pids_by_world(service)["default"]
    os.kill(pid, signal.SIGSTOP)
    try:
        with Remote(service) as remote:
            paths = ("/", "/playground/main.js", "/docs", "/examples")
            assert [remote.http.get(path).status_code for path in paths] == [200] * 4
    finally:
        os.kill(pid, signal.SIGCONT)


def test_idle_worlds_expire_and_a_signal_leaves_nothing_behind(tmp_path):
    (tmp_path / "realizer.toml").write_text("[limits]\nidle_world_seconds = 2")
    with Service("--workers", 1, cwd=tmp_path) as service, made(service.url, "used") as used:
        talker = used.socket()
        talker.send(block(speech("Hi") + ENDLESS))
        renewals = []

        def renew():
            renewals.append(used.http.put(f"{service.url}/worlds/kept").status_code)
            return renewals

        renew()
        made(service.url, "left").close()
        wait_until(lambda: renew() and "left" not in pids_by_world(service.url))
        assert pids_by_world(service.url).keys() == {"default", "used", "kept"}
        assert len(renewals) > 1
        assert renewals.count(201) == 1
        until(messages(talker), "b:start")
        children = descendants(service.process.pid)

        os.kill(pids_by_world(service.url)["used"], signal.SIGTERM)  # systemd signals all processes of a service.
        service.process.terminate()

        assert until(messages(talker), "b:end")[-1]["status"] == "INTERRUPTED"
        assert service.wait() == -signal.SIGTERM
    assert service.log == f"realizer is ready at {service.url}\n"
    assert len(children) == 2
    for pid in children:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_worker_with_too_much_load_takes_no_more_worlds(tmp_path):
    (tmp_path / "realizer.toml").write_text("[limits]\nworker_load = 0.02")
    with Service(cwd=tmp_path) as service, Remote(service.url) as world:
        world.socket("/frames")
        for number in range(10):  # With so many it is stepped apart, and there is no batch.
            world.http.put(f"/characters/c{number}", json={}).raise_for_status()
        wait_until(lambda: world.get("/workers")[0]["load"] > 0.05)
        assert "2% of each worker's time" in problem(world.http.put("/worlds/more"), 503)["detail"]
        assert world.post(block(BRIEF), wait="end").json()["status"] == "DONE"


def test_what_keeps_a_worker_from_starting_is_said(tmp_path):
    (tmp_path / "broken.glb").write_bytes(b"no avatar")
    command = [REALIZER, "serve", "--port", "0", "--workers", "1", "--avatar", "broken.glb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "broken.glb" in line


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_only_the_workers_load_the_compiler(running, service):
    with Remote(service) as world:
        world.post(block(speech("Hi")), wait="end")
        workers = {worker["pid"] for worker in world.get("/workers")}
    everyone = [running.process.pid, *descendants(running.process.pid)]
    assert {pid for pid in everyone if "llvmlite" in Path(f"/proc/{pid}/maps").read_text()} == workers
    assert len(everyone) > 1 + len(workers)
