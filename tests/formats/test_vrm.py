"""A VRM's rules for its expressions, and its licence."""

import json
import struct
import subprocess

import numpy as np
import pytest
from export.performances import on_stage
from formats.avatar_files import pose_of, stick_figure
from pytest import approx
from server.remote import Remote, messages, until
from serving import PATIENCE, REALIZER, Service
from stage import block

from benchmarks.liveliness import TEXTS
from realizer import RealizerError, save
from realizer.formats.glb import read_glb

NOD = block('<head id="h" lexeme="NOD"/>')
PRESETS = ("happy", "angry", "aa", "blink", "lookLeft")
SMILE, FROWN = {"mouthSmileLeft": 1, "mouthSmileRight": 1}, {"browDownLeft": 0.5, "browDownRight": 0.5}
OPEN_AND_SHUT = {"jawOpen": 0.5, "eyeBlinkLeft": 1, "eyeBlinkRight": 1}
ASIDE = {"l_eyeball_joint": (0, 60, 0), "r_eyeball_joint": (0, 60, 0)}
FREE = {"modification": "allowModificationRedistribution", "allowRedistribution": True, "creditNotation": "unnecessary"}


def model(meta=None, **rules):
    """A VRM 1.0 whose morph targets are `PRESETS`."""
    figure = stick_figure()
    figure.add_square(shapes=[f"morph{n}" for n in range(len(PRESETS))])
    binds = ([{"node": figure.index("square"), "index": n, "weight": 1}] for n in range(len(PRESETS)))
    presets = {name: {"morphTargetBinds": own, **rules.get(name, {})} for name, own in zip(PRESETS, binds, strict=True)}
    return figure.as_vrm(1, without=("leftEye", "rightEye"), expressions={"preset": presets}, meta=meta)


def old_model(meta=None, groups=()):
    figure = stick_figure()
    figure.add_square(shapes=["morph"])
    return figure.as_vrm(0, meta=meta, blendShapeMaster={"blendShapeGroups": groups})


