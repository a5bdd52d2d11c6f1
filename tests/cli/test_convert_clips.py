"""`realizer convert` between motion formats. What comes out is read back and compared with what was performed."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from export.performances import busy, degrees_apart, mpeg4_columns
from formats.avatar_files import AvatarFile, stick_figure
from PIL import Image
from scipy.spatial.transform import Rotation

from realizer import Realizer, RealizerError, save
from realizer.body.face import SHAPE_INDEX
from realizer.body.joints import EYES, INDEX, JAW, JOINTS
from realizer.body.skeleton import forward_kinematics
from realizer.formats.motion_files import ReadOptions, read_motion
from realizer.lexicon.faces import weights_of
from realizer.lexicon.lexicon import shipped_lexicon

POSES = weights_of(shipped_lexicon().library.face_poses)
IN_MPEG4 = [joint for joint in JOINTS if joint not in (*EYES, JAW)]
IN_A_RIG = [
    f"{side}_{joint}"
    for side in "lr"
    for joint in ("shoulder", "elbow", "wrist", "knee", "ankle", "thumb1", "thumb3", "index2", "pinky3")
] + ["HumanoidRoot", "skullbase"]
"""Some of those with no neighbour's turn in them."""


def read(name):
    return read_motion(Path(name).read_bytes(), name, ReadOptions(), POSES).motion


def mpeg4(flags, *frames, header="3.2 test 25 1"):
    """Each frame is its number, and the text of its values by parameter."""
    lines = [header]
    for number, values in frames:
        mask = " ".join(str(int(n in values)) for n in range(1, flags + 1))
        lines += [mask, " ".join(map(str, [number, *(values[n] for n in sorted(values))]))]
    return "\n".join([*lines, ""])


def bend(clip, joint):
    return Rotation.from_quat(clip.rotations[joint]).as_rotvec()[:, 0]


@pytest.mark.parametrize(
    ("names", "options", "joints"),
    [
        (["a.bvh"], [], JOINTS),
        (["a.bvh", "b.bap"], ["--signs", "standard"], IN_MPEG4),
        (["a.bap", "b.bap", "c.bvh"], ["--signs", "greta"], IN_MPEG4),
        (["a.vrma"], [], IN_A_RIG),
        (["a.glb", "b.vrma", "c.bap", "d.glb", "e.bvh"], [], IN_A_RIG),
    ],
    ids=str,
)
def test_a_round_trip_keeps_the_joints_and_the_way_of_the_root(realizer, names, options, joints):
    stage = busy()
    save(stage.realizer, stage.ticks, names[0], fps=30, signs="standard")
    for source, result in pairwise(names):
        realizer("convert", source, result, "--fps", 30, *options)
    clip, skeleton = read(names[-1]), stage.skeleton()
    root, rotations, _ = clip.whole(skeleton, slice(1, None))
    performed, places = np.array([frame.rotations for frame in stage.frames]), [INDEX[joint] for joint in joints]
    assert clip.times[1:] == pytest.approx(stage.times, abs=1e-5)
    assert degrees_apart(rotations[:, places], performed[:, places]) < 0.1

    positions, orientations = forward_kinematics(skeleton.offsets, root, rotations)
    for joint in ("l_wrist", "r_wrist", "skullbase", "vt1", "l_ankle", "r_index3"):
        assert degrees_apart(orientations[:, INDEX[joint]], [f.orientation(joint) for f in stage.frames]) < 0.1
        assert positions[:, INDEX[joint]] == pytest.approx(stage.path(joint), abs=0.005)


@pytest.mark.parametrize(("name", "most"), [("a.glb", 1e-5), ("a.fap", 0.15), ("a.vrma", 0.35)])
def test_the_face_and_the_eyes_come_back_as_well_as_the_format_allows(name, most):
    stage = busy()
    save(stage.realizer, stage.ticks, name, fps=30, fap_head=True)
    clip = read(name)
    for shape in ("eyeBlinkLeft", "jawOpen", "mouthSmileRight"):
        performed = [frame.face[shape] for frame in stage.frames]
        assert clip.face[1:, SHAPE_INDEX[shape]] == pytest.approx(performed, abs=most)
        assert np.corrcoef(clip.face[1:, SHAPE_INDEX[shape]], performed)[0, 1] > 0.7
    assert degrees_apart(clip.rotations[EYES[0]][1:], [frame.rotation(EYES[0]) for frame in stage.frames]) < 3


def test_the_angles_of_a_bvh_do_not_leap_when_the_body_turns_round():
    stage = busy()
    save(stage.realizer, stage.ticks, "a.bvh")
    rows = np.array([line.split() for line in Path("a.bvh").read_text().splitlines()[-len(stage.ticks) :]], dtype=float)
    assert rows[:, 5].max() > 190
    assert np.abs(np.diff(rows[:, 3:6], axis=0)).max() < 45


