"""Our `.bap` and `.fap` as Greta (isir/greta) plays them.

The rules are from its `AnimationParametersFrameParser` and `AnimationParametersFrame` (reading), `JointType` and
`BapMapper` (axes and their order), `MPEG4Agent` (the root) and `AutodeskAgent` (which takes no head from a FAP).
"""

from pathlib import Path

import numpy as np
import pytest
import soundfile
from export.performances import busy, degrees_apart
from scipy.spatial.transform import Rotation
from server.conftest import world  # noqa: F401
from server.remote import block as remote_block
from stage import block
from typer.testing import CliRunner

from realizer import RealizerError, save
from realizer.cli.main import app
from realizer.formats.motion_files import ReadOptions, read_motion

RATE = 25
"""The header is skipped."""
BAP_SLOTS, FAP_SLOTS = 296, 70
"""Slot 0 is not used."""
ABOUT_X_Y_Z = {
    "HumanoidRoot": (186, 184, 185),
    **{"vl5": (122, 121, 120), "vt6": (89, 88, 87), "vc4": (62, 61, 60), "vc2": (56, 55, 54)},
    "skullbase": (50, 49, 48),
    **{"l_hip": (4, 8, 6), "l_knee": (10, 12, 0), "r_hip": (5, 9, 7), "r_knee": (11, 13, 0)},
    **{"l_shoulder": (32, 36, 34), "l_elbow": (38, 40, 0), "l_wrist": (44, 46, 42)},
    **{"r_shoulder": (33, 37, 35), "r_elbow": (39, 41, 0), "r_wrist": (45, 47, 43)},
    **{"l_index1": (163, 165, 161), "l_index2": (0, 0, 167), "r_ring1": (140, 142, 138), "r_ring2": (0, 0, 144)},
}
ROOT_X_Y_Z = [182, 181, 183]
HEAD = slice(48, 51)
NOD = '<head id="n" lexeme="NOD"/>'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(text, slots):
    """The times [s], and the values (frames, slots). As in Greta, a flag too many or a decimal point is an error."""
    _, *lines = text.splitlines()
    times, rows = [], np.zeros((len(lines) // 2, slots))
    for row, flags, numbers in zip(rows, lines[::2], lines[1::2], strict=True):
        values = map(int, numbers.split())
        times.append(next(values) / RATE)
        for slot, flag in enumerate(flags.split(), 1):
            row[slot] = next(values) if int(flag) == 1 else 0
    return np.array(times), rows


def command(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def test_greta_plays_the_performance_in_time_with_its_sound():
    stage = busy()
    save(stage.realizer, stage.ticks, "a.bap", "a.fap", "a.wav")
    times, baps = loaded(Path("a.bap").read_text(), BAP_SLOTS)
    face_times, faps = loaded(Path("a.fap").read_text(), FAP_SLOTS)
    assert times[-1] == face_times[-1] == pytest.approx(soundfile.info("a.wav").duration, abs=1 / RATE)

    shared = slice(5, -1, 5)  # Every 0.2 s, a frame of the file is one of the performance.
    frames = [stage.frame_at(time) for time in times[shared]]
    for joint, slots in ABOUT_X_Y_Z.items():
        played = Rotation.from_euler("xyz", baps[shared][:, slots] * 1e-5)  # Rz Ry Rx
        assert degrees_apart(played.as_quat(), [frame.rotation(joint) for frame in frames]) < 1, joint
    way = np.array([frame.root for frame in frames]) - stage.skeleton().offsets[0]
    assert baps[shared][:, ROOT_X_Y_Z] / 1000 == pytest.approx(way, abs=0.03)
    assert np.corrcoef(faps[shared, 3], [frame.face["jawOpen"] for frame in frames])[0, 1] > 0.99


def assert_one_head(bap, fap):
    (times, baps), (face_times, faps) = loaded(bap, BAP_SLOTS), loaded(fap, FAP_SLOTS)
    assert times[-1] == pytest.approx(face_times[-1], abs=1)
    assert np.ptp(baps[:, HEAD]) > 3000
    assert not faps[:, HEAD].any()


@pytest.mark.parametrize(
    "commands",
    [
        ["run nod.xml -o a.fap -o a.bap"],
        ["run nod.xml -o a.fap", "run nod.xml -o a.bap"],
        ["run nod.xml -o a.rzc", "convert a.rzc a.bap", "convert a.rzc a.fap"],
    ],
    ids=["together", "separately", "converted"],
)
def test_the_head_is_in_the_bap_and_a_fap_that_is_written_alone_says_so(commands):
    Path("nod.xml").write_text(block(NOD))
    told = "".join(command(*each.split()) for each in commands)
    assert_one_head(Path("a.bap").read_text(), Path("a.fap").read_text())
    assert ("--fap-head" in told) == (len(commands) > 1)


def test_downloads_have_one_head(world):  # noqa: F811
    world.socket("/frames?record=1&format=pcm&fps=1")
    world.post(remote_block(NOD), wait="end")
    bap, fap, alone = (world.http.get(f"/performance.{end}") for end in ("bap", "fap", "fap?fapHead=true"))
    assert_one_head(bap.text, fap.text)
    assert "fapHead=true" in fap.headers["realizer-warning"]
    assert np.ptp(loaded(alone.text, FAP_SLOTS)[1][:, HEAD]) > 3000
    assert "realizer-warning" not in {*alone.headers, *bap.headers}


def test_a_face_for_itself_has_the_head_and_keeps_it_when_converted():
    Path("nod.xml").write_text(block(NOD))
    assert "warning" not in command("run", "nod.xml", "-o", "a.fap", "--fap-head") + command(
        "convert", "a.fap", "b.fap"
    )
    first, second = (loaded(Path(name).read_text(), FAP_SLOTS)[1][:, HEAD] for name in ("a.fap", "b.fap"))
    assert np.ptp(first) > 3000
    assert second == pytest.approx(first, abs=1)


def test_save_warns_of_a_head_that_is_left_out_and_refuses_two():
    stage = busy()
    with pytest.warns(UserWarning, match="fap_head=True"):
        save(stage.realizer, stage.ticks, "a.fap")
    with pytest.raises(RealizerError, match="has the head already"):
        save(stage.realizer, stage.ticks, "a.fap", "a.bap", fap_head=True)


@pytest.mark.parametrize(("name", "elbow"), [("realizer-1", 100_000), ("realizer-1-greta", -100_000)])
def test_a_bap_of_296_flags_at_60_frames_a_second_is_read_with_its_extensions(name, elbow):
    flags = " ".join(str(int(number in (38, 187))) for number in range(1, 297))
    text = f"3.2 {name} 60 2\n{flags}\n0 0 0\n{flags}\n1 {elbow} 20000\n"
    clip = read_motion(text.encode(), "a.bap", ReadOptions(), {}).motion
    assert clip.times == pytest.approx([0, 1 / 60])
    assert Rotation.from_quat(clip.rotations["l_elbow"][1]).as_rotvec() == pytest.approx([-1, 0, 0])
    assert Rotation.from_quat(clip.rotations["l_knee"][1]).as_rotvec() == pytest.approx([0, 0, 0.2])
