"""What needs a service of its own: its settings, its log and its end."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from formats.avatar_files import stick_figure
from server.remote import ENDLESS, Remote, ask, block, messages, received, slow_speech, speech, until
from server.worker_checks import descendants
from serving import Service
from websockets.exceptions import ConnectionClosed


@pytest.mark.parametrize(("sign", "status"), [(signal.SIGTERM, -signal.SIGTERM), (signal.SIGINT, 130)])
def test_a_signal_ends_blocks_with_feedback_and_leaves_nothing_behind(sign, status):
    with Service() as service, Remote(service.url) as world, ThreadPoolExecutor() as pool:
        talker, events, viewer = world.socket(), world.events(), world.socket("/frames")
        waiting = pool.submit(world.post, block(speech("Hi") + ENDLESS), wait="end")
        until(messages(talker), "b:start")
        (worker,) = descendants(service.process.pid)
        queued = [f"q{number}" for number in range(300)]
        for name in queued:
            talker.send(block(ENDLESS, name, composition="APPEND"))
        until(messages(talker), queued[-1])
        talker.send(block(slow_speech(), "unspoken"))
        ask(talker, op="clock")

        os.killpg(service.process.pid, sign)

        ends = {m["id"]: m["status"] for m in events if m["type"] == "blockProgress" and m["id"].endswith(":end")}
        assert ends.keys() == {f"{name}:end" for name in ("b", *queued, "unspoken")}
        assert ends["b:end"] == waiting.result().json()["status"] == "INTERRUPTED"
        until(messages(talker), list(ends)[-1])
        with pytest.raises(ConnectionClosed):
            list(received(viewer))
        assert service.wait() == status
    assert service.log == f"realizer is ready at {service.url}\n"
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_signal_ends_a_service_that_is_still_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    service = Service()
    try:
        service.await_log("compiling")
    finally:
        service.__exit__()
    assert service.process.returncode == 128 + signal.SIGTERM
    assert "ready" not in service.log


def test_settings_reach_every_world_and_clients_that_leave_are_not_logged(tmp_path):
    (tmp_path / "stick.glb").write_bytes(stick_figure().data())
    (tmp_path / "realizer.toml").write_text('voice = "de"\navatar = "stick.glb"\n')
    with Service("--voice", "fr", cwd=tmp_path) as service, Remote(service.url) as world:
        address = httpx.URL(service.url)
        with socket.create_connection((address.host, address.port)) as half_sent:
            half_sent.sendall(b"POST /bml HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n<bml")
            world.get("/healthz")
        with Remote(service.url) as leaving:
            leaving.events()
            next(received(leaving.socket("/frames")))
            leaving.socket().send(block(slow_speech()))
        with pytest.raises(httpx.ReadTimeout):
            world.http.post("/bml?wait=end", content=block(ENDLESS, "awaited"), timeout=httpx.Timeout(60, read=0.05))
        until(world.events("/feedback?since=0"), "b:start")

        assert world.http.delete("/worlds/default").status_code == 204
        world.http.put("/worlds/other")
        for state in (world.get("/state"), world.get("/worlds/other/state")):
            standing = {"position": [0, 0, 0], "heading": 0, "driven": False}
            assert state["characters"] == {"default": {"avatar": "stick.glb", "voice": "fr", **standing}}
            assert state["blocks"] == {}
    *warnings, last = service.log.splitlines()
    assert warnings
    assert all(line.startswith("stick.glb: warning: ") for line in warnings)
    assert last == f"realizer is ready at {service.url}"
