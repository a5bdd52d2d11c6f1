"""`realizer convert` on BVH: what it writes is played, and compared with what was recorded."""

from pathlib import Path

import numpy as np
import pytest
from bvh_files import ELBOW, KNEE, NAMES, SHOULDER, bvh, raising
from lxml import etree
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer.base.files import data_folder

PLAIN = bvh()


@pytest.fixture
def convert(realizer):
    def run(text, *options, status=0):
        Path("in.bvh").write_bytes(text if isinstance(text, bytes) else text.encode())
        return realizer("convert", "in.bvh", "out.xml", *options, status=status).stderr

    return run


def played(element="procanimation", **options):
    stage = Stage(**options)
    stage.add_asset("out", Path("out.xml").read_bytes())
    stage.play(block(f'<bmlt:{element} id="a" name="out"/>')).assert_clean()
    return stage


def turn(frame, joint):
    return Rotation.from_quat(frame.rotation(joint)).as_rotvec()


@pytest.mark.parametrize(
    "rig",
    [
        *({"names": names} for names in NAMES),
        {"order": "XYZ", "world": (np.pi / 2, 0, 0), "scale": 0.01},
        {"order": "YXZ", "world": (0, np.pi, 0), "scale": 0.39},
        {"bent": True},
        {"bent": True, "world": (0, 1, 0)},
    ],
    ids=str,
)
def test_every_rig_gives_the_motion_that_was_recorded(convert, rig):
    convert(bvh(**rig), "--start", 0)
    frame = played(fps=5).frame_at(2.0)
    assert turn(frame, "r_elbow") == pytest.approx([-1.6, 0, 0], abs=0.02)
    assert turn(frame, "r_wrist") == pytest.approx([0, 0, 0], abs=0.02)
    for joint, expected in (("r_shoulder", [-1, 0, 0]), ("skullbase", [0, 0.3, 0])):
        assert Rotation.from_quat(frame.orientation(joint)).as_rotvec() == pytest.approx(expected, abs=0.02)


def test_a_gesture_is_trimmed_and_its_stroke_is_found_and_keeps_its_speed(convert):
    assert "of the right_arm, trunk" in convert(PLAIN)
    etree.XMLSchema(file=str(data_folder("bml_schemas") / "motion_unit.xsd")).assertValid(etree.parse("out.xml"))
    whole, gesture = played(), played("procanimationgesture")
    assert whole.at("bml1:a:end") == pytest.approx(3.0, abs=0.15)
    for stage in (whole, gesture):
        assert stage.at("bml1:a:strokeEnd") - stage.at("bml1:a:strokeStart") == pytest.approx(1.6, abs=0.1)
        assert turn(stage.frame_at(stage.at("bml1:a:strokeStart")), "r_elbow")[0] == pytest.approx(-1.2, abs=0.03)
        assert np.ptp(stage.path("l_ankle"), axis=0).max() < 1e-6
        stage.assert_smooth()


def test_span_parts_and_sync_points_can_be_given(convert):
    convert(PLAIN, "--start", 1.5, "--end", 3.5, "--parts", "trunk", "--sync", "stroke=2", "--sync", "again=2.8")
    stage = played(fps=5)
    times = [stage.at(f"bml1:a:{point}") for point in ("stroke", "again", "end")]
    assert times == pytest.approx([0.5, 1.3, 2.0], abs=1e-3)
    assert turn(stage.frame_at(1), "r_elbow") == pytest.approx(turn(Stage().play(seconds=0.1).frames[0], "r_elbow"))


def test_a_walk_keeps_its_legs_and_goes_forward_from_the_origin(convert):
    steps = bvh(motion=lambda t: {(KNEE, 1): (max(np.sin(6 * t), 0), 0, 0)}, seconds=2, world=(0, 2, 0), walk=0.5)
    assert "legs" in convert(steps)
    stage = played(fps=10)
    assert stage.frame_at(1.6).position("r_ankle") == pytest.approx([-0.1, 0.08, 0.8], abs=0.06)


def test_a_clip_that_is_cut_from_a_run_gathers_speed_and_slows_down(convert):
    convert(bvh(motion=lambda t: {(SHOULDER, 1): (-1.2, 0, 0), (ELBOW, 1): (-0.6, 0, 0)}, seconds=1.2, walk=3.3))
    played().assert_smooth(feet=False)  # Its legs do not move.


