"""Readers that fall behind, a service that stalls, and what its metrics say."""

import json
import signal
import time

import pytest
from memory import capped
from server.remote import BRIEF, block, chatter, decode, messages, narrow, received, until
from serving import PATIENCE, Service
from websockets.exceptions import ConnectionClosed


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slowness")
    (folder / "realizer.toml").write_text("[limits]\nremembered_feedback = 2000\nseconds_unread = 1.5")
    with Service(cwd=folder) as running, capped(running.process.pid):
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def service(running):
    return running.url


def grown(world, before, metric):
    """Over all its labels."""
    return sum(value - before.get(name, 0) for name, value in world.metrics().items() if name.startswith(metric))


def test_a_reader_that_stops_is_cut_off_and_resumes_with_nothing_lost(world, running):
    with narrow(world, "/ws") as stuck:
        for number in range(4):
            chatter(world, f"b{number}")
        running.await_log(f"world '{world.url.rpartition('/')[2]}': a client that has stopped reading is cut off")
        seen = []
        with pytest.raises(ConnectionClosed):
            seen.extend(messages(stuck))
    last = world.get("/state")["seq"]
    assert 0 < len(seen) < last
    seen += until(messages(world.socket(f"/ws?since={seen[-1]['seq']}")), "b3:end")
    assert [message["seq"] for message in seen] == list(range(1, last + 1))


def test_a_reader_that_is_too_far_behind_is_told_how_much_it_lost(world):
    for number in range(6):
        chatter(world, f"b{number}")
    notice, *rest = until(world.events("/feedback?since=10"), "b5:end")
    assert notice["type"] == "warningFeedback"
    assert notice["lost"] == notice["seq"] - 10 > 0
    assert [message["seq"] for message in rest] == list(range(notice["seq"] + 1, world.get("/state")["seq"] + 1))
    assert f"{notice['lost']} messages" in next(received(world.socket("/ws?since=10&format=xml")))


def test_a_slow_viewer_skips_poses_and_no_sound(world):
    with narrow(world, "/frames?format=json") as viewer:
        header = json.loads(viewer.recv(PATIENCE))
        first = decode(viewer.recv(PATIENCE), header)
        frames = [first]
        while frames[-1].time < first.time + 3:
            time.sleep(0.05)
            frames.append(decode(viewer.recv(PATIENCE), header))
    assert len(frames) < 3 * 60 * 0.8
    assert [frame.sample for frame in frames[1:]] == [frame.sample + len(frame.audio) for frame in frames[:-1]]


def test_after_a_stall_the_clock_catches_up_and_every_point_is_reported(world, running):
    feedback, before = messages(world.socket()), world.metrics()
    nods = "".join(f'<head id="h{n}" lexeme="NOD" start="{0.2 * n + 0.1}"/>' for n in range(3))
    prediction, clock = world.post(block(nods)).json()["prediction"], world.get("/clock")
    running.process.send_signal(signal.SIGSTOP)
    time.sleep(1.2)
    running.process.send_signal(signal.SIGCONT)

    reported = {m["id"]: m["time"] for m in until(feedback, "b:end") if m["type"] == "syncPointProgress"}
    planned = {f"b:{name}:{p}": t for name, points in prediction["behaviors"].items() for p, t in points.items()}
    assert reported == pytest.approx(planned)
    later = world.get("/clock")
    assert later["time"] - clock["time"] == pytest.approx((later["posixTime"] - clock["posixTime"]) / 1000, abs=0.02)
    assert grown(world, before, "realizer_tick_lateness_seconds_sum") > 1


def test_metrics_count_ticks_plans_blocks_and_warnings(world):
    before = world.metrics()
    world.post("<bml")
    world.post(block(BRIEF + '<gaze id="g" target="moon"/>'), wait="end")
    for status in ("DONE", "REFUSED"):
        assert grown(world, before, f'realizer_blocks_total{{status="{status}"}}') == 1
    assert grown(world, before, "realizer_warnings_total") == 2
    assert grown(world, before, "realizer_planning_seconds_count") == 1
    assert grown(world, before, "realizer_tick_seconds_sum") > 0
    assert world.metrics()["realizer_worlds"] == 2
