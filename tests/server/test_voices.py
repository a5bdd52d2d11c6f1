"""A slow voice, and recordings, in the real service."""

import textwrap

from server.remote import Remote, block, messages, problem, speech, until
from serving import serving
from sounds import audio_file, recorded, spoken

WAITING = """
    import pathlib, time
    import numpy as np

    class Voice:
        def speak(self, text):
            while "Second" in text and not pathlib.Path(__file__).with_name("go").exists():
                time.sleep(0.01)
            return 0.5 * np.sin(np.arange(8_000) / 9), 16_000
"""


def test_a_slow_voice_holds_up_neither_its_block_nor_the_tick_nor_another_world(tmp_path):
    (tmp_path / "waiting.py").write_text(textwrap.dedent(WAITING))
    (tmp_path / "realizer.toml").write_text('[voices]\nslow = "waiting:Voice"')
    with serving(cwd=tmp_path) as url, Remote(url) as slow, Remote(f"{url}/worlds/other") as fast:
        fast.http.put(fast.url).raise_for_status()
        assert "slow" in [voice["name"] for voice in slow.get("/lexicon")["voices"]]
        assert (
            "unknown voice" in problem(slow.http.put("/characters/default", json={"voice": "os:abort"}), 422)["detail"]
        )
        slow.http.put("/characters/default", json={"voice": "slow"}).raise_for_status()
        feedback = messages(slow.socket())
        prediction = slow.post(block(speech("First words. Second."))).json()["prediction"]
        assert (prediction["behaviors"]["s"], prediction["globalEnd"]) == ({"start": 0, "end": None}, None)
        assert fast.post(block(speech("Quick.")), wait="end").json()["status"] == "DONE"
        assert slow.get("/blocks/b")["status"] == "IN_EXEC"
        (tmp_path / "go").touch()
        assert [m["word"] for m in until(feedback, "b:end") if "word" in m] == ["First", "words.", "Second."]


def test_a_recording_is_put_as_an_asset_and_spoken(world):
    assert "cannot read the audio" in problem(world.http.put("/assets/a.mp3", content=b"junk"), 422)["detail"]
    data = audio_file(spoken("Over there").samples, "MP3")
    assert world.http.put("/assets/takes/a.mp3", content=data).status_code == 204
    answer = world.post(block(recorded("Over {m}there", name="takes/a.mp3"))).json()
    assert (answer["warnings"], 0.2 < answer["prediction"]["behaviors"]["s"]["m"] < 0.5) == ([], True)
    assert world.http.delete("/assets/takes/a.mp3").status_code == 204
