"""What must hold of a service with two workers, be they processes or Ray's actors."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from formats.avatar_files import stick_figure
from server.remote import ENDLESS, Remote, ask, block, decode, messages, problem, received, speech, until
from serving import PATIENCE


def descendants(pid):
    """The command of each, by its process id."""
    rows = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
    processes = [
        (int(child), int(up), args) for child, up, args in (r.split(None, 2) for r in rows.stdout.splitlines())
    ]
    found, parents = {}, {pid}
    while parents:
        found |= (children := {child: args for child, up, args in processes if up in parents})
        parents = set(children)
    return found


def made(url, name):
    world = Remote(f"{url}/worlds/{name}")
    assert world.http.put(world.url).status_code == 201
    return world


def pids_by_world(url):
    with Remote(url) as service:
        return {name: worker["pid"] for worker in service.get("/workers") for name in worker["worlds"]}


def made_on_both_workers(url, stack, names):
    """These worlds by name, and as many more as it takes for each worker to have one. They go where the measured
    load is lower, so any number may go to the same worker."""
    worlds = {name: stack.enter_context(made(url, name)) for name in names}
    while len({pid for name, pid in pids_by_world(url).items() if name in worlds}) < 2:
        name = f"more{len(worlds)}"
        worlds[name] = stack.enter_context(made(url, name))
    return worlds


def check_a_death(url):
    """One worker is killed in the middle of a block."""
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        worlds = made_on_both_workers(url, stack, ["one", "two", "three"])
        pids = pids_by_world(url)
        spared = worlds[next(name for name in worlds if pids[name] != pids["one"])]
        struck = worlds["one"]

        struck.http.put("/assets/stick.glb", content=stick_figure().data()).raise_for_status()
        casting = {"avatar": "stick.glb", "voice": "de", "position": [1, 0, 2], "heading": 0.5}
        struck.http.put("/characters/ada", json=casting).raise_for_status()
        struck.http.put("/targets/door", json={"position": [3, 1, 3], "size": [1, 2, 1]}).raise_for_status()
        struck.http.delete("/targets/bluebox").raise_for_status()
        talker, events, viewer = struck.socket(), struck.events(), struck.socket("/frames")
        waiting = pool.submit(struck.post, block(ENDLESS, "playing", characterId="ada"), wait="end")
        told = until(messages(talker), "playing:start")
        struck.post(block(ENDLESS, "queued", characterId="ada", composition="APPEND")).raise_for_status()
        told += until(messages(talker), "queued")
        before = struck.get("/state")

        spared_talker, spared_viewer = spared.socket(), spared.socket("/frames")
        header = json.loads(spared_viewer.recv(PATIENCE))
        spared.post(block(speech("Nothing happens to me.") + '<gesture id="g" lexeme="BEAT"/>')).raise_for_status()
        os.kill(pids["one"], signal.SIGKILL)

        assert "worker has died" in problem(waiting.result(), 503)["detail"]
        told += until(messages(talker), "queued:end")
        assert [message["seq"] for message in told] == list(range(1, len(told) + 1))
        assert until(events, "queued:end") == told
        assert {m["id"]: m["characterId"] for m in told if m.get("dropped") == "block"} == {
            "playing": "ada",
            "queued": "ada",
        }
        ends = {m["id"]: m["status"] for m in told if m["type"] == "blockProgress" and m["id"].endswith(":end")}
        assert ends == {"playing:end": "INTERRUPTED", "queued:end": "REVOKED"}

        after = struck.get("/state")
        assert after["characters"] == {
            "default": before["characters"]["default"],
            "ada": {**casting, "heading": pytest.approx(0.5), "driven": False},
        }
        assert (after["targets"], after["instance"], after["blocks"]) == (before["targets"], before["instance"], {})
        assert after["time"] > before["time"]
        assert abs(after["posixTime"] - before["posixTime"] - 1000 * (after["time"] - before["time"])) < 1000
        assert ask(talker, op="perform", bml=block(speech("Back."), "playing", characterId="ada"))["type"] == "result"
        assert until(messages(talker), "playing:end")[-1]["status"] == "DONE"
        shown = (decode(data, header) for data in received(viewer) if isinstance(data, bytes) and data[16] == 0)
        assert next(frame for frame in shown if frame.time > after["time"])

        unharmed = until(messages(spared_talker), "b:end")
        assert [message["seq"] for message in unharmed] == list(range(1, len(unharmed) + 1))
        assert unharmed[-1]["status"] == "DONE"
        assert not any(message["type"] == "warningFeedback" for message in unharmed)
        frames, now = [decode(spared_viewer.recv(PATIENCE), header)], spared.get("/clock")["time"]
        while frames[-1].time < now:
            frames.append(decode(spared_viewer.recv(PATIENCE), header))
        assert [frame.sample for frame in frames[1:]] == [frame.sample + len(frame.audio) for frame in frames[:-1]]
        assert any(frame.audio.any() for frame in frames)

        moved = {name for name, pid in pids_by_world(url).items() if pid != pids[name]}
        assert moved == {name for name, pid in pids.items() if pid == pids["one"]}
        assert spared.metrics()['realizer_lost_workers_total{worker="front"}'] == 1
