from concurrent.futures import ThreadPoolExecutor

import pytest
from server.remote import BRIEF, ENDLESS, block, until
from serving import PATIENCE
from viewer.line import Line

from realizer import Client, RealizerError

STAIRS = block("".join(f'<wait id="w{n}" start="{n / 20}" duration="0.05"/>' for n in range(40)))


@pytest.fixture
def line(service, world):
    with Line(service) as line:
        line.world = world.url.replace(service, line.url)
        yield line


def test_each_message_is_seen_exactly_once_though_the_connection_is_cut_mid_block(world, line):
    events, witnessed, seen = world.events(), [], []
    with Client(line.world) as r:
        r.perform(STAIRS)
        for message in r.feedback():
            seen.append((message.seq, message.id))
            if back_at := {"b:w2:start": "b:w10:start", "b:w25:start": "b:end"}.get(message.id):
                line.cut()
                witnessed += until(events, back_at)
                line.up = True
            if message.id == "b:end":
                break
        assert not r.step().feedback
    assert seen == [(message["seq"], message["id"]) for message in witnessed]
    assert len(seen) > 80


def test_a_call_during_a_cut_waits_and_is_carried_out_once(world, line):
    with Client(line.world) as r, ThreadPoolExecutor() as threads:
        line.cut()
        moved = threads.submit(r.set_target, "door", (1, 2, 3))
        world.post(block(BRIEF), wait="end")
        assert not moved.done()
        line.up = True
        moved.result(PATIENCE)
        assert r.wait_for("b:end").status == "DONE"
    assert world.get("/state")["targets"]["door"]["position"] == [1, 2, 3]


def test_a_world_that_began_anew_is_not_taken_for_the_old_one(world, line):
    with Client(line.world) as r:
        line.cut()
        world.http.delete(world.url)
        world.http.put(world.url)
        line.up = True
        with pytest.raises(ConnectionError, match="another has begun"):
            next(r.feedback())


def test_it_gives_up_when_its_patience_is_over(line):
    with Client(line.world, patience=0.2) as r:
        line.cut()
        with pytest.raises(ConnectionError, match="is lost"):
            r.wait_for("b:end")
        with pytest.raises(RealizerError, match="is lost"):
            r.step()


def test_feedback_ends_with_the_world(world):
    with Client(world.url) as r:
        r.perform(block(ENDLESS))
        r.wait_for("b:start")
        world.http.delete(world.url)
        assert list(r.feedback())[-1].id == "b:end"
        with pytest.raises(ConnectionError, match="has ended"):
            r.pause()
