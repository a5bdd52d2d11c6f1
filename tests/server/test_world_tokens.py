"""A world token opens one world, for a time. Routes and ops are taken from the application."""

import asyncio
import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from server.pictures import SENDING, WATCHING, next_picture, picture, pictures_so_far, relayed, showing, until_gone
from server.remote import BRIEF, ENDLESS, Remote, ask, block, messages, problem, received, until
from server.routes import OPS, all_routes, filled, handshake, status
from serving import PATIENCE, serving
from websockets.exceptions import ConnectionClosed

from realizer import AsyncClient, Client, RealizerError

SECRET = "open+sesame"
IN_WORLD = "/worlds/{world}"
PAGES = {("GET", path) for path in ("/", "/playground/{name}", "/examples", "/docs", "/openapi.json")}
COMMANDS = {
    "perform": {"bml": block(ENDLESS, "intruder")},
    "say": {"text": "Boo."},
    "interrupt": {},
    "pause": {},
    "resume": {},
    "push": {"impulse": [0, 0, 50]},
    "setStyle": {"mood": "angry"},
    "anticipate": {"id": "you", "points": {"go": 1}},
    "addAnticipator": {"id": "drum", "kind": "metronome"},
    "removeAnticipator": {"id": "taps"},
    "observe": {"id": "taps"},
    "setTarget": {"id": "bluebox", "position": [1, 2, 3]},
    "removeTarget": {"id": "camera"},
    "addCharacter": {"id": "ben"},
    "removeCharacter": {"id": "default"},
    "hear": {"audio": "AAAAAA==", "sampleRate": 16_000},
    "drive": {"speed": 1},
}
"""A valid one for each op that changes a world."""


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def operating(*arguments, secret=SECRET):
    """A service, with its own token in every request that gives no other."""
    with serving("--token", secret, *arguments) as url, Remote(url) as remote:
        remote.http.headers.update(bearer(secret))
        yield remote


@pytest.fixture(scope="module", params=[(), ("--workers", 1)], ids=["alone", "workers"])
def operator(request):
    with operating(*request.param) as remote:
        yield remote


@pytest.fixture
def name(operator):
    yield (name := uuid.uuid4().hex)
    operator.http.delete(f"/worlds/{name}")


def token_for(operator, world, **body):
    return operator.http.post(f"/worlds/{world}/tokens", json=body).raise_for_status().json()["token"]


def statuses(operator, token, world, routes):
    return {(method, path): status(operator, method, filled(path, world), bearer(token)) for method, path in routes}


def contents(operator, world):
    state = operator.get(f"/worlds/{world}/state")
    return {key: value for key, value in state.items() if key not in ("time", "posixTime")}


def test_a_token_makes_its_world_and_lasts_as_asked(operator, name):
    before = time.time()
    answer = operator.http.post(f"/worlds/{name}/tokens", json={"seconds": 60, "can": "drive"})
    assert set(answer.json()) == {"token", "expires"}
    assert before + 59.99 < answer.json()["expires"] < time.time() + 60.01
    assert name in operator.get("/worlds")
    done = operator.http.post(
        f"/worlds/{name}/bml?wait=end", content=block(BRIEF), headers=bearer(answer.json()["token"])
    )
    assert done.json()["status"] == "DONE"

    usual = operator.http.post(f"/worlds/{name}/tokens").json()
    assert before + 3599.99 < usual["expires"] < time.time() + 3600.01
    assert (
        "only watch"
        in problem(operator.http.post(f"/worlds/{name}/pause", headers=bearer(usual["token"])), 403)["detail"]
    )
    for body in ({"seconds": 0}, {"seconds": -1}, {"seconds": 1e18}, {"seconds": True}, {"can": "all"}, {"world": "b"}):
        assert next(iter(body)) in problem(operator.http.post(f"/worlds/{name}/tokens", json=body), 422)["detail"]


