"""The playground obeys a VRM's overrides, as three-vrm does."""

import json
from dataclasses import asdict

from formats.test_vrm import FROWN, OPEN_AND_SHUT, PRESETS, RULES, SMILE, model
from pytest import approx
from serving import PATIENCE
from viewer.test_tooling import node

from realizer import Client
from realizer.body.rig import FACE_INPUTS


def test_the_playground_and_three_vrm_give_the_weights_that_the_rules_ask_for(tmp_path):
    face = SMILE | FROWN | OPEN_AND_SHUT | {"leftEyeLeft": 0.9, "rightEyeLeft": 0.9}
    inputs, jobs = [face.get(name, 0) for name in FACE_INPUTS], []
    for name, (rules, _) in RULES.items():
        figure, path = model({"licenseUrl": "https://vrm.dev/licenses/1.0/"}, **rules), tmp_path / f"{name}.vrm"
        figure.json["extensions"]["VRMC_vrm"]["specVersion"] = "1.0"
        figure.json["extensionsUsed"] = ["VRMC_vrm"]
        path.write_bytes(figure.data())
        rig, asked = asdict(figure.load().rig.description), dict(zip(PRESETS, RULES["none"][1], strict=True))
        jobs.append({"model": str(path), "rig": rig, "inputs": inputs, "expressions": asked})
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    found = json.loads(node("test/morphs.mjs", tmp_path / "jobs.json").splitlines()[-1])
    for (name, (_, weights)), seen in zip(RULES.items(), found, strict=True):
        assert seen["ours"] == approx(weights), name
        if name != "own kind":  # The specification calls that setting invalid, and three-vrm obeys it.
            assert seen["theirs"] == approx(weights), name


def test_the_page_shows_no_vowel_under_a_smile_that_blocks_the_mouth(visit):
    figure = model(happy={"overrideMouth": "block", "overrideBlink": "blend"})
    visit.cast(figure.data())
    with Client(f"{visit.service}/worlds/{visit.world}") as client:
        client.drive(face=SMILE | OPEN_AND_SHUT, hold=PATIENCE)
    visit.painted().open("&embed")
    weights = f"drawn.figure.nodes[{figure.load().rig.description.morphs[0].node}].morphTargetInfluences"
    visit.until(f"window.drawn && {weights}[0] > 0.799")
    assert visit.page.evaluate(weights)[:4] == approx([0.8, 0, 0, 0.2], abs=0.01)
