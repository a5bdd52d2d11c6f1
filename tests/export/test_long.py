"""Long performances: a file costs what it holds, and one that would be too long is refused."""

import gc
import weakref
from pathlib import Path

import pytest
from export.performances import BUSY, on_stage
from formats.avatar_files import stick_figure
from stage import Stage, block, speech
from typer.testing import CliRunner

from realizer import Config, Realizer, RealizerError, save
from realizer.cli.main import app
from realizer.engine.api import world_of
from realizer.export import outputs
from realizer.export.recording import Recording
from realizer.formats.motion_files import WriteOptions


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "fps"), [("a.vtt", None), ("a.wav", None), ("a.bvh", 1)])
def test_poses_that_no_file_shows_are_not_kept(name, fps):
    local, frames, kept = Realizer(physics=False), [], []
    local.perform(block(speech("Mmmmm, unquestionably.") + '<wait id="w" duration="5"/>'))

    def watched():
        for tick in local.run():
            frames.append(weakref.ref(tick.frames["default"]))
            yield tick
        gc.collect()
        kept.extend(frame for frame in frames if frame())

    save(local, watched(), name, fps=fps)
    assert len(kept) < 30 < 300 <= len(frames)


def test_the_files_are_those_of_all_the_ticks():
    stage = Stage(idle=True).play(BUSY, seconds=1.01)
    stage.add_character("guest", position=(1, 0, 0))
    stage.play()
    whole = Recording.of(world_of(stage.realizer), stage.ticks)
    for ending, fps in ((".vtt", None), (".wav", None), (".csv", 7), (".bap", None), (".rzc", 10)):
        save(stage.realizer, stage.ticks, f"a{ending}", fps=fps)
        assert Path(f"a{ending}").read_bytes() == outputs.encode(whole, ending, WriteOptions(fps)), ending


def test_the_sheet_is_that_of_all_the_ticks():
    stage = on_stage(stick_figure().data(), idle=True).play(block('<wait id="w" start="0.204" end="0.713"/>'))
    save(stage.realizer, stage.play(seconds=0.2).ticks, "a.png")
    whole = Recording.of(world_of(stage.realizer), stage.ticks)
    assert Path("a.png").read_bytes() == outputs.encode(whole, ".png", WriteOptions())


def run(*blocks, options=()):
    for number, text in enumerate(blocks):
        Path(f"{number}.xml").write_text(text)
    names = [f"{number}.xml" for number in range(len(blocks))]
    return CliRunner().invoke(app, ["run", *names, "-o", "a.bvh", "--no-physics", *options], catch_exceptions=False)


def test_a_block_that_is_planned_to_be_too_long_is_refused_before_it_starts():
    result = run(block('<wait id="w" duration="80000"/>'))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a file may have 250000 frames, not 4800000" in result.stderr


def test_a_long_block_that_another_interrupts_is_written():
    stop = block('<bmlt:interrupt id="i" target="long" start="0.2"/>', "stop")
    assert run(block('<wait id="w" duration="80000"/>', "long"), stop, options=["--together"]).exit_code == 0


def test_save_stops_at_the_limit():
    local = Realizer(fps=1, idle=False, physics=False)
    with pytest.raises(RealizerError, match="a file may have 250000 frames"):
        save(local, local.run(400), "a.bvh", fps=1000)
    assert local.time < 255


def test_a_wav_has_a_limit_too():
    Path("long.xml").write_text(block('<wait id="w" duration="80000"/>'))
    result = CliRunner().invoke(app, ["run", "long.xml", "-o", "a.wav"], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a .wav file may last 14400 s, not 80000" in result.stderr
    local = Realizer(Config(limits={"wav_seconds": 3}), fps=1, idle=False, physics=False)
    with pytest.raises(RealizerError, match="may last 3 s"):
        save(local, local.run(400), "a.wav")
    assert local.time < 6
