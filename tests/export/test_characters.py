"""Files of a world with several characters."""

import numpy as np
import pytest
import soundfile
from stage import Stage, block, speech

from realizer import RealizerError, save
from realizer.formats.motion_files import ReadOptions, read_motion


def test_a_named_character_has_its_own_place_sound_and_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stage = Stage(fps=10).play(block(speech("One.")), seconds=1)
    stage.add_character("anna", position=(2, 0, -1), heading=1.0)
    stage.play(block(speech("Two."), "bml2", 'characterId="anna"'))
    save(stage.realizer, stage.ticks, "all.wav", "all.vtt", "all.bvh")
    save(stage.realizer, stage.ticks, "anna.wav", "anna.vtt", "anna.bvh", character="anna")

    for name, character in (("all", "default"), ("anna", "anna")):
        clip = read_motion((tmp_path / f"{name}.bvh").read_bytes(), "", ReadOptions(), {}).motion
        frame, (root, rotations, _) = stage.ticks[-1].frames[character], clip.whole(stage.skeleton())
        assert clip.duration == pytest.approx(stage.times[-1])
        assert root[-1] == pytest.approx(frame.position("HumanoidRoot"), abs=1e-3)
        assert rotations[-1, 0] == pytest.approx(frame.orientation("HumanoidRoot"), abs=1e-5)
    everyone, anna = (soundfile.read(f"{name}.wav")[0] for name in ("all", "anna"))
    assert everyone[:24_000].any() and not anna[:24_000].any()
    assert anna.any() and np.array_equal(everyone[24_000:], anna[24_000:])
    assert (tmp_path / "all.vtt").read_text().splitlines()[3::3] == ["<v default>One.", "<v anna>Two."]
    assert (tmp_path / "anna.vtt").read_text().splitlines()[2:] == [
        f"00:00:01.000 --> 00:00:{stage.at('bml2:s:end'):06.3f}",
        "Two.",
    ]
    with pytest.raises(RealizerError, match="did you mean 'anna'"):
        save(stage.realizer, stage.ticks, "a.bvh", character="ana")