@pytest.mark.parametrize("can", ["watch", "drive"])
def test_it_opens_nothing_of_another_world_or_of_the_service(operator, name, can):
    token, other = token_for(operator, name, can=can), f"{name}2"
    operator.http.put(f"/worlds/{other}").raise_for_status()
    before = contents(operator, other), contents(operator, "default")
    routes = {*all_routes(), ("GET", "/new"), ("GET", f"{IN_WORLD}/new")} - PAGES
    assert set(statuses(operator, token, other, routes).values()) == {403}
    assert (contents(operator, other), contents(operator, "default")) == before
    assert status(operator, "GET", f"/?embed&world={other}", bearer(token)) == 403
    operator.http.delete(f"/worlds/{other}").raise_for_status()


@pytest.mark.parametrize("world", ["mine", "default"])
def test_a_drive_token_opens_its_world_but_cannot_end_it_or_make_tokens(operator, world):
    found = statuses(operator, token_for(operator, world, can="drive"), world, all_routes())
    own = {(method, path) for method, path in found if path.startswith(f"{IN_WORLD}/")}
    if world == "default":
        own |= {(method, path.removeprefix(IN_WORLD)) for method, path in own}
    opened = (own | PAGES | {("PUT", IN_WORLD)}) - {("POST", f"{IN_WORLD}/tokens")}
    assert {route for route, code in found.items() if code != 403} == opened & set(found)
    assert max(found.values()) < 500 and 401 not in found.values()
    operator.http.delete(f"/worlds/{world}").raise_for_status()


def test_no_spelling_of_a_path_leads_out_of_the_world(operator, name):
    token, own = token_for(operator, name, can="drive"), f"/worlds/{name}"
    paths = [f"{own}/../default/state", f"{own}/%2e%2e/default/state", f"{own}%2F..%2Fdefault/state", f"{own}/.."]
    paths += [f"{own}/../../metrics", f"{own}/blocks/../../../../workers", f"{own}//state", f"/{own}/state", "//worlds"]
    paths += [f"{own.upper()}/state", f"{own}%0A/state", f"{own}/state%0A", "/playground/../worlds", "/worlds/"]
    for path in paths:
        answer = operator.http.get("/", headers=bearer(token), extensions={"target": path.encode()})
        assert answer.status_code in (403, 404), path
    for path in (f"{own}/tokens/", f"{own}/%74okens", f"{own}/tokens%0A", f"{own}/anticipators/x/../../tokens"):
        assert operator.http.post("/", headers=bearer(token), extensions={"target": path.encode()}).status_code == 403


def test_a_drive_token_cannot_name_code(operator, name):
    driver = operator.socket(f"/worlds/{name}/ws?token={token_for(operator, name, can='drive')}")
    assert "unknown kind" in ask(driver, op="addAnticipator", id="a", kind="collections:Counter")["detail"]
    assert "unknown voice" in ask(driver, op="addCharacter", id="b", voice="collections:Counter")["detail"]