def test_a_glitch_is_slowed_so_that_the_rest_keeps_its_size(convert):
    glitch = bvh(motion=lambda t: raising(t) | ({(ELBOW, -1): (0, 0, 0)} if 2.5 < t < 2.6 else {}))
    assert "slowed by" in convert(glitch, "--start", 0)
    stage = played()
    assert turn(stage.frame_at(2.0), "r_elbow")[0] == pytest.approx(-1.6, abs=0.02)
    stage.assert_smooth()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", " \r\n\r\n").replace(" ", "\t").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n{", "{").replace("Frames: 250", "Frames:7").replace("Time:", "Time :"),
    ],
    ids=["Windows", "UTF-16", "terse, with a wrong count"],
)
def test_a_file_as_people_save_it_gives_the_same_unit(convert, saved):
    convert(PLAIN)
    clean = Path("out.xml").read_bytes()
    convert(saved(PLAIN))
    assert Path("out.xml").read_bytes() == clean


def test_a_calibration_pose_in_the_first_frame_is_dropped(convert):
    notes = convert(bvh(motion=lambda t: raising(t) if t else {(6, 1): (0, 0, 1.57), (6, -1): (0, 0, -1.57)}))
    assert "of the right_arm, trunk" in notes
    assert "slowed" not in notes


LAST = PLAIN.count("\n")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PLAIN.replace("Zrotation", "Wrotation", 1), (), "in.bvh:5: unknown channel 'Wrotation'"),
        (PLAIN.replace("OFFSET 0.0000", "OFFSET zero", 1), (), "in.bvh:4: a number is expected, not 'zero'"),
        (PLAIN.replace("JOINT", "BONE", 1), (), "in.bvh:6: unknown keyword 'BONE'"),
        (PLAIN[:-30], (), f"in.bvh:{LAST}: this frame has"),
        (PLAIN.rsplit(" ", 1)[0] + " nan", (), f"in.bvh:{LAST}: 'nan' is not a usable number"),
        (PLAIN[: PLAIN.index("MOTION")], (), "ends before its frames"),
        (PLAIN.replace("Time: 0.02", "Time: 0"), (), f"in.bvh:{LAST - 250}: a frame must last"),
        (PLAIN.replace("Time: 0.02", "Time: 1"), (), "a unit may last 120 s, not 249; give --start and --end"),
        (
            "HIERARCHY\nROOT a {OFFSET 0 0 0 CHANNELS 0\n" + "JOINT a {OFFSET 0 0 0 CHANNELS 0\n" * 9999,
            (),
            "1000 bones",
        ),
        (PLAIN.replace("LeftForeArm", "Wing"), (), "in.bvh: found no bone for the left forearm;"),
        (bvh(scale=0, seconds=0.2), (), "has no length"),
        (bvh(seconds=0.02), (), "there is no motion"),
        (PLAIN, ("--start", 9), "the file lasts 4.98 s"),
        (PLAIN, ("--parts", "leg"), "did you mean 'legs'"),
        (PLAIN, ("--sync", "stroke=0.1"), "lies outside what is kept"),
        (PLAIN, ("--sync", "stroke=3", "--sync", "strokeEnd=2"), "lies after 'strokeEnd'"),
        ("<html/>", (), "in.bvh: this cannot be converted; what can is: "),
    ],
    ids=lambda case: str(case)[-24:],
)
def test_a_refusal_names_its_cause_and_leaves_the_output_as_it_was(convert, text, options, message):
    Path("out.xml").write_text("mine")
    assert message in convert(text, *options, status=1)
    assert Path("out.xml").read_text() == "mine"
    assert sorted(path.name for path in Path().iterdir()) == ["in.bvh", "out.xml"]


def test_wrong_usage_and_an_output_that_cannot_be_written(realizer):
    Path("in.bvh").write_text(PLAIN)
    assert "(IN OUT.xml, .glb" in realizer("convert", "in.bvh", "out.txt", status=2).stderr
    assert "NAME=SECONDS" in realizer("convert", "in.bvh", "out.xml", "--sync", "stroke", status=2).stderr
    assert "cannot write" in realizer("convert", "in.bvh", "nowhere/out.xml", status=1).stderr
