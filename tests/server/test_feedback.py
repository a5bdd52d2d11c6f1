"""Replaying feedback, and its XML."""

import pytest
from lxml import etree
from server.remote import BRIEF, CORE, block, messages, problem, received, speech, until


@pytest.fixture
def past(world):
    events = world.events()
    world.post(block(BRIEF))
    return until(events, "b:end")


def test_since_replays_what_came_after(world, past):
    assert [message["seq"] for message in past] == list(range(1, len(past) + 1))
    assert until(world.events("/feedback?since=0"), "b:end") == past
    assert until(messages(world.socket("/ws?since=2")), "b:end") == past[2:]
    assert world.get("/state")["seq"] == len(past)


def test_last_event_id_outranks_since_because_a_browser_reconnects_to_the_same_url(world, past):
    assert until(world.events("/feedback?since=0", **{"Last-Event-ID": "3"}), "b:end") == past[3:]


@pytest.mark.parametrize("query", ["", "?since=99999"])
def test_a_stream_without_a_known_place_begins_now(world, past, query):
    streams = world.events(f"/feedback{query}"), messages(world.socket(f"/ws{query}"))
    world.post(block(BRIEF, "next"))
    assert [next(stream)["seq"] for stream in streams] == [len(past) + 1] * 2


def test_a_bad_place_is_refused(world):
    assert "since" in problem(world.http.get("/feedback?since=-1"), 422)["detail"]
    assert "last-event-id" in problem(world.http.get("/feedback", headers={"Last-Event-ID": "x"}), 422)["detail"]


def test_xml_has_our_own_messages_only_for_those_who_ask(world):
    def tags(socket):
        found = set()
        for root in map(etree.fromstring, received(socket)):
            found.add(root.tag)
            if root.get("id") == "b:end":
                break
        return found

    plain, extras = world.socket("/ws?format=xml"), world.socket("/ws?format=xml&extras=1")
    plain.send(block(speech("Hi")))
    standard = {f"{{{CORE}}}{name}" for name in ("predictionFeedback", "blockProgress", "syncPointProgress")}
    assert tags(plain) == standard
    assert [etree.QName(tag).localname for tag in tags(extras) - standard] == ["wordProgress"]
