"""Motion files in a user's folder, bound to lexemes as they are."""

import numpy as np
import pytest
from export.performances import degrees_apart, on_stage
from formats.avatar_files import stick_figure
from stage import FACE, Stage, block

from realizer import Config, RealizerError, save
from realizer.engine.config import user_folders

BODIES = ("bvh", "glb", "vrma", "bap")


def binding(spec, kind, unit):
    root = "facebinding" if spec == "Face" else "gesturebinding"
    constraints = '<constraints><constraint name="lexeme" value="MINE"/></constraints>'
    return f'<{root}><{spec}UnitSpec type="{kind}">{constraints}<{spec}Unit {unit}/></{spec}UnitSpec></{root}>'


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A wave of the left hand with a nod and a wink, in each format."""
    folder = tmp_path_factory.mktemp("clips")
    wink = '<bmlt:facemorph id="f" targetname="eyeBlinkLeft" start="0.3" attackPeak="0.8" relax="1.2" end="1.6"/>'
    wave = '<gesture id="g" lexeme="WAVE" mode="LEFT_HAND"><bmlt:parameter name="face" value="NONE"/></gesture>'
    wave += '<head id="h" lexeme="NOD" start="0.5"/>'
    stage = Stage(fps=30).play(block(wave + wink))
    save(stage.realizer, stage.ticks, *(folder / f"wave.{ending}" for ending in BODIES))
    save(stage.realizer, stage.ticks, folder / "wave.fap", fap_head=True)
    (folder / "never_named.bvh").write_text("not BVH at all")
    return folder, stage


def bound(folder, tmp_path, text):
    (tmp_path / "binding.xml").write_text(text)
    return Config(motion_units=folder, bindings=tmp_path)


@pytest.mark.parametrize("ending", BODIES)
def test_a_clip_is_a_gesture_of_the_arm_that_it_moves(recorded, tmp_path, ending):
    folder, original = recorded
    config = bound(folder, tmp_path, binding("Motion", "gesture", f'type="Keyframe" file="wave.{ending}"'))
    stage = Stage(config, fps=15).play(block('<gesture id="g" lexeme="MINE" mode="LEFT_HAND"/>'))
    stage.assert_clean()
    assert stage.path("l_wrist").max(axis=0) == pytest.approx(original.path("l_wrist").max(axis=0), abs=0.02)
    assert np.ptp(stage.path("r_wrist"), axis=0).max() < 0.02
    assert "MINE" in [gesture["name"] for gesture in stage.lexicon()["gestures"]]


def test_the_same_bap_is_the_same_gesture_on_any_avatar(recorded):
    turns = []
    for avatar in (None, stick_figure().wrap(scale=[0.7, 0.7, 0.7]).data()):
        stage = on_stage(avatar, fps=10)
        stage.add_asset("wave.bap", (recorded[0] / "wave.bap").read_bytes())
        stage.play(block('<bmlt:keyframe id="k" name="wave.bap"/>')).assert_clean()
        frames = stage.frames_between(0.6, stage.at("bml1:k:end") - 0.1)
        turns.append([[frame.rotation(f"l_{joint}") for joint in ("shoulder", "elbow", "wrist")] for frame in frames])
        assert stage.path("l_wrist")[:, 1].max() > stage.path("l_shoulder")[0, 1]
    assert degrees_apart(*turns) < 1


@pytest.mark.parametrize("ending", ["fap", "glb", "vrma"])
def test_a_clip_is_a_face_lexeme_whose_peak_can_be_timed(recorded, tmp_path, ending):
    config = bound(recorded[0], tmp_path, binding("Face", "faceLexeme", f'type="Keyframe" file="wave.{ending}"'))
    stage = Stage(config, fps=10).play(block('<faceLexeme id="f" lexeme="MINE" amount="0.8" attackPeak="2"/>'))
    stage.assert_clean()
    stage.assert_order("bml1:f", FACE)
    shut = [stage.frame_at(time).face["eyeBlinkLeft"] for time in (1.4, 2, 2.3, 3.2)]
    assert shut == pytest.approx([0, 0.75, 0.8, 0], abs=0.06)
    assert max(frame.face["eyeBlinkRight"] for frame in stage.frames) == 0
    stage.play(block('<faceShift id="f" amount="1"><lexeme lexeme="MINE" amount="1"/></faceShift>', "bml2"))
    assert stage.frames[-1].face["eyeBlinkLeft"] == pytest.approx(1, abs=0.01)


def test_the_head_of_a_fap_is_a_head_lexeme(recorded, tmp_path):
    config = bound(recorded[0], tmp_path, binding("Motion", "head", 'type="Keyframe" file="wave.fap"'))
    stage = Stage(config, fps=15).play(block('<head id="h" lexeme="MINE"/>'))
    stage.assert_clean()
    assert np.ptp([frame.orientation("skullbase")[0] for frame in stage.frames]) > 0.04


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (binding("Motion", "gesture", 'type="Keyframe" file="never_named.bvh"'), "never_named.bvh: this is no BVH"),
        (binding("Motion", "gesture", 'type="Keyframe" file="waves.bap"'), "did you mean 'wave.bap'"),
        (binding("Face", "faceLexeme", 'type="Keyframe" file="wave.bvh"'), "wave.bvh: nothing moves in its face"),
    ],
    ids=["damaged", "misspelt", "no face"],
)
def test_a_file_that_cannot_be_bound_is_named(recorded, tmp_path, text, message):
    with pytest.raises(RealizerError, match=message):
        Stage(bound(recorded[0], tmp_path, text))


def test_a_saved_file_is_taken_in_and_a_damaged_one_leaves_the_last_good(recorded, tmp_path):
    clip = tmp_path / "mine.bap"
    clip.write_bytes((recorded[0] / "wave.bap").read_bytes())
    folders = user_folders(bound(tmp_path, tmp_path, binding("Motion", "gesture", 'type="Keyframe" file="mine.bap"')))
    lasts = folders.lexicon.library.unit("mine.bap").durations.preferred
    clip.write_text(clip.read_text().replace(" 25 ", " 12.5 ", 1) + "\n")
    assert folders.reload(folders.stamps()) == ([clip], [])
    clip.write_text("half saved")
    assert "mine.bap: this is no" in str(folders.reload(folders.stamps())[1][0])
    assert folders.lexicon.library.unit("mine.bap").durations.preferred == pytest.approx(2 * lasts, rel=0.15)