def animated(interpolation, values, path="rotation", times=(0, 1)):
    """A foreign rig in a T-pose, whose second animation moves the left forearm."""
    figure = stick_figure().wrap(scale=[100, 100, 100])
    for name, bone in (("other", "RightForeArm"), ("bend", "LeftForeArm")):
        sampler = {"input": figure.add_array(times), "output": figure.add_array(values), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": figure.index(bone), "path": path}}
        figure.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})
    return figure.data()


REST, BENT, NONE = (0, 0, 0, 1), (0, -np.sin(0.5), 0, np.cos(0.5)), (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("interpolation", "values", "at_a_quarter"),
    [
        ("LINEAR", [REST, BENT], 0.25),
        ("STEP", [REST, BENT], 0),
        ("CUBICSPLINE", [NONE, REST, NONE, NONE, BENT, NONE], 0.153),
    ],
)
def test_an_animation_of_another_rig_is_chosen_and_interpolated(realizer, interpolation, values, at_a_quarter):
    Path("in.glb").write_bytes(animated(interpolation, values))
    assert "took the animation 'other'; there are also bend" in realizer("convert", "in.glb", "out.bvh").stderr
    realizer("convert", "in.glb", "out.bap", "--animation", "bend", "--fps", 4, "--signs", "standard")
    baps = mpeg4_columns("out.bap")[1]
    assert (baps[38] - baps[38][0])[[1, 4]] / 1e5 == pytest.approx([at_a_quarter, 1], abs=0.005)
    assert baps[34] / 1e5 == pytest.approx(np.pi / 2, abs=0.05)
    assert np.ptp(baps[39]) == 0


CLEAN = mpeg4(296, *((n, {38: 10_000 * min(n, 2) * (n != 1) + 5000, 39: 7000}) for n in range(4)))


