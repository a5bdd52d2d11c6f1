"""Pushes, and controllers with no end, on the service."""

import json
from itertools import islice

import pytest
from server.remote import ask, block, problem

HANGING = '<controller xmlns="http://hmi.ewi.utwente.nl/bmlt" id="c" name="leftarmhang"/><wait id="w" duration="0.1"/>'


@pytest.mark.parametrize("way", ["route", "op"])
def test_a_push_moves_the_body_its_own_way(world, way):
    frames = (json.loads(message) for message in world.socket("/frames?format=json"))
    before = next(frame for frame in frames if frame["type"] == "frame")["root"][2]
    if way == "route":
        assert world.http.post("/push", json={"impulse": [0, 0, -50]}).status_code == 204
    else:
        assert ask(world.socket(), op="push", impulse=[0, 0, -50])["type"] == "result"
    assert any(frame["root"][2] < before - 0.02 for frame in islice(frames, 600))


def test_a_push_that_is_no_vector_is_refused(world):
    assert "impulse" in problem(world.http.post("/push", json={"impulse": [1, 2]}), 422)["detail"]


def test_wait_does_not_wait_for_a_controller_with_no_end(world):
    response = world.post(block(HANGING), wait="end")
    assert (response.status_code, response.json()["status"]) == (200, "IN_EXEC")
    assert response.json()["prediction"]["endless"] == ["c"]
    assert world.get("/clock")["time"] >= response.json()["prediction"]["globalStart"] + 0.1
