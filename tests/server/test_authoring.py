"""What the playground's gallery and unit editor get from the service."""

import json
from base64 import b64decode

import numpy as np
import pytest
from murml import description, keyframes, parallel, static
from server.remote import BRIEF, block

from realizer.body.joints import INDEX

TURN = """<ProcAnimation prefDuration="1">
<Parameter sid="far" value="0.2"/>
<Rotation target="vc2" rotation="0; {}; 0"/>
</ProcAnimation>"""


def preview(world, unit, **more):
    return world.http.post("/preview", json={"unit": unit, "asGesture": False, **more}).raise_for_status().json()


def numbers(pose):
    return np.frombuffer(b64decode(pose["values"]), "<f4")


def neck_turn(pose):
    return 2 * np.arcsin(numbers(pose)[3 + 4 * INDEX["vc2"] + 1])


def test_the_gallery_has_every_group_and_each_card_shows_something_else(world):
    cards = world.get("/gallery")
    assert {card["group"] for card in cards} >= {"Gestures", "Head", "Faces", "Postures", "Hands"}
    assert all(card["description"] for card in cards)
    sample = [card for card in cards[1::9] if not card["name"].endswith("_NEUTRAL")]  # Those are STANDING again.
    stills = [world.http.post("/gallery/still", params={"group": c["group"]}, content=c["bml"]) for c in sample]
    assert len({still.raise_for_status().json()["pose"]["values"] for still in stills}) == len(sample)

    wave = next(card for card in cards if card["name"] == "WAVE")
    text = world.http.get("/gallery/source", params={"unit": wave["unit"]}).text
    assert wave["description"] in text
    assert preview(world, text, asGesture=True)["remarks"] == []


def test_a_source_is_found_by_its_name_and_never_by_a_path(world):
    for name in ("../pyproject.toml", "../bindings/gestures", __file__, ""):
        assert world.http.get("/gallery/source", params={"unit": name}).status_code == 404


def test_a_still_is_only_of_one_motion(world):
    for body in ("<bml", block(""), block(BRIEF), block('<gesture id="g" lexeme="NO_SUCH"/>')):
        assert world.http.post("/gallery/still", params={"group": "Gestures"}, content=body).is_client_error


def test_a_preview_follows_time_and_parameters_and_leaves_the_world_alone(world):
    unit = TURN.format("far * sin(pi * t)")
    usual, turned = preview(world, unit), preview(world, unit, parameters={"far": 0.4})
    assert usual["sliders"] == [{"name": "far", "default": 0.2, "least": 0, "most": 0.4, "step": 0.001}]
    assert usual["points"]["end"] == 1
    middle = round(0.5 / usual["interval"])
    assert [neck_turn(each["poses"][middle]) for each in (usual, turned)] == pytest.approx([0.2, 0.4], abs=0.01)
    assert not world.get("/state")["blocks"]
    assert not world.post(
        block('<bmlt:procanimation xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="a" name="draft"/>')
    ).is_success


@pytest.mark.parametrize(
    ("unit", "line", "message", "fatal"),
    [
        (TURN.format("1 / t"), 3, "in the formula", True),
        (TURN.format('"'), 3, "", True),
        ("<html/>", 1, "html", True),
        (TURN.format("3 * sin(pi * t)"), None, "past its limit", False),
    ],
    ids=["formula", "XML", "no unit", "limit"],
)
def test_a_draft_is_told_its_faults(world, unit, line, message, fatal):
    answer = preview(world, unit)
    remark = answer["remarks"][0]
    assert (remark["line"], remark["fatal"], bool(answer["poses"])) == (line, fatal, not fatal)
    assert message in remark["message"]


def test_a_value_that_breaks_a_draft_keeps_its_slider_and_one_that_is_no_number_is_refused(world):
    unit = TURN.format("0.01 / far")
    answer = preview(world, unit, parameters={"far": 0})
    assert answer["remarks"][0]["fatal"]
    assert [slider["name"] for slider in answer["sliders"]] == ["far"]
    assert world.http.post(
        "/preview", content=json.dumps({"unit": unit, "parameters": {"far": np.nan}})
    ).is_client_error


def test_the_editor_plays_murml_and_marks_what_it_leaves_out(world):
    turn = keyframes({0.5: "(vc2 3 0 0 20)", 1: "(vc2 3 0 0 0)"})
    answer = preview(world, description(parallel(turn, static(at="LocChest"), "\n", static(palm="Up"))), asGesture=True)
    assert [(remark["line"], remark["fatal"]) for remark in answer["remarks"]] == [(2, False)]
    assert max(map(neck_turn, answer["poses"])) == pytest.approx(np.radians(20), abs=0.02)