def animated(path):
    """For each channel of a file's animation, its values by the node's name."""
    glb = read_glb(data := path.read_bytes())
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    (animation,), tracks = document["animations"], {}
    for channel in animation["channels"]:
        accessor = document["accessors"][animation["samplers"][channel["sampler"]]["output"]]
        view = document["bufferViews"][accessor["bufferView"]]
        values = np.frombuffer(glb.buffers[0], "<f4", view["byteLength"] // 4, view["byteOffset"])
        tracks[document["nodes"][channel["target"]["node"]].get("name"), channel["target"]["path"]] = values
    return tracks


RULES = {
    "none": ({"happy": {"overrideMouth": "none", "overrideBlink": "unheard of"}}, [0.8, 0.5, 1, 1, 1]),
    "block": ({"happy": {"overrideMouth": "block", "overrideBlink": "block"}}, [0.8, 0.5, 0, 0, 1]),
    "look": ({"angry": {"overrideLookAt": "block"}}, [0.8, 0.5, 1, 1, 0]),
    "blend": ({"happy": {"overrideBlink": "blend"}, "angry": {"overrideMouth": "blend"}}, [0.8, 0.5, 0.5, 0.2, 1]),
    "sum": ({"happy": {"overrideBlink": "blend"}, "angry": {"overrideBlink": "blend"}}, [0.8, 0.5, 1, 0, 1]),
    "rounded up": ({"happy": {"isBinary": True, "overrideBlink": "blend"}}, [1, 0.5, 1, 0, 1]),
    "rounded down": ({"angry": {"isBinary": True, "overrideBlink": "block"}}, [0.8, 0, 1, 1, 1]),
    "binary blended": ({"angry": {"overrideBlink": "blend"}, "blink": {"isBinary": True}}, [0.8, 0.5, 1, 0, 1]),
    "own kind": ({"blink": {"overrideBlink": "block", "overrideLookAt": "blend"}}, [0.8, 0.5, 1, 1, 0]),
}


@pytest.mark.parametrize(("rules", "weights"), RULES.values(), ids=RULES)
def test_overrides_and_binary_expressions_are_obeyed(rules, weights):
    assert pose_of(model(**rules).load(), SMILE | FROWN | OPEN_AND_SHUT, **ASIDE).morphs == approx(weights)


@pytest.mark.parametrize(("lids", "weight"), [(0.5, 0), (0.6, 0.7)])
def test_a_binary_expression_of_version_0_is_rounded(lids, weight):
    blink = {"presetName": "blink", "isBinary": True, "binds": [{"mesh": 0, "index": 0, "weight": 70}]}
    face = {"eyeBlinkLeft": lids, "eyeBlinkRight": lids}
    assert pose_of(old_model(groups=[blink]).load(), face).morphs == approx([weight])


def test_a_glb_obeys_overrides_and_a_vrma_leaves_them_to_its_player(tmp_path):
    stage = on_stage(model(FREE, happy={"overrideMouth": "block", "overrideBlink": "blend"}).data())
    stage.drive(face=SMILE | OPEN_AND_SHUT)
    save(stage.realizer, stage.play(seconds=0.4).ticks, tmp_path / "a.glb", tmp_path / "a.vrma")
    (weights,) = (values for (_, path), values in animated(tmp_path / "a.glb").items() if path == "weights")
    assert weights[-len(PRESETS) :] == approx([0.8, 0, 0, 0.2, 0], abs=1e-3)
    asked = animated(tmp_path / "a.vrma")
    assert [asked[name, "translation"][-3] for name in ("happy", "aa", "blink")] == approx([0.8, 1, 1], abs=1e-3)


@pytest.mark.parametrize("seed", range(2))
def test_the_face_that_goes_with_long_speech_is_no_emotion(tmp_path, seed):
    stage = on_stage(idle=True, seed=seed, fps=15)
    stage.say(TEXTS["lesson"])
    save(stage.realizer, stage.play().ticks, tmp_path / "a.vrma")
    tracks = animated(tmp_path / "a.vrma")
    assert [name for name in ("happy", "angry", "sad", "surprised") if tracks[name, "translation"].max() > 1e-9] == []


def test_plain_speech_raises_no_emotion_that_would_block_the_lips(tmp_path):
    blocking = model(FREE, happy={"overrideMouth": "block"})
    stage = on_stage(blocking.data(), idle=True)
    stage.say("Please see these three easy pieces, father.")
    frames = stage.play(seconds=3).frames
    assert max(frame.face["mouthSmileLeft"] for frame in frames) > 0.1
    poses = [np.array([getattr(frame, part) for frame in frames]) for part in ("root", "rotations", "weights")]
    vowel = PRESETS.index("aa")
    blocked, free = (figure.load().rig.pose(*poses).morphs[:, vowel] for figure in (blocking, model()))
    assert free.max() > 0.5
    assert blocked == approx(free)
    save(stage.realizer, stage.ticks, tmp_path / "a.vrma")
    assert np.abs(animated(tmp_path / "a.vrma")["happy", "translation"]).max() < 1e-9


def test_a_model_with_thousands_of_expressions_is_refused():
    with pytest.raises(RealizerError, match="1001 expressions"):
        old_model(groups=[{"presetName": "a", "binds": [{"mesh": 0, "index": 0, "weight": 1}]}] * 1001).load()


@pytest.mark.parametrize(
    ("figure", "meta", "conditions"),
    [
        (model, FREE, None),
        (model, {}, "forbids changes, forbids passing it on and requires credit to its authors"),
        (model, ["damaged"], "forbids changes, forbids passing it on and requires credit to its authors"),
        (model, FREE | {"modification": "allowModification"}, "forbids passing on a changed copy"),
        (model, FREE | {"allowRedistribution": "false"}, "forbids passing it on"),
        (model, FREE | {"otherLicenseUrl": "https://example.org"}, "has terms of its own"),
        (old_model, {"licenseName": "CC0", "otherLicenseUrl": ""}, None),
        (old_model, {"licenseName": "Redistribution_Prohibited"}, "forbids passing it on"),
        (old_model, None, "forbids passing it on"),
        (
            old_model,
            {"licenseName": "CC_BY_ND"},
            "forbids passing on a changed copy and requires credit to its authors",
        ),
        (old_model, {"licenseName": "Other"}, "has terms of its own"),
    ],
)
def test_the_licence_is_reported_and_warned_of(figure, meta, conditions):
    avatar = figure(meta).load()
    assert f"licence: it {conditions or 'may be changed and passed on'}" in avatar.report()
    assert f"licence {conditions};" in avatar.licence_warning if conditions else avatar.licence_warning is None


def test_check_shows_the_licence_and_its_text_stays_text(tmp_path):
    meta = {"name": "Ada\x1b[2J\nada.vrm: ok\u202e {0} [bold]", "authors": ["A", 7, "B" * 9000]}
    (tmp_path / "ada.vrm").write_bytes(model(meta | {"commercialUsage": "corporation"}).data())
    done = subprocess.run(
        [REALIZER, "check", "ada.vrm"], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    lines = [line.removeprefix("ada.vrm:").strip() for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert {"model: Ada [2J ada.vrm: ok  {0} [bold]", "commercial use: allowed"} <= set(lines)
    assert {"may be performed by: only its author", f"authors: A, {'B' * 297}..."} <= set(lines)


def test_every_way_to_a_glb_warns_of_the_licence(tmp_path):
    (tmp_path / "ada.vrm").write_bytes(data := model().data())
    stage, warning = on_stage(data).play(NOD), "licence forbids changes"
    with pytest.warns(UserWarning, match=warning):
        save(stage.realizer, stage.ticks, tmp_path / "saved.glb", tmp_path / "nod.bvh")
    (tmp_path / "nod.xml").write_text(NOD)
    for arguments in ("run nod.xml -o a.glb -o a.vrma", "convert nod.bvh b.glb"):
        command = [REALIZER, *arguments.split(), "--avatar", "ada.vrm"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE, check=True)
        assert (done.stdout + done.stderr).count(warning) == 1
    with Service("--avatar", tmp_path / "ada.vrm") as service, Remote(service.url) as world:
        feedback, frames = messages(world.socket()), world.socket("/frames?record=1")
        frames.recv()
        world.post(NOD)
        until(feedback, "bml1:end")
        assert warning in world.http.get("/performance.glb").headers["Realizer-Warning"]
        assert "Realizer-Warning" not in world.http.get("/performance.vrma").headers
