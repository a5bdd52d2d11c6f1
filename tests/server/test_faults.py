"""The service in this process, where a world can be made to fail or to take long."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import Request
from fastapi.testclient import TestClient
from server.remote import BRIEF, ENDLESS, block, problem, speech, until
from serving import PATIENCE
from starlette.websockets import WebSocketDisconnect

from realizer import Config
from realizer.base.limits import USUAL_LIMITS
from realizer.engine.request import PlanningRequest
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.engine.world import World
from realizer.server.app import create_app


@pytest.fixture
def client():
    with TestClient(create_app(Config()), "http://localhost") as client:
        client.put("/worlds/other")
        yield client


def socket(client, path):
    return client.websocket_connect(f"ws://localhost{path}")


def world_of(client, name):
    return client.app.state.directory.find(name)._world


def broken(*arguments):
    raise ZeroDivisionError("a secret")


def plays(client, world=""):
    return client.post(f"{world}/bml?wait=end", content=block(BRIEF, "brief")).json()["status"] == "DONE"


@pytest.mark.parametrize("behaviors", [1, 101], ids=["in the batch", "apart"])
@pytest.mark.parametrize("part", ["engine", "player"])
def test_a_world_that_raises_is_ended_with_its_feedback_and_the_rest_play_on(client, caplog, part, behaviors):
    client.post("/bml", content=block(ENDLESS, "innocent"))
    with socket(client, "/worlds/other/ws") as talker:
        talker.send_text(block("".join(f'<wait id="w{n}" duration="99"/>' for n in range(behaviors))))
        until(iter(talker.receive_json, None), "b:start")
        world = world_of(client, "other")
        setattr(*((world, "catch_up") if part == "engine" else (world.character().motor, "advance")), broken)
        client.post("/worlds/other/resume")  # Any command makes the next step due.
        *_, warning, end = until(iter(talker.receive_json, None), "b:end")
        with pytest.raises(WebSocketDisconnect):
            talker.receive_json()
    assert "this world has failed" in warning["message"]
    assert end["status"] == "INTERRUPTED"
    assert plays(client)
    assert client.get("/blocks/innocent").json()["status"] == "IN_EXEC"
    assert client.get("/worlds").json() == ["default"]
    assert "world 'other', blocks ['b']" in caplog.text
    assert "ZeroDivisionError" in caplog.text


def test_the_default_world_begins_anew(client):
    failing = world_of(client, "default")
    failing.catch_up = broken
    client.post("/resume")
    for _ in range(100):
        assert plays(client, "/worlds/other")
        if world_of(client, "default") is not failing:
            break
    assert plays(client)


@pytest.mark.parametrize("place", [(ScheduledBlock, "warn"), (World, "submit")])
def test_a_fault_in_planning_costs_only_its_block(client, monkeypatch, caplog, place):
    client.post("/bml", content=block(ENDLESS, "innocent"))
    with socket(client, "/ws") as talker, monkeypatch.context() as patch:
        patch.setattr(*place, broken)
        assert "secret" not in problem(client.post("/bml", content=block(BRIEF)), 500)["detail"]
        assert any("log" in message.get("message", "") for message in iter(talker.receive_json, None))
    assert plays(client)
    assert client.get("/blocks/innocent").json()["status"] == "IN_EXEC"
    assert "world 'default', blocks" in caplog.text


@pytest.mark.parametrize(
    ("slow", "verb", "path"), [("submit", "POST", "/worlds/other/bml"), ("__init__", "PUT", "/worlds/new")]
)
def test_a_world_goes_on_while_another_plans_or_loads(client, monkeypatch, slow, verb, path):
    begun, played, work = threading.Event(), threading.Event(), getattr(World, slow)

    def held_up(*arguments, **options):
        if not begun.is_set():
            begun.set()
            assert played.wait(PATIENCE), "the worlds stood still"
        return work(*arguments, **options)

    monkeypatch.setattr(World, slow, held_up)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(client.request, verb, path, content=block(BRIEF))
        assert begun.wait(PATIENCE)
        state = pool.submit(client.get, "/worlds/other/state")
        assert plays(client)
        played.set()
        assert answer.result().is_success
        assert state.result().is_success


def test_a_world_that_is_costly_to_step_is_found_and_set_apart(client, monkeypatch):
    monkeypatch.setattr("realizer.server.served_world._MOST_SKIPPED_FRAMES", 3)
    world, on_threads = world_of(client, "other"), threading.Semaphore(0)
    take, ticker = world.outbox.take, client.portal.call(threading.current_thread)
    places = []

    def costly():
        sum(range(3_000_000))
        places.append(threading.current_thread() is ticker)
        on_threads.release()
        return take()

    world.outbox.take = costly
    assert all(on_threads.acquire(timeout=PATIENCE) for _ in range(10))
    assert not any(places[4:])


def test_a_block_that_waited_for_its_speech_is_freed_with_no_garbage_collection(client):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        client.post("/bml", content=block(speech("No other test has had this spoken."))).raise_for_status()
        client.delete("/blocks/b").raise_for_status()
        assert plays(client)
        gc.collect()
        assert not any(isinstance(each, PlanningRequest | ScheduledBlock) for each in gc.garbage)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_a_new_route_has_a_bounded_body_and_rate_without_asking():
    with TestClient(create_app(Config(limits={"messages_a_second": 2})), "http://localhost") as client:
        client.put("/worlds/other")
        try_a_new_route(client)


def try_a_new_route(client):
    @client.app.post("/new")
    async def new(request: Request):
        return len(await request.body())

    assert client.post("/new", content=bytes(USUAL_LIMITS.command_bytes)).json() == USUAL_LIMITS.command_bytes
    problem(client.post("/new", content=bytes(USUAL_LIMITS.command_bytes + 1)), 413)
    refusal = next(answer for answer in (client.post("/new") for _ in range(100)) if not answer.is_success)
    assert "messages a second" in problem(refusal, 429)["detail"]
    assert refusal.headers["retry-after"] == "1"
    assert client.get("/worlds/other/clock").is_success
    assert client.get("/healthz").is_success
