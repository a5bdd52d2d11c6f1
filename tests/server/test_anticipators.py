"""Anticipators over HTTP and the socket. Each test runs both ways."""

import pytest
from pytest import approx
from server.remote import Remote, ask, block, problem, until
from serving import serving

ON_CUE = block('<wait id="w" start="0" end="you:cue"/>')
OWN = """
import numpy, pathlib
pathlib.Path("imported").touch()

class Fixed:
    def __init__(self, at=500):
        self.at = at

    def predict(self, now):
        return {"cue": numpy.float32(self.at), "unused": float("nan")}

    def observe(self, event, time):
        self.at = 1000 / event["n"]
"""


class Routes:
    """Each call gives None, or the details of its refusal."""

    def __init__(self, world):
        self.world = world

    def put(self, id, **body):
        return self._refusal(self.world.http.put(f"/anticipators/{id}", json=body))

    def observe(self, id, **body):
        return self._refusal(self.world.http.post(f"/anticipators/{id}/observations", json=body))

    def remove(self, id):
        return self._refusal(self.world.http.delete(f"/anticipators/{id}"))

    def _refusal(self, response):
        return None if response.status_code == 204 else problem(response, response.status_code)


class Ops:
    def __init__(self, world):
        self.socket = world.socket()

    def put(self, id, **body):
        return self._refusal(op="addAnticipator" if "kind" in body else "anticipate", id=id, **body)

    def observe(self, id, **body):
        return self._refusal(op="observe", id=id, **body)

    def remove(self, id):
        return self._refusal(op="removeAnticipator", id=id)

    def _refusal(self, **command):
        answer = ask(self.socket, **command)
        return None if answer["type"] == "result" else answer


@pytest.fixture(params=[Routes, Ops])
def client(request, world):
    return request.param(world)


def points(world, id="you"):
    return world.get("/state")["anticipators"][id]


def test_a_block_follows_a_point_that_is_unknown_then_moved_then_near(world, client):
    events = world.events()
    assert client.put("you", points={"cue": None, "other": 700}) is None
    assert world.post(ON_CUE).json()["prediction"]["globalEnd"] is None
    client.put("you", points={"cue": 600})
    assert next(m["globalEnd"] for m in events if m.get("globalEnd")) == 600

    before = world.get("/clock")["time"]
    client.put("you", points={"cue": 0.1, "later": None}, relative=True)
    now = points(world)
    assert before <= now["cue"] - 0.1 + 1e-9 <= world.get("/clock")["time"] + 1e-6
    assert (now["other"], now["later"]) == (700, None)
    end = until(events, "b:end")[-1]
    assert (end["status"], end["globalTime"]) == ("DONE", approx(now["cue"], abs=1e-6))


def test_removing_an_anticipator_frees_what_waited_for_it(world, client):
    events = world.events()
    client.put("you", points={"cue": None})
    world.post(ON_CUE)
    assert client.remove("you") is None
    assert until(events, "b:end")[-1]["status"] == "DONE"
    assert world.get("/state")["anticipators"] == {}
    assert client.remove("you")["status"] == 404


def test_a_metronome_changes_its_tempo_and_outlives_a_replacement(world, client):
    assert client.put("you", kind="metronome", bpm=120, start=500) is None
    bml = block('<wait id="w" start="0" end="anticipators:you:tick3"/>', composition="REPLACE")
    assert world.post(bml).json()["prediction"]["globalEnd"] == 501
    events = world.events()
    assert client.observe("you", bpm=60) is None
    assert any(message.get("globalEnd") == 502 for message in events)
    assert client.observe("you", event={"bpm": 30}) is None
    assert points(world)["tick3"] == 504


def test_a_tempo_tracker_predicts_from_the_times_of_taps(world, client):
    client.put("you", kind="tempo-tracker")
    assert client.observe("you", time=500) is None
    assert points(world)["tick2"] is None
    client.observe("you", time=500.5)
    assert points(world)["tick3"] == approx(501)


def test_a_turn_end_is_given_and_withdrawn(world, client):
    client.put("you", kind="turn-end", patience=0)
    before = world.get("/clock")["time"]
    client.observe("you", voice=False)
    assert before <= points(world)["end"] <= world.get("/clock")["time"]
    client.observe("you", voice=True)
    assert points(world) == {"end": None}


@pytest.mark.parametrize(
    ("call", "id", "body", "status", "cause"),
    [
        ("put", "new", {}, 422, "points"),
        ("put", "new", {"points": {"a": "soon"}}, 422, "points.a"),
        ("put", "new", {"points": {"a": True}}, 422, "points.a"),
        ("put", "you", {"points": {"cue": 5, "a": 1.8e9}}, 422, "counts from 0"),
        ("put", "you", {"points": {"a:b": 1}}, 422, "colon"),
        ("put", "a:b", {"points": {}}, 422, "colon"),
        ("put", "drum", {"points": {"tick1": 1}}, 422, "observations instead"),
        ("put", "new", {"kind": "metronom"}, 422, "did you mean 'metronome'"),
        ("put", "drum", {"kind": "metronome", "bpm": 0}, 422, "from 10 to 600"),
        ("put", "drum", {"kind": "metronome", "start": 1.8e9}, 422, "start"),
        ("put", "drum", {"kind": "metronome", "start": -1e300}, 422, "start"),
        ("put", "new", {"kind": "metronome", "patience": 1}, 422, "unknown option"),
        ("put", "new", {"kind": "metronome", "points": {}}, 422, "points: unknown key"),
        ("observe", "drums", {}, 404, "did you mean 'drum'"),
        ("observe", "you", {}, 422, "takes no observations"),
        ("observe", "drum", {"bpm": "fast"}, 422, "from 10 to 600"),
        ("observe", "drum", {"bpm": 90, "time": 1.8e9}, 422, "near the world's"),
    ],
)
def test_a_bad_call_is_refused_with_its_cause_and_changes_nothing(world, client, call, id, body, status, cause):
    client.put("you", points={"cue": 600})
    client.put("drum", kind="metronome", start=500)
    before = world.get("/state")["anticipators"]
    refusal = getattr(client, call)(id, **body)
    assert (refusal["status"], cause in refusal["detail"]) == (status, True), refusal
    assert world.get("/state")["anticipators"] == before


def test_only_the_settings_can_name_code(tmp_path):
    for folder in ("named", "unnamed"):
        (tmp_path / f"{folder}.py").write_text(OWN.replace("imported", f"{folder}.imported"))
    (tmp_path / "realizer.toml").write_text('[anticipators.you]\nkind = "named:Fixed"\nat = 600\n')
    with serving(cwd=tmp_path) as url, Remote(url) as world:
        for client in (Routes(world), Ops(world)):
            for kind in ("unnamed:Fixed", "named:Fixed"):
                assert "choose from metronome" in client.put("new", kind=kind)["detail"]
        assert [path.stem for path in tmp_path.glob("*.imported")] == ["named"]

        assert world.post(ON_CUE).json()["prediction"]["globalEnd"] == 600
        client.observe("you", n=2)
        assert points(world) == {"cue": 500, "unused": None}
        events = world.events()
        client.observe("you", n=0)
        assert "switched off: ZeroDivisionError" in until(events, "you")[-1]["message"]
        world.http.put("/worlds/other")
        assert world.get("/worlds/other/state")["anticipators"]["you"]["cue"] == 600
