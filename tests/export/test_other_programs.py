"""Programs that we did not write read our files: the Khronos validator, three.js, three-vrm and a VTT parser."""

import json

import numpy as np
import pytest
from export.performances import busy
from formats.avatar_files import AvatarFile, stick_figure
from scipy.spatial.transform import Rotation
from viewer.test_tooling import node

from realizer import save
from realizer.formats.avatar import default_avatar, load_avatar

EXPRESSIONS = ("aa", "blinkLeft", "blinkRight", "happy")
MILLIMETRE = 1e-3


def vrm(version, without=()):
    figure = stick_figure()
    figure.add_square(shapes=EXPRESSIONS)
    figure.json["accessors"][1] |= {"min": [-0.1, -0.1, 0.2], "max": [0.1, 0.1, 0.2]}
    binds = [{"node": len(figure.nodes) - 1, "mesh": 0, "index": n, "weight": 1} for n in range(len(EXPRESSIONS))]
    if version == 1:
        presets = {name: {"morphTargetBinds": [bind]} for name, bind in zip(EXPRESSIONS, binds, strict=True)}
        meta = {"licenseUrl": "https://vrm.dev/licenses/1.0/"}
        figure.as_vrm(1, without, specVersion="1.0", meta=meta, expressions={"preset": presets}, lookAt={})
    else:
        names = ("a", "blink_l", "blink_r", "joy")
        groups = [{"presetName": name, "binds": [bind]} for name, bind in zip(names, binds, strict=True)]
        figure.as_vrm(0, without, meta={}, blendShapeMaster={"blendShapeGroups": groups}, firstPerson={})
    figure.json["extensionsUsed"] = list(figure.json["extensions"])
    return figure.data()


def odd_avatar():
    """In centimetres with Z up, with bones that have axes of their own, and one given as a matrix."""
    figure = AvatarFile.default().turn_bone_frames(seed=1)
    hips = figure.load().rig.tree.local[figure.index("Hips")]
    figure.node("Hips")["matrix"] = hips.T.ravel().tolist()
    del figure.node("Hips")["translation"], figure.node("Hips")["rotation"]
    return figure.wrap(scale=[100, 100, 100], rotation=[0.5**0.5, 0, 0, 0.5**0.5]).data()


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """For each file: the performance, its frames at some times, and what the other program has made of it."""
    folder, cases, jobs = tmp_path_factory.mktemp("exports"), {}, []
    avatars = dict.fromkeys(("ours.glb", "ours.bvh", "ours.vtt", "ours.vrma"))
    avatars |= {"odd.glb": odd_avatar(), "vrm1.vrma": vrm(1, without=["upperChest"]), "vrm0.vrma": vrm(0)}
    for name, data in avatars.items():
        stage, model = busy(data), folder / f"{name}.vrm"
        save(stage.realizer, stage.ticks, folder / name)
        model.write_bytes(data or vrm(1))
        nodes = (load_avatar(data, name) if data else default_avatar()).rig.nodes
        cases[name] = stage, stage.frames[::4]
        times, wrists = stage.times[::4].tolist(), [nodes["l_wrist"], nodes["r_wrist"]]
        jobs.append({"file": str(folder / name), "times": times, "nodes": wrists, "model": str(model)})
    found = json.loads(node("test/exports.mjs", json.dumps(jobs)).splitlines()[-1])
    return {name: (*case, seen) for (name, case), seen in zip(cases.items(), found, strict=True)}


@pytest.mark.parametrize("name", ["ours.glb", "odd.glb", "ours.vrma", "vrm1.vrma", "vrm0.vrma"])
def test_the_khronos_validator_finds_no_error(opened, name):
    assert opened[name][2]["errors"] == []


@pytest.mark.parametrize("name", ["ours.glb", "odd.glb", "ours.bvh", "vrm1.vrma", "vrm0.vrma"])
def test_the_wrists_are_where_our_frames_have_them_for_as_long_as_the_sound_lasts(opened, name):
    stage, frames, seen = opened[name]
    ours = np.array([[frame.position("l_wrist"), frame.position("r_wrist")] for frame in frames])
    theirs = np.array([frame["wrists"] for frame in seen["frames"]])
    if name == "vrm0.vrma":  # Such a model faces -Z until its player turns it round.
        theirs *= [-1, 1, -1]
    assert np.ptp(ours[..., 2]) > 1
    assert np.linalg.norm(ours - theirs, axis=-1).max() < 5 * MILLIMETRE
    assert seen["duration"] == pytest.approx(len(stage.audio) / 24_000, abs=1e-4)


def test_the_glb_has_the_face(opened):
    _, frames, seen = opened["ours.glb"]
    for shape in ("jawOpen", "mouthSmileLeft", "eyeBlinkRight", "mouthPucker"):
        weights = [frame.face[shape] for frame in frames]
        assert max(weights) > 0.05
        assert [frame["face"][shape] for frame in seen["frames"]] == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize("name", ["ours.vrma", "vrm1.vrma"])
def test_the_vrma_has_expressions_and_gaze(opened, name):
    _, frames, seen = opened[name]
    shown = {expression: [frame["face"][expression] for frame in seen["frames"]] for expression in EXPRESSIONS}
    assert shown["blinkLeft"] == pytest.approx([frame.face["eyeBlinkLeft"] for frame in frames], abs=1e-4)
    assert min(max(weights) for weights in shown.values()) > 0.2
    eyes = [frame.rotation("l_eyeball_joint") + frame.rotation("r_eyeball_joint") for frame in frames]
    ours, theirs = (Rotation.from_quat(turns).apply([0, 0, 1]) for turns in (eyes, [f["gaze"] for f in seen["frames"]]))
    assert theirs == pytest.approx(ours, abs=1e-3)


def test_the_subtitles_have_each_word_at_its_time_and_keep_text_as_text(opened):
    stage, _, seen = opened["ours.vtt"]
    assert seen["errors"] == []
    texts, times = [], []
    for cue in seen["cues"]:
        assert {part["type"] for part in cue["parts"]} == {"text", "timestamp"}
        texts.append("".join(part["value"] for part in cue["parts"] if part["type"] == "text"))
        times += [cue["startTime"], *(part["value"] for part in cue["parts"] if part["type"] == "timestamp")]
    assert texts == ["Is 1 < 2 & so on?", "Yes --> <b>it</b> is."]
    assert times == pytest.approx([word["globalTime"] for word in stage.messages("wordProgress")], abs=1e-3)
    assert seen["cues"][-1]["endTime"] == pytest.approx(stage.at("bml1:s:end"), abs=1e-3)
