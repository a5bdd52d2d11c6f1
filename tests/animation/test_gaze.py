import numpy as np
import pytest
from stage import Stage, block, degrees_between, eye_error, forward, ms

pytestmark = pytest.mark.together

BLUEBOX, GREENSPHERE, AHEAD = np.array([1, 1.2, 1.5]), np.array([-1, 1.7, 1.5]), [0, 0, 1]


def gaze(attributes="", id="z", target="bluebox"):
    return f'<gaze id="{id}" target="{target}" {attributes}/>'


def turned(frame, joint):
    return degrees_between(forward(frame, joint), AHEAD)


@pytest.mark.parametrize(
    ("influence", "target"),
    [
        *((influence, BLUEBOX) for influence in ("EYES", "HEAD", "NECK", "SHOULDER", "TORSO", "WAIST", "WHOLE")),
        *(("NECK", target) for target in [(-2, 1, 0), (0, 0, 0.8), (0.2, 3, 1), (0, 1.6, 0.35)]),
        ("WAIST", (2, 1.5, -1.5)),
    ],
)
@pytest.mark.parametrize("company", ["", '<head id="n" lexeme="NOD" stroke="z:ready+0.5"/>'])
def test_eyes_are_on_the_target_from_ready_to_relax(influence, target, company):
    stage = Stage()
    stage.set_target("it", target)
    stage.play(block(gaze(f'influence="{influence}"', target="it") + company))
    held = stage.frames_between(stage.at("bml1:z:ready"), stage.at("bml1:z:relax"))
    assert max(eye_error(frame, target) for frame in held) < 1
    assert turned(stage.frames[-1], "l_eyeball_joint") < 0.1
    stage.assert_smooth()


@pytest.mark.parametrize(
    ("influence", "moving"),
    [("EYES", []), ("NECK", ["skullbase"]), ("SHOULDER", ["skullbase", "vt1"]), ("WAIST", ["skullbase", "vt1", "vl1"])],
)
def test_influence_says_how_far_down_the_body_turns(influence, moving):
    frame = Stage().play(block(gaze(f'influence="{influence}"')), seconds=1.5).frames[-1]
    turns = {joint: turned(frame, joint) for joint in ("skullbase", "vt1", "vl1")}
    assert [joint for joint, turn in turns.items() if turn > 0.01] == moving
    assert all(turns[joint] > 5 for joint in moving)


def test_eyes_arrive_before_the_head_has_done_much():
    stage = Stage().play(block(gaze()))
    early = stage.frame_at(0.15)
    assert eye_error(early, BLUEBOX) < 1
    assert turned(early, "skullbase") < turned(stage.frame_at(1), "skullbase") / 5


def test_a_gaze_follows_its_target_and_the_head_does_not_snap():
    stage = Stage().play(block(gaze('ready="0.6" relax="5"')), seconds=1)
    for step in range(90):
        target = BLUEBOX - [step / 60, 0, 0]
        stage.set_target("bluebox", target)
        assert eye_error(stage.play(seconds=1 / 60).frames[-1], target) < 1
    stage.set_target("bluebox", (2, 1, 0.5))
    assert eye_error(stage.play(seconds=1).frames[-1], (2, 1, 0.5)) < 1
    facing = [forward(frame, "skullbase") for frame in stage.frames]
    assert max(map(degrees_between, facing, facing[1:])) * 60 < 400


@pytest.mark.parametrize(("direction", "signs"), [("LEFT", [1, 0]), ("UP", [0, 1]), ("DOWNRIGHT", [-1, -1])])
def test_an_offset_looks_beside_the_target(direction, signs):
    look = gaze(f'offsetAngle="15" offsetDirection="{direction}"', target="0,1.645,50")
    sight = forward(Stage().play(block(look), seconds=1).frames[-1], "l_eyeball_joint")
    assert degrees_between(sight, AHEAD) == pytest.approx(15, abs=0.5)
    assert np.sign(sight[:2].round(1)).tolist() == signs


def test_a_long_gaze_yields_to_a_short_one_and_returns():
    stage = Stage().play(block(gaze('start="0" end="8"') + gaze('start="3" end="5"', "short", "greensphere")))
    stage.assert_clean()
    assert stage.at("bml1:z:end") == ms(8)
    for time, target in [(2, BLUEBOX), (4, GREENSPHERE), (6, BLUEBOX)]:
        assert eye_error(stage.frame_at(time), target) < 1


def test_a_gaze_returns_to_where_the_latest_shift_left_it():
    stage = Stage().play(block('<gazeShift id="a" target="bluebox" influence="WAIST"/>', "first"))
    stage.play(block('<gazeShift id="a" target="greensphere"/>', "second")).play(block(gaze(target="camera")))
    assert eye_error(stage.frames[-1], GREENSPHERE) < 1
    assert turned(stage.frames[-1], "vl1") < 0.01


def test_a_head_direction_is_apart_from_the_gaze():
    stage = Stage().play(block('<headDirectionShift id="h" target="greensphere"/>'))
    frame = stage.frames[-1]
    assert degrees_between(forward(frame, "skullbase"), GREENSPHERE - frame.position("l_eyeball_joint")) < 3
    frame = stage.play(block(gaze('influence="EYES"', target="camera"), "b2"), seconds=1).frames[-1]
    assert eye_error(frame, np.array([0, frame.skeleton.centre("l_eyeball_joint")[1], 1.5])) < 1
    assert turned(frame, "skullbase") > 30
