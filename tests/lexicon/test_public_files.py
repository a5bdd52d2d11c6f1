"""Other projects' motion files and bindings: each loads and plays, or is refused with its cause."""

import shutil

import numpy as np
import pytest
from lxml import etree
from stage import Stage, block, speech

from realizer import Config, RealizerError
from realizer.cli.convert import Options, convert_files
from realizer.engine.api import world_of

FILES = {"procanimation": 48, "keyframes": 15, "poses": 11, "bindings": 7, "bvh": 6, "greta-lexicon": 6}
"""At least so many are in each folder. All play but one: Greta's touch points, which are no motion."""
UNIT_FOLDERS = ("procanimation", "keyframes", "poses")
MOST_ENTRIES = 25
"""Of a lexicon's gestures, an even sample of about this many is played. All are read."""


def files_in(corpus, folder):
    paths = sorted(path for path in (corpus / folder).rglob("*") if path.is_file())
    assert len(paths) >= FILES[folder]
    return paths


def play(stage, behavior):
    """It is performed without a warning, to its end, and something moves."""
    stage.ticks = [stage.step()]
    stage.play(block(behavior)).assert_clean()
    assert stage.progress("bml1:end")["status"] == "DONE"
    poses = np.array([np.r_[frame.rotations.ravel(), frame.weights, frame.root] for frame in stage.frames])
    assert np.isfinite(poses).all()
    return np.ptp(np.abs(poses), axis=0).max() > 1e-3


def behavior_for(entry):
    asked = dict(entry.constraints)
    if entry.kind == "posture":
        stance = f'<stance type="{asked.pop("stance")}"/>' if "stance" in asked else ""
        poses = "".join(f'<pose part="{part}" lexeme="{lexeme}"/>' for part, lexeme in asked.items())
        return f'<posture id="a">{stance}{poses}</posture>'
    own = {name: asked.pop(name) for name in ("lexeme", "name", "class") if name in asked}
    own |= {"mode": asked.pop("mode")} if entry.kind == "gesture" and "mode" in asked else {}
    asked |= {name: "l_elbow" for name in ("joint", "joints", "body") if name in entry.mapped}
    attributes = " ".join(f'{name}="{value}"' for name, value in own.items())
    parameters = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in asked.items())
    return f'<{entry.kind} id="a" {attributes} start="0" end="2">{parameters}</{entry.kind}>'


def play_bindings(units, folder, most=None):
    stage = Stage(Config(motion_units=units, bindings=folder), fps=3)
    own = [entry for entry in world_of(stage.realizer).lexicon.bindings.entries if str(folder) in entry.source.file]
    sample = own[:: len(own) // most + 1] if most else own
    moved = [play(stage, behavior_for(entry)) for entry in sample]
    assert sum(moved) >= 0.9 * len(moved)  # Some bind the pose at rest, or a parameter of 0.
    return stage, len(own)


@pytest.mark.parametrize("folder", UNIT_FOLDERS)
def test_every_unit_of_elckerlyc_plays(corpus, folder):
    paths, stage = files_in(corpus, folder), Stage(Config(motion_units=corpus / folder), fps=3)
    for path in paths:
        name = path.relative_to(corpus / folder)
        assert play(stage, f'<bmlt:procanimation id="a" name="{name}" start="0" end="2"/>'), path


def assert_true_cause(entry, units):
    if "part" in entry.constraints:
        assert "only the draft of BML" in entry.fault.message
    else:
        assert f"'{entry.unit}' is in none of the folders" in entry.fault.message
        assert not any(any(folder.rglob(entry.unit.rpartition("/")[2])) for folder in units)


def test_every_binding_of_elckerlyc_plays(corpus, tmp_path):
    units = [tmp_path / "units", *(corpus / name for name in UNIT_FOLDERS)]
    (tmp_path / "units/controllers").mkdir(parents=True)
    for path in (corpus / "controllers").glob("*.xml"):  # Their names begin with the folder that they came from.
        shutil.copy(path, tmp_path / "units/controllers" / path.name.partition("-")[2])
    for path in files_in(corpus, "bindings"):
        (folder := tmp_path / path.stem).mkdir()
        shutil.copy(path, folder)
        stage, entries = play_bindings(units, folder)
        bindings = world_of(stage.realizer).lexicon.bindings
        for entry in bindings.unusable:
            assert_true_cause(entry, units)
        for entry in bindings.controllers:
            play(stage, behavior_for(entry))
            assert any(frame.physical for frame in stage.frames) == (entry.unit != "NoController"), entry.unit
        if etree.parse(path).getroot().tag in ("gesturebinding", "facebinding"):
            assert entries >= 10, path
        else:
            ours = Stage(fps=3)
            assert all(play(each, speech("Father, see the moon.")) for each in (stage, ours))
            assert any(a.face != b.face for a, b in zip(stage.frames, ours.frames, strict=True)), path


def test_every_capture_converts_and_plays_without_a_jump(corpus, tmp_path):
    for path in files_in(corpus, "bvh"):
        convert_files([str(path)], tmp_path / "clip.xml", Options())
        stage = Stage(Config(motion_units=tmp_path))
        assert play(stage, '<bmlt:procanimation id="a" name="clip"/>'), path
        stage.assert_smooth(feet=False)  # Contacts do not carry over from a capture.


def test_every_file_of_gretas_lexicon_converts_and_plays(corpus, tmp_path):
    for path in files_in(corpus, "greta-lexicon"):
        out, kind = tmp_path / path.stem, etree.parse(path).getroot().tag
        if kind == "touchpoints":
            with pytest.raises(RealizerError, match="touch points are not needed"):
                convert_files([str(path)], out, Options())
            continue
        convert_files([str(path)], out, Options())
        if kind == "HandShapes":
            stage = Stage(Config(motion_units=out), fps=3)
            for shape in out.rglob("*.xml"):
                assert play(stage, f'<bmlt:procanimation id="a" name="greta/{shape.name}"/>'), shape
        else:
            assert play_bindings(out, out, MOST_ENTRIES)[1] >= 12, path
