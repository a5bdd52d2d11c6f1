"""The service in this process, where the reading of an asset can be held up."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from fastapi.testclient import TestClient
from formats.avatar_files import stick_figure
from serving import PATIENCE

from realizer import Config
from realizer.formats.avatar import load_avatar
from realizer.lexicon import assets
from realizer.server.app import create_app


def test_frames_go_on_while_an_avatar_is_read(monkeypatch):
    reading, frames_came = threading.Event(), threading.Event()

    def held_up(data, name):
        reading.set()
        assert frames_came.wait(PATIENCE), "the worlds stood still"
        return load_avatar(data, name)

    monkeypatch.setattr(assets, "load_avatar", held_up)
    with TestClient(create_app(Config()), "http://localhost") as client, ThreadPoolExecutor() as pool:
        upload = pool.submit(client.put, "/assets/stick.glb", content=stick_figure().data())
        assert reading.wait(PATIENCE)
        with client.websocket_connect("ws://localhost/frames?format=json") as viewer:
            _, first, second = (json.loads(viewer.receive_text()) for _ in range(3))
        assert first["time"] < second["time"]
        assert client.get("/state").json()["assets"] == []
        frames_came.set()
        assert upload.result().status_code == 204
        assert client.get("/state").json()["assets"] == ["stick.glb"]