@pytest.mark.parametrize(
    "text",
    [
        "#" * 80 + "\n\n" + CLEAN.replace("\n", " \r\n# more\r\n"),
        "\ufeff" + CLEAN.replace("test 25 1", r"C:\My Files\a 2 25.0 999").replace("7000", "7000.0"),
        CLEAN.replace("\n", "\r").replace(" ", "\t"),
        mpeg4(296, (7, {38: 5000, 39: 7000}), (8, {}), (9, {38: 25_000}), (10, {200: 99_999})),
        mpeg4(295, (3, {38: -5000, 39: -7000}), (5, {38: -25_000}), (6, {}), header="2.1 1-Welcome 25 1"),
    ],
    ids=["comments, CRLF", "a path, a wrong count, floats", "CR, tabs", "changing flags", "Greta's, with a gap"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_bap_with_quirks_gives_the_clean_files_motion(realizer, text, encoding):
    Path("clean.bap").write_text(CLEAN)
    Path("odd.bap").write_bytes(text.encode(encoding).replace(b"\xff\xfe" * 2, b"\xff\xfe"))
    for name in ("clean", "odd"):
        realizer("convert", f"{name}.bap", f"{name}.bvh")
    assert Path("odd.bvh").read_text() == Path("clean.bvh").read_text()
    assert bend(read("odd.bvh"), "l_elbow") == pytest.approx([-0.05, -0.05, -0.25, -0.25], abs=1e-5)


def test_signs_can_be_said_and_vertebrae_that_we_lack_still_bend_the_neck(realizer):
    Path("in.bap").write_text(mpeg4(296, (0, {38: -50_000, 65: 10_000, 68: 20_000})))
    realizer("convert", "in.bap", "out.bvh", "--signs", "greta")
    assert [bend(read("out.bvh"), joint)[0] for joint in ("l_elbow", "vc4")] == pytest.approx([-0.5, 0.3], abs=1e-4)


def test_a_fap_with_69_flags_visemes_and_expressions():
    frames = (0, {1: "10 0 63 0", 69: 5}), (1, {1: "0 0 0 0", 2: "1 63 0 0 0 0", 19: 512, 49: 30_000})
    Path("in.fap").write_text(mpeg4(69, *frames, header="2.1 AU Interpolation.fap 25 1"))
    clip = read("in.fap")
    assert clip.face[0] == pytest.approx(POSES["aa"])
    assert clip.face[1] == pytest.approx(POSES["happy"].clip(0, 1) + 0.5 * np.eye(52)[SHAPE_INDEX["eyeBlinkLeft"]])
    assert Rotation.from_quat(clip.rotations["skullbase"][1]).as_rotvec() == pytest.approx([0, 0.3, 0])


def test_our_units_become_files_and_a_sheet(realizer):
    unit = '<ProcAnimation prefDuration="2"><Rotation target="l_elbow" rotation="-t;0;0"/></ProcAnimation>'
    Path("unit.xml").write_text(unit)
    Path("face.xml").write_text('<FaceInterpolator parts="eyeBlinkRight">0 0  1 1</FaceInterpolator>')
    Path("sticks.glb").write_bytes(stick_figure().data())
    realizer("convert", "unit.xml", "unit.bap", "--fps", 2, "--start", 0.5, "--signs", "standard")
    realizer("convert", "face.xml", "face.fap", "--fps", 2)
    realizer("convert", "unit.xml", "unit.png", "--avatar", "sticks.glb")
    assert {n: values.tolist() for n, values in mpeg4_columns("unit.bap")[1].items()} == {
        38: [25_000, 50_000, 75_000, 100_000],
        40: [0] * 4,
    }
    assert mpeg4_columns("face.fap")[1][20].tolist() == [0, 512, 1024]
    assert Image.open("unit.png").height > 1400
    assert "it has no face" in realizer("convert", "unit.xml", "unit.csv").stderr


@pytest.mark.parametrize(
    ("data", "out", "message"),
    [
        (CLEAN[: CLEAN.rindex("\n3 ")], "a.bvh", "in:8: the file is cut short"),
        (
            CLEAN.replace("25000 7000", "25000"),
            "a.bvh",
            "in:7: a frame number and 2 flagged values are expected, not 1",
        ),
        (CLEAN.replace("25000", "25,000"), "a.bvh", "in:7: '25,000' is not a usable number"),
        (CLEAN.replace("\n3 ", "\n1 "), "a.bvh", "in:9: frame 1 comes after frame 2"),
        (CLEAN.replace("\n3 ", "\n999999999 "), "a.bvh", "a file may have 250000 frames"),
        (CLEAN.replace("\n3 ", "\n999999 "), "a.xml", "a unit may last 120 s"),
        (CLEAN.replace("test 25", "test 0"), "a.bvh", "in:1: the header must give"),
        (CLEAN.replace("\n0 5000 7000", ""), "a.bvh", "the file is cut short"),
        (mpeg4(296, (0, {})), "a.bvh", "no frame flags any"),
        (mpeg4(60, (0, {3: 1})), "a.csv", "in:2: this line has 60 flags, not 68"),
        (mpeg4(68, (0, {1: "15 0 0 0"})), "a.csv", "there is no viseme 15"),
        (mpeg4(68, (0, {3: 0})), "a.xml", "nothing moves in its face"),
        (AvatarFile.default().data, "a.bvh", "in: the file has no animation"),
        (lambda: animated("LINEAR", [REST] * 3), "a.bvh", "has 3 values for 2 times"),
        (lambda: animated("LINEAR", [REST] * 2, times=(1, 0)), "a.bvh", "do not rise"),
        (lambda: animated("LINEAR", [REST] * 2, times=(0, 1e9)), "a.bvh", "at most 250000 frames"),
        (lambda: animated("LINEAR", [REST] * 2)[:-40], "a.bvh", "cut short"),
        (mpeg4(296, (0, {181: 99_999_999})), "a.rzc", "must stay within 10000 m"),
        ("#" * 80 + "\nno header", "a.bvh", "this cannot be converted"),
        ("<ProcAnimation><Rotation", "a.bvh", "in:1: not well-formed XML"),
    ],
    ids=lambda case: case[-28:] if isinstance(case, str) else "glb",
)
def test_a_refusal_names_its_place_and_cause(realizer, data, out, message):
    Path("in").write_bytes(data() if callable(data) else data.encode())
    assert message in realizer("convert", "in", out, status=1).stderr
    assert not Path(out).exists()


def test_a_compact_recording_is_made_and_opened(realizer):
    Path("in.bap").write_text(CLEAN)
    realizer("convert", "in.bap", "a.rzc", "--quality", 1, "--dct")
    realizer("convert", "a.rzc", "out.bvh")
    assert bend(read("out.bvh"), "l_elbow") == pytest.approx([-0.05, -0.05, -0.25, -0.25], abs=0.0015)
    assert "no meaning" in realizer("convert", "in.bap", "a.bvh", "--dct", status=2).stderr


def test_an_asset_that_is_too_long_is_refused_before_its_frames_are_made():
    with pytest.raises(RealizerError, match="the animation may last 120 s, not 3000"):
        Realizer().add_asset("long.vrma", animated("LINEAR", [REST] * 2, times=(0, 3000)))


def test_run_takes_the_options_of_the_files(realizer):
    Path("a.xml").write_text(
        '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b"><wait id="w" duration="0.1"/></bml>'
    )
    realizer("run", "a.xml", "-o", "a.bap", "--fps", 25, "--signs", "greta", "--character", "default", "--no-physics")
    assert mpeg4_columns("a.bap")[0][1:3] == ["realizer-1-greta", "25"]


def test_every_public_file_converts(realizer, corpus):
    files = [*corpus.glob("bvh/*"), *corpus.glob("mpeg4/*")]
    assert len(files) >= 10
    for file in files:
        face = file.suffix == ".fap"
        realizer("convert", file, name := "out.csv" if face else "out.vrma", "--fps", 10)
        if face:
            assert np.loadtxt(name, delimiter=",", skiprows=1, usecols=range(2, 54)).max() > 0.3
        else:  # Elbows bend forward, which they would not with the wrong signs or sides.
            assert min(bend(read(name), f"{side}_elbow").min() for side in "lr") < -0.8
            assert max(np.median(bend(read(name), f"{side}_elbow")) for side in "lr") < 0.1