def test_a_watch_token_changes_nothing_but_the_viewer_s_place(operator, name):
    token, world = token_for(operator, name, can="watch"), f"/worlds/{name}"
    operator.http.put(f"{world}/anticipators/taps", json={"kind": "tempo-tracker"}).raise_for_status()
    watcher = operator.socket(f"{world}/ws?token={token}")
    operator.http.post(f"{world}/bml", content=block(ENDLESS, "default")).raise_for_status()
    until(messages(watcher), "default:w:start")
    before = contents(operator, name)

    found = statuses(operator, token, name, [route for route in all_routes() if route[1].startswith(IN_WORLD)])
    assert {code for (method, _), code in found.items() if method not in ("GET", "WS")} == {403}
    assert [found[method, f"{IN_WORLD}/{path}"] for method, path in (("GET", "feedback"), ("WS", "frames"))] == [
        200,
        101,
    ]
    assert set(COMMANDS) == OPS - {"clock"}
    for op, keys in COMMANDS.items():
        assert ask(watcher, op=op, **keys).get("status") == 403, op
    for bml in (block(BRIEF), block(BRIEF).encode(), "not even XML"):
        watcher.send(bml)
        assert next(messages(watcher))["status"] == 403
    wall = {"position": [0, 1, 1], "size": [9, 9, 1]}
    assert ask(watcher, op="setTarget", id="camera", **wall)["status"] == 403
    problem(operator.http.put(f"{world}/targets/camera", json=wall, headers=bearer(token)), 403)
    with operator.socket(f"{world}/frames?record=1&format=json&token={token}") as frames:
        assert [json.loads(frames.recv(PATIENCE))["type"] for _ in range(2)] == ["header", "frame"]
        assert "not recorded" in problem(operator.http.get(f"{world}/performance.bvh"), 404)["detail"]
    assert contents(operator, name) == before
    assert not operator.get(f"{world}/interaction")["paused"]

    assert ask(watcher, op="clock")["type"] == "result"
    assert ask(watcher, op="setTarget", id="camera", position=[1, 2, 3])["type"] == "result"
    assert contents(operator, name)["targets"]["camera"]["position"] == [1, 2, 3]
    operator.http.put(f"{world}/targets/camera", json={"position": [3, 2, 1]}, headers=bearer(token)).raise_for_status()
    assert contents(operator, name)["targets"]["camera"]["position"] == [3, 2, 1]


def test_only_a_driver_sends_the_picture_of_a_face_and_only_its_world_gets_it(operator, name):
    watch, drive = (token_for(operator, name, can=can) for can in ("watch", "drive"))
    world = f"/worlds/{name}"
    assert handshake(operator, f"{world}{SENDING}?token={watch}") == 403
    with (
        operator.socket(f"{world}{WATCHING}&token={watch}") as watcher,
        operator.socket(f"{WATCHING}&token={token_for(operator, 'default')}") as stranger,
    ):
        with operator.socket(f"{world}{SENDING}?token={drive}") as sender, showing(sender, picture()):
            assert next_picture(watcher) == relayed(picture())
            assert pictures_so_far(operator, stranger) == []
        until_gone(watcher)


def test_an_expired_or_altered_token_opens_nothing(operator, name):
    watch, drive = (token_for(operator, name, can=can) for can in ("watch", "drive"))
    expired = token_for(operator, name, can="drive", seconds=1e-6)
    promoted = f"{drive.rpartition('.')[0]}.{watch.rpartition('.')[2]}"
    operator.http.delete(f"/worlds/{name}").raise_for_status()
    for token in (expired, promoted):
        assert set(statuses(operator, token, name, all_routes()).values()) == {401}
    altered = [drive[:n] + ("B" if drive[n] == "A" else "A") + drive[n + 1 :] for n in range(len(drive))]
    for token in (*altered, drive[:-1], f"{drive}=", f"{drive}.", drive.rpartition(".")[0], "é.é.é", ".", ""):
        assert (
            "wrong"
            in problem(
                operator.http.get(f"/worlds/{name}/state", params={"token": token}, headers={"Authorization": ""}), 401
            )["detail"]
        )
    assert "expired" in problem(operator.http.get(f"/worlds/{name}/state", headers=bearer(expired)), 401)["detail"]
    assert name not in operator.get("/worlds")


