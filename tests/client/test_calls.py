import asyncio
import inspect
import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from server.remote import BRIEF, ENDLESS, block, received, speech, until
from serving import PATIENCE
from stage import ms

from realizer import AsyncClient, BmlError, Client, Realizer, RealizerError
from realizer.bml.feedback import Status
from realizer.client import clock
from realizer.client.progress import BlockTracker


@pytest.fixture
def r(world):
    with Client(world.url) as client:
        yield client


@pytest.mark.parametrize("client", [Client, AsyncClient])
def test_it_has_the_calls_of_a_realizer_but_for_those_that_take_code(client):
    def arguments(call):
        return [(each.name, each.kind, each.default) for each in inspect.signature(call).parameters.values()][1:]

    for name, call in inspect.getmembers(Realizer, inspect.isfunction):
        if name[0] != "_" and name not in ("add_voice", "add_motion_unit"):
            assert arguments(getattr(client, name)) == arguments(call), name


def test_commands_reach_the_world(r, world):
    r.set_target("door", np.array([2, 1, 3]))
    r.anticipate("you", {"go": None})
    plan = r.perform(block('<gaze id="look" target="door" start="you:go" end="you:go+0.2"/>')).prediction
    assert plan.behaviors["look"]["start"] is None
    r.perform(block(ENDLESS, "long").encode("utf-16"))
    r.wait_for("long:start")
    r.pause()
    r.resume()
    r.interrupt("long")
    r.anticipate("you", {"go": (go := r.time + 0.5)})
    told = {message.id: message for tick in r.run() for message in tick.feedback}
    assert told["long:end"].status is Status.INTERRUPTED
    assert told["b:end"].status is Status.DONE
    start = told["b:look:start"]
    assert plan.global_start + (start.target_time or start.time) == ms(go)
    r.remove_target("door")
    r.remove_anticipator("you")
    r.add_anticipator("drum", "tempo-tracker")
    r.observe("drum", {}, r.time)
    state = world.get("/state")
    assert ("door" in state["targets"], list(state["anticipators"])) == (False, ["drum"])
    assert r.skeleton().offsets == pytest.approx(Realizer().skeleton().offsets)
    assert "[nod]" in r.prompt()


def test_a_character_is_added_driven_and_removed(r, world):
    r.add_character("guest", position=np.array([2, 0, 0]), heading=1)
    frames = map(json.loads, received(world.socket("/frames?format=json&characterId=guest&fps=10")))
    smile = next(frames)["faceNames"].index("mouthSmileLeft")
    r.drive(face={"mouthSmileLeft": np.float32(1)}, audio=np.full((4800, 1), 0.25), hold=PATIENCE, character="guest")
    assert any(2**13 in frame["audio"] for frame in frames)
    assert next(frame for frame in frames if frame["face"][smile] > 0.9)["root"][0] == pytest.approx(2, abs=0.1)
    r.remove_character("guest")
    assert list(world.get("/state")["characters"]) == ["default"]


def test_refusals_are_those_of_a_realizer_and_the_client_goes_on(r):
    with pytest.raises(BmlError, match="unknown target 'door'") as refusal:
        r.perform(block('<gaze id="look" target="door"/>'))
    assert (refusal.value.warning, refusal.value.line) == ("NO_SUCH_TARGET", 2)
    for call, cause in [
        (lambda: r.observe("you", {}), "unknown anticipator 'you'"),
        (lambda: r.set_target("door", (0, float("nan"), 0)), "finite"),
        (lambda: r.say("\ud800"), "cannot be sent"),
        (lambda: r.add_anticipator("mine", object()), "pass what it predicts"),
        (lambda: r.wait_for("b:stroke"), "is no point"),
        (lambda: r.perform("x" * 2_100_000), "too long|was cut"),
    ]:
        with pytest.raises(RealizerError, match=cause):
            call()
    assert r.perform(block(BRIEF)).id == "b"
    r.close()
    with pytest.raises(ConnectionError, match="closed"):
        r.pause()


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "127.0.0.1:port", "127.0.0.1:99999", ""])
def test_a_bad_address_is_named(url):
    with pytest.raises(RealizerError, match="is no address"):
        Client(url)


