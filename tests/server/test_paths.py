"""Names in BML and in addresses reach no file outside the configured folders."""

import numpy as np
import pytest
from server.remote import Remote, block
from serving import Service
from sounds import audio_file

from realizer.cli.audio import audio_beside

BMLT = {"xmlns:bmlt": "http://hmi.ewi.utwente.nl/bmlt"}
UNIT = '<ProcAnimation description="{}"><Rotation target="vl3" rotation="0; 0; 0.1 * t"/></ProcAnimation>'


@pytest.fixture
def folder(tmp_path):
    inside, outside = tmp_path / "inside", tmp_path / "outside"
    for place in (inside, outside):
        place.mkdir()
        (place / "own.xml").write_text(UNIT.format("private" if place is outside else "public"))
        (place / "own.wav").write_bytes(audio_file(np.zeros(2400)))
    for ending in ("xml", "wav"):
        (inside / f"twin.{ending}").symlink_to(inside / f"own.{ending}")
        (inside / f"link.{ending}").symlink_to(outside / f"own.{ending}")
    (inside / "door").symlink_to(outside)
    return inside


def ways_out(folder):
    path = folder.parent / "outside" / "own"
    return ["../outside/own", str(path), path.as_uri(), "link", "door/own"]


def test_a_client_reaches_only_the_folders(folder):
    (folder / "realizer.toml").write_text('motion_units = "."')
    with Service(cwd=folder) as service, Remote(service.url) as world:
        assert world.post(block('<bmlt:procanimation id="p" name="twin"/>', "fine", **BMLT)).json()["warnings"] == []
        # If a URL were fetched, this one would give a unit.
        for name in (*ways_out(folder), f"{service.url}/gallery/source?unit=own"):
            include = f'<ProcAnimation xmlns=""><Include file="{name}.xml"/></ProcAnimation>'
            for behavior in (
                f'<bmlt:procanimation id="p" name="{name}.xml"/>',
                f'<bmlt:procanimation id="p">{include}</bmlt:procanimation>',
                f'<bmlt:audiofile id="p" fileName="{name}.wav"/>',
            ):
                answer = world.post(block(behavior, **BMLT))
                assert (answer.status_code, "unknown" in answer.text) == (422, True), behavior
            assert world.http.get("/gallery/source", params={"unit": name}).status_code == 404
            assert world.http.put("/characters/default", json={"avatar": f"{name}.xml"}).status_code == 404
        assert world.http.get("/playground/..%2Fpackage.json").status_code == 404
        assert "private" not in world.http.get("/lexicon").text
        service.await_log("link.xml: this link leads out of the configured folders")


def test_audio_is_taken_only_from_the_folder_of_its_block(folder):
    names = [f"{name}.wav" for name in ("own", "twin", *ways_out(folder))]
    behaviors = "".join(f'<bmlt:audiofile id="a{n}" fileName="{name}"/>' for n, name in enumerate(names))
    assert list(audio_beside(str(folder / "b.xml"), block(behaviors, **BMLT).encode())) == ["own.wav", "twin.wav"]
