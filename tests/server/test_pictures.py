"""The service relays the live picture of a face. `test_world_tokens.py` has who may send one, also with workers."""

import json
from contextlib import ExitStack
from itertools import count

import pytest
from formats.avatar_files import stick_figure
from server.pictures import (
    GONE,
    SENDING,
    WATCHING,
    image_file,
    next_picture,
    picture,
    pictures_so_far,
    relayed,
    showing,
    until_gone,
)
from server.remote import messages, narrow, received
from server.routes import handshake
from websockets.exceptions import ConnectionClosed

RED, BLUE = picture(), picture(image_file("blue"))


def add_characters(world, *names):
    world.http.put("/assets/stick.glb", content=stick_figure().data()).raise_for_status()
    for name in names:
        world.http.put(f"/characters/{name}", json={"avatar": "stick.glb"}).raise_for_status()


def taken(sender):
    """The errors for what has been sent. A further mistake is answered after them."""
    sender.send("{}")
    errors = []
    for error in messages(sender):
        if error["detail"] == "image: Field required":
            break
        errors.append(error)
    return errors


def test_it_goes_to_those_who_ask_and_is_kept_nowhere(world, shared_service):
    viewer, other, recording = world.socket(WATCHING), world.socket("/frames"), world.socket("/frames?record=1")
    before = world.get("/state")
    with showing(world.socket(SENDING), RED):
        assert next_picture(viewer) == relayed(RED)
        assert next_picture(viewer) == relayed(RED)  # A face that holds still is still there.
        assert next_picture(world.socket(WATCHING)) == relayed(RED)
        assert pictures_so_far(world, other) == pictures_so_far(world, recording) == []
        after = world.get("/state")
    assert {key for key in after if after[key] != before[key]} == {"time", "posixTime"}
    assert RED["image"][-40:] not in shared_service.log


@pytest.mark.parametrize("end", ["no face", "closed", "cut off", "silent"])
def test_it_is_gone_for_all_and_nobody_gets_it_later(world, end):
    viewer, sender, successor = world.socket(WATCHING), world.socket(SENDING), world.socket(SENDING)
    with showing(sender, RED):
        assert next_picture(viewer) == relayed(RED)
    if end == "no face":
        sender.send('{"image": null}')
        assert not taken(sender)
    elif end == "closed":
        sender.close()
    elif end == "cut off":
        sender.close_socket()
    if end == "silent":
        until_gone(viewer)
    else:
        assert pictures_so_far(world, viewer)[-1] == GONE
    assert pictures_so_far(world, world.socket(WATCHING)) == []
    with showing(successor, BLUE):
        assert next_picture(viewer) == relayed(BLUE)


def test_it_ends_with_its_character_and_its_socket_with_the_world(world):
    add_characters(world, "ada")
    viewer, sender = world.socket(WATCHING), world.socket("/characters/ada/picture")
    with showing(sender, RED):
        assert next_picture(viewer) == relayed(RED, "ada")
        assert pictures_so_far(world, world.socket(f"{WATCHING}&characterId=default")) == []
        add_characters(world, "ben")
        assert any('"header"' in data for data in received(viewer) if isinstance(data, str))
        assert json.loads(next(received(viewer))) == relayed(RED, "ada")
    assert not taken(sender)
    world.http.delete("/characters/ada").raise_for_status()
    add_characters(world, "ada")
    assert pictures_so_far(world, world.socket(WATCHING)) == []

    world.http.delete("/characters/ada").raise_for_status()
    sender.send(json.dumps(RED))
    assert next(messages(sender))["detail"] == "the character 'ada' has been removed"
    assert handshake(world, "/characters/ada/picture") == 404
    last = world.socket(SENDING)
    world.http.delete(world.url).raise_for_status()
    for socket in (sender, last):
        with pytest.raises(ConnectionClosed):
            list(received(socket))