def test_a_point_is_waited_for_in_the_latest_block_of_its_id(r):
    r.perform(block(BRIEF))
    first = r.wait_for("b:end")
    assert r.wait_for("b:w:start").seq < first.seq
    r.perform(block(ENDLESS))
    assert r.wait_for("b:w:start").seq > first.seq
    with pytest.raises(TimeoutError):
        r.wait_for("b:end", seconds=0.05)
    r.interrupt()
    with pytest.raises(RealizerError, match=r"INTERRUPTED.*did you mean 'b:w:start'"):
        r.wait_for("b:w:strat")
    assert next(r.feedback()).seq == 1


def test_run_waits_for_nothing_endless_or_preplanned(r, world):
    r.perform(block(BRIEF, "later", **{"xmlns:a": "http://www.asap-project.org/bmla", "a:preplan": "true"}))
    r.perform(block('<controller xmlns="http://hmi.ewi.utwente.nl/bmlt" id="c" name="leftarmhang"/>' + BRIEF))
    assert "b:w:end" in [message.id for tick in r.run() for message in tick.feedback]
    assert set(world.get("/state")["blocks"]) == {"later", "b"}


def test_a_block_that_is_about_to_start_is_not_taken_for_a_preplanned_one():
    local, courses = Realizer(), BlockTracker()
    preplan = {"xmlns:a": "http://www.asap-project.org/bmla", "a:preplan": "true"}
    waiting = block('<wait id="w" start="x:y" duration="1"/>', "open")
    for bml in (block(BRIEF, "later", **preplan), block(BRIEF), waiting):
        local.anticipate("x", {"y": None})
        courses.follow(local.perform(bml).prediction.to_dict())
    assert {name: course.is_preplanned for name, course in courses.by_block.items()} == {
        "later": True,
        "b": False,
        "open": False,
    }


def test_the_playground_s_address_leads_to_its_world(world):
    with Client(world.url.replace("/worlds/", "/?embed&world=")) as r:
        r.set_target("door", (1, 2, 3))
    assert "door" in world.get("/state")["targets"]


def test_with_asyncio_the_feedback_is_what_the_service_sent(world):
    async def talk():
        async with AsyncClient(world.url) as r:
            await asyncio.gather(r.perform(block(speech("Hi.") + "<nod/>")), r.say("Yes.", id="u"))
            ends = asyncio.gather(r.wait_for("b:end"), r.wait_for("u:end"))
            told = [message async for tick in r.run() for message in tick.feedback]
            return told, await ends

    events = world.events()
    told, ends = asyncio.run(talk())
    sent = until(events, max(ends, key=lambda end: end.seq).id)
    assert [message.to_dict() for message in told] == [{k: v for k, v in m.items() if k != "posixTime"} for m in sent]
    assert {"warningFeedback", "wordProgress"} <= {message.type for message in told}


def test_the_clock_runs_with_the_world_s(r, world):
    began = r.time
    list(r.run(0.3))
    before, estimate, after = world.get("/clock")["time"], r.time, world.get("/clock")["time"]
    assert estimate >= began + 0.3
    assert before - 0.25 < estimate < after + 0.25


@given(st.lists(st.tuples(st.floats(0, 0.5), st.floats(0, 0.5)), min_size=1, max_size=15), st.data())
def test_one_quick_reading_outweighs_any_slow_ones(delays, data):
    delays.insert(data.draw(st.integers(0, len(delays))), (0, 0))
    estimate, began = clock.Clock(), clock.monotonic() - 100
    for asked, (there, back) in enumerate(delays):
        estimate.note(asked + 0.02 + there, began + asked, began + asked + 0.04 + there + back)
    assert clock.monotonic() - began - 1e-6 <= estimate.now() <= clock.monotonic() - began + 1e-6


def test_a_client_starts_without_the_engine():
    code = "import sys; from realizer import Client; sys.exit('realizer.engine.world' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