def test_streams_sockets_and_waiting_requests_end_with_their_token(operator, name):
    world = f"/worlds/{name}"
    operator.http.put(world).raise_for_status()
    made = operator.http.post(f"{world}/tokens", json={"can": "drive", "seconds": 3}).json()
    headers = bearer(made["token"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(operator.http.post, f"{world}/bml?wait=end", content=block(ENDLESS), headers=headers)
        sockets = [operator.socket(f"{world}/{path}token={made['token']}") for path in ("ws?", "frames?fps=1&")]
        assert "b:start" in [message["id"] for message in operator.events(f"{world}/feedback?since=0", **headers)]
        assert time.time() > made["expires"] - 0.1
        for socket in sockets:
            with pytest.raises(ConnectionClosed, match=r"1008.*the token has expired"):
                list(received(socket))
        assert "expired" in problem(waiting.result(), 401)["detail"]
    assert operator.get(f"{world}/blocks/b")["status"] == "IN_EXEC"


def test_it_makes_its_world_again(operator, name):
    token, first = token_for(operator, name), contents(operator, name)["instance"]
    operator.http.delete(f"/worlds/{name}").raise_for_status()
    assert status(operator, "WS", f"/worlds/{name}/frames", bearer(token)) == 101
    assert contents(operator, name)["instance"] != first


def test_a_404_names_no_other_world(operator, name):
    """A token's holder gets it if the world ends while a request is on its way."""
    operator.http.put(f"/worlds/{name}").raise_for_status()
    assert name not in problem(operator.http.get("/worlds/absent/state"), 404)["detail"]


def test_a_page_is_never_given_the_service_s_token(operator, name):
    with httpx.Client(base_url=operator.url, follow_redirects=True, trust_env=False, timeout=PATIENCE) as browser:
        for path in ("/", "/docs"):
            page = browser.get(path, params={"token": SECRET, "world": name, "view": "face"})
            assert "sesame" not in page.raise_for_status().text + str(page.url)
            assert page.url.params["view"] == "face"
            held = bearer(page.url.params["token"])
            assert status(operator, "POST", f"/worlds/{name}/pause", held) == 204
            assert status(operator, "GET", "/worlds", held) == 403
        assert "world token" in problem(browser.get("/", params={"embed": "", "token": SECRET}), 403)["detail"]
        framed = browser.get("/", params={"embed": "", "token": token_for(operator, name)}).raise_for_status()
        assert framed.url.params["world"] == name
        assert "frame-ancestors" not in framed.headers["content-security-policy"]


def test_both_clients_make_tokens_and_use_them(operator, name):
    async def for_own_world():
        async with AsyncClient(f"{operator.url}/worlds/{name} é", token=SECRET) as r:
            return await r.create_token()

    with Client(operator.url, token=SECRET) as r:
        drive = r.create_token(f"{name} é", can="drive", seconds=600)
        assert status(operator, "GET", "/state", bearer(r.create_token()["token"])) == 200
    watch = asyncio.run(for_own_world())
    assert 2990 < watch["expires"] - drive["expires"] < 3000 + PATIENCE
    url = f"{operator.url}/?world={name} é"
    with Client(url, token=drive["token"]) as driver, Client(url, token=watch["token"]) as watcher:
        driver.perform(block(BRIEF))
        assert watcher.wait_for("b:end", seconds=PATIENCE).status == "DONE"
        with pytest.raises(RealizerError, match="only watch"):
            watcher.say("Boo.")
        with pytest.raises(RealizerError, match="does not open"):
            driver.create_token()
    operator.http.delete(f"/worlds/{name} é").raise_for_status()


def test_a_service_with_no_token_says_that_it_cannot_sign(world):
    assert "--token" in problem(world.http.post("/tokens"), 403)["detail"]


def test_a_token_outlives_a_restart_onto_ray_but_not_a_change_of_the_service_s():
    with operating() as first:
        watch, drive = (token_for(first, "a", can=can) for can in ("watch", "drive"))
    with operating("--ray", "local", "--workers", 1) as second:
        assert ask(second.socket(f"/worlds/a/ws?token={drive}"), op="pause")["type"] == "result"
        assert ask(second.socket(f"/worlds/a/ws?token={watch}"), op="resume")["status"] == 403
        assert status(second, "GET", "/worlds/b/state", bearer(token_for(second, "b"))) == 200
        assert status(second, "GET", "/worlds/b/state", bearer(drive)) == 403
    with operating(secret="another") as third:
        assert status(third, "GET", "/worlds/a/state", bearer(drive)) == 401
