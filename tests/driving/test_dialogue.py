"""Blocks that synchronize across characters."""

import json
import subprocess
from importlib import import_module
from pathlib import Path

from serving import PATIENCE, REALIZER
from stage import Stage, block, eye_error, ms, speech

NOD = block('<head id="h" lexeme="NOD" stroke="a:s:m"/>', "b", 'characterId="ben"')
TALK = block(speech("Well now, I did find {m}it.", attributes='start="go:now"'), "a", 'characterId="anna"')


def test_the_listener_nods_on_the_words_of_the_speaker(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    stage = Stage()
    monkeypatch.setattr(stage, "run", lambda: stage.play().ticks, raising=False)
    import_module("dialogue").converse(stage)
    stage.assert_clean()
    for turn in "123":
        nod, word = stage.progress(f"hears{turn}:agrees:stroke"), stage.progress(f"turn{turn}:s:last")
        assert nod["globalTime"] == ms(word["globalTime"])
        assert nod["characterId"] != word["characterId"]
    frames = stage.ticks[-1].frames
    assert not any(all(frame.audio.any() for frame in tick.frames.values()) for tick in stage.ticks)
    assert eye_error(frames["anna"], frames["default"].position("l_eyeball_joint")) < 4


def test_a_nod_follows_a_speaker_who_is_retimed():
    stage = Stage()
    for name in ("anna", "ben"):
        stage.add_character(name)
    stage.anticipate("go", {"now": 1.0})
    stage.play(TALK, NOD, seconds=0.5).anticipate("go", {"now": 1.5})
    stage.play().assert_clean()
    assert (stage.at("a:s:start"), stage.at("b:h:stroke")) == (ms(1.5), ms(stage.at("a:s:m")))


def test_run_performs_files_together_with_the_cast_of_the_settings(tmp_path):
    (tmp_path / "realizer.toml").write_text("[characters.anna]\n[characters.ben]\nposition = [1, 0, 0]\n")
    (tmp_path / "a.xml").write_text(TALK.replace("go:now", "0.5"))
    (tmp_path / "b.xml").write_text(NOD)
    command = [REALIZER, "run", "a.xml", "b.xml", "--together", "--format", "json", "--no-physics", "-o", "all.wav"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=PATIENCE, check=True)
    seen = {message["id"]: message for message in map(json.loads, done.stdout.splitlines())}
    assert (seen["b:h:stroke"]["characterId"], seen["a:s:m"]["characterId"]) == ("ben", "anna")
    assert seen["b:h:stroke"]["globalTime"] == ms(seen["a:s:m"]["globalTime"])