def test_another_client_can_neither_replace_nor_remove_it(world):
    viewer, owner, other = world.socket(WATCHING), world.socket(SENDING), world.socket(SENDING)
    with showing(owner, RED):
        assert next_picture(viewer) == relayed(RED)
        other.send(json.dumps(BLUE))
        other.send('{"image": null}')
        assert [(error["status"], error["detail"]) for error in taken(other)] == [
            (409, "another client is showing a picture on the character 'default'")
        ]
        other.close()
        assert all(each == relayed(RED) for each in pictures_so_far(world, viewer))


def test_what_is_no_small_jpeg_with_its_landmarks_is_refused_with_the_cause(world):
    refused = [
        (picture(b'<svg xmlns="http://www.w3.org/2000/svg"/>'), 422, "not a JPEG"),
        (picture(image_file(format="PNG")), 422, "not a JPEG"),
        (picture(image_file()[:100]), 422, "not a JPEG"),
        (picture(image=""), 422, "not a JPEG"),
        (picture(image="abcde"), 422, "image: Base64"),
        (picture(image_file(size=(257, 8))), 413, "at most 256 pixels a side, not 257 by 8"),
        (picture(image_file(padding=24_000)), 413, "at most 24000 bytes"),
        (picture(image_file(padding=500_000)), 413, "at most 40000 characters"),
        (picture(landmarks=[[0, 0, 0]] * 478), 422, "has 42, not 478"),
        (picture(landmarks=[[0, 120, 0]] * 42), 422, "landmarks.0.1: Input should be less"),
        (picture(landmarks=[[0, 0, float("nan")]] * 42), 422, "landmarks.0.2"),
        (picture(url="face.jpg"), 422, "url: unknown key"),
    ]
    viewer, sender = world.socket(WATCHING), world.socket(SENDING)
    for sent, status, cause in [*((json.dumps(a), *b) for a, *b in refused), (image_file(), 422, "as JSON text")]:
        sender.send(sent)
        (error,) = taken(sender)
        assert (error["type"], error["status"]) == ("error", status) and cause in error["detail"], error
    assert pictures_so_far(world, viewer) == []
    with showing(sender, largest := picture(image_file(size=(256, 256)).ljust(24_000, b"\0"))):
        assert next_picture(viewer) == relayed(largest)


def test_past_the_rate_pictures_are_refused_but_turning_it_off_is_not(world):
    sender = world.socket(SENDING)
    for _ in range(300):
        sender.send(json.dumps(RED))
    sender.send('{"image": null}')
    errors = taken(sender)
    assert {error["detail"] for error in errors} == {"at most 20 messages a second are taken; this one is not"}
    assert len(errors) <= 260
    assert pictures_so_far(world, world.socket(WATCHING)) == []


def test_a_world_shows_eight_at_most(world):
    add_characters(world, *"abcdefgh")
    viewer = world.socket(WATCHING)
    with ExitStack() as stack:
        for name in "abcdefgh":
            stack.enter_context(showing(world.socket(f"/characters/{name}/picture"), RED))
            assert relayed(RED, name) in (json.loads(data) for data in received(viewer) if isinstance(data, str))
        (ninth := world.socket(SENDING)).send(json.dumps(RED))
        assert "at most 8 characters" in next(messages(ninth))["detail"]


def test_a_viewer_that_does_not_read_skips_pictures_and_holds_up_nobody(world):
    viewer, sender = world.socket(WATCHING), world.socket(SENDING)
    pictures = [picture(image_file((8 * n, 0, 0), padding=23_000)) for n in range(30)]
    with narrow(world, WATCHING) as slow:
        last = None
        for each in pictures:
            with showing(sender, each):
                assert (last := next_picture(viewer, after=last)) == relayed(each)
        with showing(sender, pictures[-1]):
            skipped = len(pictures) - next(n for n in count(1) if next_picture(slow) == relayed(pictures[-1]))
    assert skipped > 10
