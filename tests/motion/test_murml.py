"""What MURML's slots and keyframes do, on frames."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from murml import (
    AHEAD,
    LEFT,
    UP,
    at,
    description,
    dynamic,
    gesture,
    in_stroke,
    keyframes,
    off,
    palm_and_fingers,
    parallel,
    place,
    played,
    scales,
    segment,
    sequence,
    static,
    symmetrical,
    wrist,
)
from pytest import approx
from scipy.spatial.transform import Rotation
from stage import GESTURE, Stage, block, degrees_between, forward, ms

from realizer import Realizer, RealizerError
from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX

LOW, HIGH = "LocStomach LocPeripheryRight LocFar", "LocNeck LocPeripheryRight LocFar"
AT_LOW, AT_HIGH = place(0.08, -35, 0.3), place(0.44, -35, 0.3)
LEFT_HIGH = "LocShoulder LocPeripheryLeft LocNorm"
RISE = dynamic("at", segment(start=LOW, end=HIGH))
DIGITS = ("thumb", "index", "middle", "ring", "pinky")


def lasts(stage, first="strokeStart", last="strokeEnd"):
    return stage.at(f"bml1:g:{last}") - stage.at(f"bml1:g:{first}")


def upper_arm(frame, side):
    return frame.position(f"{side}_elbow") - frame.position(f"{side}_shoulder")


@pytest.mark.parametrize(
    ("words", "point", "arm"),
    [
        ("LocChest LocCenterRight LocNorm", place(0.28, -25, 0.25), ""),
        ("LocAboveHead LocRight LocNear", place(0.75, -54, 0.2), "right"),
        ("LocHip LocLeft LocNear", place(0, 55, 0.2), "left"),
        ("LocEyes LocCenter LocFar", place(0.59, 0, 0.3), "left"),
        ("locffar LOCLOWERCHEST", place(0.2, 0, 0.4), ""),
    ],
)
def test_the_wrist_is_at_its_location_from_ready_to_relax(words, point, arm):
    stage = played(static(arm, at=words))
    stage.assert_order("bml1:g", GESTURE)
    assert lasts(stage, "ready", "stroke") == 0
    assert max(off(frame, point, (arm or "r")[0]) for frame in in_stroke(stage)) < 0.01


def test_numbers_are_metres_from_the_spine():
    assert wrist(at(played(static(at="-0.2 0.3 0.35")), "stroke")) == approx([-0.2, 0.3, 0.35], abs=0.01)


def test_with_idle_life_and_physics_the_hand_has_the_same_place_before_the_chest_each_time():
    def from_chest(frame):
        chest = Rotation.from_quat(frame.orientation("vt1"))
        return chest.inv().apply(frame.position("r_wrist") - frame.position("vt1"))

    part, stage = static(at=HIGH, fingers="DirU"), Stage(idle=True, physics=True)
    stage.play(block("".join(gesture(part, f'id="g{n}" stroke="{2 * n + 1}"') for n in range(5)))).assert_smooth()
    written = from_chest(at(played(part), "stroke"))
    for frame in map(stage.frame_at, range(1, 10, 2)):
        assert from_chest(frame) == approx(written, abs=0.01)
        assert degrees_between(palm_and_fingers(frame)[1], UP) < 20


@pytest.mark.parametrize(
    ("arm", "slots", "palm", "fingers"),
    [
        ("right", {"palm": "DirA", "fingers": "DirU"}, AHEAD, UP),
        ("right", {"palm": "DirT", "fingers": "DirL"}, -AHEAD, LEFT),
        ("left", {"palm": "DirAR", "fingers": "DirA"}, -LEFT, AHEAD),
        ("left", {"fingers": "DirAAU"}, None, 2 * AHEAD + UP),
        ("right", {"palm": "0 -1 0"}, -UP, None),
        ("right", {"palm": "PalmU", "fingers": "DirA"}, UP, AHEAD),
        ("left", {"palm": "PalmD", "fingers": "DirA"}, -UP, AHEAD),
        ("right", {"palm": "PalmLU", "fingers": "DirA"}, LEFT + UP, AHEAD),
        ("right", {"palm": "PalmD", "fingers": "DirU"}, AHEAD, UP),
        ("left", {"palm": "0", "fingers": "DirU"}, -LEFT, UP),
    ],
)
def test_palm_and_fingers_point_as_they_are_told(arm, slots, palm, fingers):
    stage = played(static(arm, at=f"LocChest LocPeriphery{arm.title()} LocFar", **slots))
    for found, asked in zip(palm_and_fingers(at(stage, "stroke"), arm[0]), (palm, fingers), strict=True):
        assert asked is None or degrees_between(found, asked) < 20


def test_a_hand_with_no_location_is_raised_so_that_its_palm_can_turn_over():
    stage = played(dynamic("palm", segment(start="DirD", end="DirU")))
    palms = [palm_and_fingers(frame)[0] for frame in in_stroke(stage)]
    assert lasts(stage) == ms(0.4)
    assert degrees_between(palms[0], -UP) < 15
    assert degrees_between(palms[len(palms) // 2], LEFT) < 45
    assert degrees_between(palms[-1], UP) < 15


def test_a_linear_path_is_straight_and_takes_its_time_and_the_hand_keeps_its_direction():
    stage = played(parallel(RISE, static(palm="DirL", fingers="DirAU")))
    frames = in_stroke(stage)
    path = np.array([wrist(frame) for frame in frames]) / scales(frames[0].skeleton)
    assert lasts(stage) == ms(0.24 * np.log(37))
    assert max(off(frames[0], AT_LOW), off(frames[-1], AT_HIGH)) < 0.01
    assert np.abs(path - AT_LOW)[:, ::2].max() < 0.01
    assert np.diff(path[:, 1]).min() > -1e-4
    assert max(degrees_between(palm_and_fingers(frame)[0], LEFT) for frame in frames) < 20


@pytest.mark.parametrize("distance", ["DistFar", "0.3", "30"])
def test_a_path_goes_on_from_where_it_is_by_a_direction_and_a_distance(distance):
    up, right = segment(start=LOW, direction="DirU", distance=distance), segment(start=HIGH, direction="DirR")
    assert off(at(played(dynamic("at", up, right)), "strokeEnd"), AT_LOW + 0.3 * UP - 0.2 * LEFT) < 0.015


@pytest.mark.parametrize(
    ("shape", "signs"), {"RightC": (1, 1), "LeftC": (-1, -1), "RightS": (1, -1), "LeftS": (-1, 1)}.items()
)
def test_a_curve_passes_its_two_points(shape, signs):
    stage = played(dynamic("at", segment("curve", start=LOW, end=HIGH, normal="DirA", shape=shape, extension="Flat")))
    for share, time, sign in zip((1 / 3, 2 / 3), (0.4, 0.6), signs, strict=True):
        point = AT_LOW + share * 0.36 * UP + sign * 0.25 * 0.36 * LEFT
        assert off(at(stage, "strokeStart", time * lasts(stage)), point) < 0.015


def test_two_curves_join_without_a_stop():
    there, back = (segment("curve", start=LOW, end=end, normal="DirA", shape="LeftC") for end in (HIGH, LOW))
    path = np.array([wrist(frame) for frame in in_stroke(played(dynamic("at", there, back)))])
    assert 60 * np.linalg.norm(np.diff(path, axis=0), axis=1)[15:-15].min() > 0.1


def test_a_path_through_the_body_stays_in_front_of_it():
    across = segment(
        "curve", start="LocChest LocPeripheryRight", end="LocChest", shape="RightC", normal="DirD", extent=2
    )
    assert min(wrist(frame)[2] for frame in in_stroke(played(dynamic("at", across)))) > 0.1


def test_parallel_parts_last_as_long_as_the_longest():
    stage = played(parallel(RISE, dynamic("palm", segment(start="PalmD", end="PalmU"))))
    assert lasts(stage) == ms(0.24 * np.log(37))
    assert abs(palm_and_fingers(at(stage, "strokeStart", lasts(stage) / 2))[0][1]) < 0.4


def test_in_a_sequence_what_is_left_out_stays_and_the_other_arm_waits_its_turn():
    stage = played(sequence(static(at=LOW, palm="DirD"), static(at=HIGH), static("left", at=LEFT_HIGH)))
    first, second, last = at(stage, "stroke"), at(stage, "stroke", 0.24 * np.log(37)), at(stage, "strokeEnd")
    assert max(off(first, AT_LOW), off(second, AT_HIGH), off(last, AT_HIGH)) < 0.01
    assert degrees_between(palm_and_fingers(last)[0], -UP) < 20
    assert wrist(second, "l")[1] < -0.1
    assert off(last, place(0.42, 35, 0.25), "l") < 0.01


def test_a_static_beside_a_sequence_holds_until_that_names_its_slot():
    stage = played(parallel(sequence(static(at=LOW), static(at=HIGH, palm="DirL")), static(palm="DirD")))
    assert degrees_between(palm_and_fingers(at(stage, "stroke"))[0], -UP) < 20
    assert degrees_between(palm_and_fingers(at(stage, "strokeEnd"))[0], LEFT) < 20


@pytest.mark.parametrize("dominant", ["right", "left"])
def test_a_symmetrical_gesture_mirrors_also_its_curves(dominant):
    side = dominant.title()
    curve = segment("curve", start=f"LocHip LocPeriphery{side}", end="LocUpperChest LocCenter", normal="DirA")
    stage = played(
        symmetrical(parallel(dynamic("at", curve), static(palm="PalmLD", fingers="DirAU")), dominant=dominant)
    )
    for frame in in_stroke(stage):
        assert np.linalg.norm(wrist(frame, "l") - wrist(frame) * [-1, 1, 1]) < 0.01
        assert palm_and_fingers(frame, "l") == approx(palm_and_fingers(frame) * [-1, 1, 1], abs=0.05)


def test_other_symmetries_go_in_turn_or_side_by_side():
    first = at(played(symmetrical(RISE, "SymMST")), "stroke")
    assert max(off(first, AT_LOW), off(first, AT_HIGH * [-1, 1, 1], "l")) < 0.01
    first = at(played(symmetrical(static(at="LocChest LocFar", fingers="DirA", palm="DirD"), "Sym")), "stroke")
    assert wrist(first, "l") - wrist(first) == approx([0.11, 0, 0], abs=0.03)


def test_the_other_arm_keeps_a_slot_of_its_own():
    frame = at(played(symmetrical(parallel(static("left", palm="DirD"), static(at=LOW, palm="DirU")))), "stroke")
    assert palm_and_fingers(frame)[0][1] > 0.9 > -0.9 > palm_and_fingers(frame, "l")[0][1]


def test_a_hand_that_comes_down_on_the_other_stays_on_top():
    below = static("left", at="LocLowerChest LocFar", palm="DirU", fingers="DirAR")
    above = parallel(
        dynamic("at", segment(start=HIGH, end="LocLowerChest LocFar")), static(palm="DirD", fingers="DirAL")
    )
    last = at(played(parallel(below, above)), "strokeEnd")
    assert 0.03 < (wrist(last) - wrist(last, "l"))[1] < 0.09


def stretched(frame):
    """The digits whose last joints are far from the little finger's side of the palm."""
    middle = (frame.position("r_wrist") + frame.position("r_ring1")) / 2
    far = {digit: np.linalg.norm(frame.position(f"r_{digit}3") - middle) for digit in DIGITS}
    return {digit for digit, distance in far.items() if distance > (0.095 if digit == "thumb" else 0.075)}


@pytest.mark.parametrize(
    ("shape", "digits"),
    {
        "BSfist": "",
        "BSfist (ThExt)": "thumb",
        "BSfist(ThExt)(FBstr p)": "thumb index",
        "BSffinger (ThExt) (FBroll r) (FBroll l)": "thumb index middle",
        "BSffinger (ThAcr)": "index middle ring pinky",
        "ASL5 (FBroll all) (ThAcr)": "",
        "bsifinger": "index",
        "ASLy": "thumb pinky",
        "two": "index middle",
    }.items(),
)
def test_a_hand_shape_has_its_base_and_its_modifiers(shape, digits):
    assert stretched(at(played(static(at=HIGH, shape=shape)), "stroke")) == set(digits.split())


def test_the_cs_open_wider_and_wider():
    frames = [at(played(static(shape=shape)), "stroke") for shape in ("ASLo", "ASLcsmall", "ASLc", "ASLclarge")]
    gaps = [np.linalg.norm(frame.position("r_thumb3") - frame.position("r_index3")) for frame in frames]
    assert np.diff(gaps).min() > 0.005


def test_a_shape_changes_evenly_along_a_path():
    stage = played(parallel(RISE, dynamic("shape", segment(start="BSfist", end="BSflat"))))
    bends = [-frame.rotations[INDEX["r_index2"], 2] for frame in in_stroke(stage)]
    steps = np.diff(bends)[len(bends) // 4 : -len(bends) // 4]
    assert steps.min() > 0.3 * steps.max()


@pytest.mark.parametrize(
    ("value", "direction"),
    {"DirAAL": (1, 0, 2), "1000 -500 59": (-1, 0, 2), "100 0 0": (0, -0.59, 1), "1 0 0.5": (0, 1, 2)}.items(),
)
def test_the_gaze_goes_in_its_direction(value, direction):
    assert degrees_between(forward(at(played(static(gaze=value)), "stroke"), "l_eyeball_joint"), direction) < 5


def test_an_id_is_a_sync_point_that_can_be_timed():
    values = '<value id="start" name="BSfist"/><value id="open" name="ASL5"/><value id="end" name="BSfist"/>'
    late = '<constraint><synchronize><sync ref="g:open"/><sync ref="3"/></synchronize></constraint>'
    stage = Stage().play(block(gesture(dynamic("shape", f"<dynamicElement>{values}</dynamicElement>")) + late))
    stage.assert_clean()
    assert (stage.at("bml1:g:open"), lasts(stage)) == ms((3, 1))
    assert stretched(stage.frame_at(3)) >= set(DIGITS[1:])


def test_keyframes_are_reached_at_their_times_and_phases_follow_each_other():
    phases = {0.6: "(l_shoulder 3 60 0 0)", 1.2: "Humanoid (L_Shoulder 3 20 0 0)"}, {0.8: "(l_shoulder 3 0 -90 0)"}
    stage = played(keyframes(*phases, attributes='easescale="0"'))
    assert [stage.at(f"bml1:g:{point}") for point in GESTURE[:-1]] == ms([0, 0.6, 0.6, 0.6, 2, 2])
    for time, direction in {0.6: (0.866, -0.5, 0), 1.2: (0.342, -0.94, 0), 2: AHEAD}.items():
        frame = stage.frame_at(time)
        assert degrees_between(upper_arm(frame, "l"), direction) < 8


def test_the_ease_hurries_the_middle_but_makes_no_movement_smaller():
    slow = {1: "(vt6 3 0 0 10)", 2: "(vt6 3 0 0 0)", 4: "(vt6 3 0 0 10)"}
    # 1 / (1 + e^(-6 (t - 0.5))) + (2 t - 1) / (1 + e^3) is a quarter at t = 0.331.
    assert lasts(played(keyframes(slow, attributes='easescale="6"')), "start", "ready") == approx(4 * 0.331, abs=0.01)
    fast = {0.5 * n: f"(l_shoulder 3 {100 * (n % 2)} 0 0)" for n in range(1, 5)}
    stage = played(keyframes(fast, attributes='easescale="10"'))
    assert degrees_between(upper_arm(stage.frame_at(1.5), "l"), -UP) > 90


def test_with_no_start_frame_the_preparation_is_made():
    stage = played(
        keyframes({5: "(r_elbow 3 0 -90 0)", 6: "(r_elbow 3 0 -40 0)"}, attributes='dont_insert_startframe="true"')
    )
    assert lasts(stage, "start", "ready") < 1
    assert lasts(stage) == ms(1)


def test_keyframes_stay_within_the_limits():
    stage = played(keyframes({1: "(r_wrist 3 170 0 0) (r_elbow 3 0 -175 0) (vc4 3 0 0 120) (r_shoulder 3 -40 0 0)"}))
    assert max(past.max() for past in past_limits(np.array([f.rotations for f in stage.frames])).values()) < 0.01


def test_aces_arms_bend_forward_and_twist_by_their_yaw():
    raised = "(r_shoulder 3 -90 0 {}) (r_elbow 3 0 90 0) (rh_p_joint1 3 80 0 0) (rh_p_joint2 3 90 0 0)"
    stage = played(keyframes({1: raised.format(0), 2: raised.format(80)}, attributes='easescale="0"'))
    for time, direction in {1: AHEAD, 2: UP}.items():
        frame = stage.frame_at(time)
        assert degrees_between(frame.position("r_wrist") - frame.position("r_elbow"), direction) < 20
        assert "index" not in stretched(frame)


@pytest.mark.parametrize("more", ["(r_elbow 3 0 2 0)", "(r_elbow 3 0 -40 0) (le_eye 3 0 0 0)"])
def test_an_arm_in_h_anims_axes_is_not_taken_for_aces(more):
    assert wrist(at(played(keyframes({1: f"(r_shoulder 3 0 -70 0) {more}"})), "stroke"))[2] > 0.3


def test_an_arm_goes_overhead_by_the_front():
    stage = played(keyframes({0.5: "(r_shoulder 3 -10 0 0)", 2: "(r_shoulder 3 -10 -181 0)"}))
    assert wrist(at(stage, "stroke", 0.75))[2] > 0.3


def test_a_name_waits_until_the_frame_before_its_first():
    frames = {1: "(r_elbow 3 0 -40 0)", 2: "(r_elbow 3 0 -90 0)", 3: "(l_shoulder 3 90 0 0) (jawOpen 1 100)"}
    stage = played(keyframes(frames, attributes='easescale="0"'))
    assert degrees_between(upper_arm(stage.frame_at(2), "l"), -UP) < 15
    assert degrees_between(upper_arm(stage.frame_at(3), "l"), LEFT) < 15
    assert [stage.frame_at(time).face.get("jawOpen", 0) for time in (2, 3)] == approx([0, 1], abs=0.02)


@pytest.mark.parametrize("beside", ["", RISE], ids=["alone", "beside an arm"])
def test_head_and_face_are_repeated_and_mirrored(beside):
    frames = keyframes({0.5: "(vc2 3 0 12 0) (eyeBlinkLeft 1 100)", 1: "(vc2 3 0 0 0) (eyeBlinkLeft 1 0)"})
    asked = '<bmlt:parameter name="repetition" value="3"/><bmlt:parameter name="mirror" value="true"/>'
    stage = Stage().play(block(f'<murmlgesture id="g">{asked}{description(parallel(frames, beside))}</murmlgesture>'))
    stage.assert_clean()
    stage.assert_smooth()
    down = (
        np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
        < forward(stage.frames[0], "skullbase")[1] - 0.17
    )
    shut = np.array([frame.face.get("eyeBlinkRight", 0) > 0.85 for frame in stage.frames])
    assert [(seen[1:] & ~seen[:-1]).sum() for seen in (down, shut)] == [3, 3]


def test_each_segment_has_its_own_arm():
    left = segment(start=LEFT_HIGH).replace("<dynamicElement", '<dynamicElement scope="left_arm"')
    last = at(played(dynamic("at", segment(start=LOW, end=HIGH), left)), "strokeEnd")
    assert max(off(last, AT_HIGH), off(last, place(0.42, 35, 0.25), "l")) < 0.01


def test_a_sequence_may_hold_another():
    stage = played(sequence(static(at=LOW), sequence(static(at=HIGH), static(shape="BSfist"))))
    assert off(at(stage, "strokeEnd"), AT_HIGH) < 0.01
    assert stretched(at(stage, "strokeEnd")) == set()


def test_keyframes_and_slots_take_turns_on_one_arm():
    aside = keyframes({0.8: "(r_shoulder 3 -90 0 0) (r_elbow 3 0 0 0)"})
    stage = played(sequence(static(at=LOW), aside, static(at=HIGH)))
    assert max(off(at(stage, "stroke"), AT_LOW), off(at(stage, "strokeEnd"), AT_HIGH)) < 0.01
    assert degrees_between(upper_arm(at(stage, "stroke", 0.8), "r"), -LEFT) < 20


def test_a_nod_is_added_to_a_gaze():
    stage = Stage()
    stage.set_target("her", (2, 1.65, 2))
    nod = gesture(keyframes({0.3: "(vc2 3 0 10 0)", 0.6: "(vc2 3 0 0 0)"}), 'id="g" start="2"')
    stage.play(block(f'<gazeShift id="look" target="her"/>{nod}')).assert_clean()
    assert degrees_between(*(forward(at(stage, point), "skullbase") for point in ("start", "stroke"))) == approx(
        10, abs=1
    )


def test_a_face_has_morphs_in_percent_and_muscles_up_to_one():
    full = "(jawOpen 1 60) (MUSCLE_BRAUE_LINKS -0.8) (MUSCLE_BRAUE_RECHTS 0.5) (AU12 3 100 0 0)"
    none = "(jawOpen 1 0) (MUSCLE_BRAUE_LINKS 0) (MUSCLE_BRAUE_RECHTS 0) (AU12 0)"
    stage = played(keyframes({1: full, 2: none}), element="murmlface")
    assert [stage.at(f"bml1:g:{point}") for point in ("start", "attackPeak", "relax", "end")] == ms([0, 0.2, 1.8, 2])
    face = stage.frame_at(1).face
    assert [face[shape] for shape in ("jawOpen", "browDownLeft", "browOuterUpRight")] == approx(
        [0.6, 0.8, 0.5], abs=0.01
    )
    assert face["mouthSmileLeft"] > 0.5
    assert max(stage.frame_at(time).face.get("jawOpen", 0) for time in (0, 2)) < 0.01


def test_one_gesture_has_slots_a_neck_and_a_face():
    frames = keyframes({0.7: "(vc2 3 0 0 20) (jawOpen 1 50)", 1.2: "(vc2 3 0 0 0) (jawOpen 1 0)"})
    stage = played(parallel(RISE, frames))
    first, last = at(stage, "stroke"), at(stage, "strokeEnd")
    assert max(off(first, AT_LOW), off(last, AT_HIGH)) < 0.01
    assert (first.face["jawOpen"], last.face.get("jawOpen", 0)) == approx((0.5, 0), abs=0.02)
    assert degrees_between(forward(first, "skullbase"), forward(last, "skullbase")) == approx(20, abs=1)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (static("left", at="LocChest LocCentreLeft"), "'LocCentreLeft' (did you mean 'LocCenterLeft'?); choose from"),
        (static("left", at="LocChest LocHip"), "'LocChest' and 'LocHip' both give the height"),
        (static("left", at="20 30 40"), "it is given in metres"),
        (static("left", at="0.1 0.2"), "is not three numbers"),
        (static(fingers="DirX"), "write Dir with the letters L, R, U, D"),
        (static(fingers="DirLR"), "points nowhere"),
        (static(fingers="$refdir"), "'$refdir' is a parameter"),
        (static(palm="PalmUp"), "choose from PalmR, PalmRD"),
        (static(shape="BSclaw"), "choose from BSneutral, BSfist"),
        (static(shape="BSfist (ThOut)"), "choose from ThNorm, ThExt"),
        (static(shape="BSfist (FBstr x)"), "choose from p, m, r, l, all"),
        (static(shape="BSfist (ThExt"), "is no hand shape"),
        (static("middle", palm="DirU"), "choose from right_arm, left_arm"),
        ('<static slot="Elbow" value="1"/>', "choose from HandLocation"),
        ('<static slot="HandShape"/>', "needs the attribute 'value'"),
        (static(palm="DirD").replace("<parallel", '<parallel scope="leftarm"'), "did you mean 'left_arm'"),
        (dynamic("at", segment("curve", start=LEFT_HIGH, direction="DirU", extent="Huge"), arm="left"), "Flat, Normal"),
        (dynamic("at", segment(start=LEFT_HIGH, end=LEFT_HIGH, END=LOW), arm="left"), "has only one 'end'"),
        (dynamic("palm", segment(end="DirD").replace('type="end', 'id="my-point')), "needs a name of letters"),
        ("<repeat/>", "choose from parallel, sequence"),
        (symmetrical(static(shape="ASL5"), "SymX"), "choose from Sym, SymMS"),
        (dynamic("at", segment("zigzag", start=LOW), arm="left"), "choose from linear, curve"),
        (dynamic("at", segment(direction="DirU"), arm="left"), 'needs a <value type="start">'),
        (keyframes({1: "(l_elbo 3 0 -9 0) (vc2 3 0 9 0)", 2: "(l_elbo 3 0 0 0)"}), "did you mean 'l_elbow'"),
        (keyframes({1: "(vc2 3 0 9) (vc4 3 0 9 0)"}), "then that many values"),
        (keyframes({1: "(MUSCLE_OHR 1) (vc4 3 0 9 0)"}), "choose from MUSCLE_KIEFER_AUF"),
        (keyframes({1: "(vc4 3 0 9 0)", 0.5: "(vc4 3 0 0 0)"}), "ftime must rise"),
        (keyframes({1: "(vc4 3 0 9 0)"}, attributes='easescale="much"'), "is not a number"),
    ],
)
def test_a_fault_costs_only_its_element_and_has_its_line(wrong, words):
    stage = Stage(fps=10).play(block(gesture(parallel("\n", static(at=HIGH), "\n", wrong, "\n"))))
    (warning,) = stage.warnings
    assert words in warning["message"]
    assert (warning["line"], warning.get("dropped")) == (3, None)
    assert off(at(stage, "stroke", 0.1), AT_HIGH) < 0.01


def test_with_nothing_left_the_cause_is_the_error():
    with pytest.raises(RealizerError, match=r"^wrong:2: unknown location 'LocFoot'"):
        Realizer().add_asset("wrong", description("\n" + static(at="LocFoot")).encode())


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (sequence(*[static(shape="ASL5"), static(shape="ASLa")] * 3000), "at most 500 poses"),
        (dynamic("at", *[segment(start=LOW, end=HIGH), segment(end=LOW)] * 100), "may last 120 s"),
        (dynamic("palm", f"<dynamicElement>{'<value/>' * 501}</dynamicElement>"), "at most 500 poses"),
        (parallel(*["<no/>"] * 5000), "over 100 faults; the first is: unknown element 'no'"),
    ],
    ids=["poses", "seconds", "values", "faults"],
)
def test_too_much_is_refused(part, words):
    with pytest.raises(RealizerError, match=words):
        Realizer().add_asset("large", description(part).encode())


_WORDS = {
    "at": st.tuples(
        st.sampled_from(["LocAboveHead", "LocMouth", "LocChest", "LocHip", "LocBelowHip"]),
        st.sampled_from(["LocLeft", "LocCenterLeft", "LocCCenter", "LocPeripheryRight", "LocRight"]),
        st.sampled_from(["LocContact", "LocNorm", "LocStreched"]),
    ).map(" ".join),
    "palm": st.sampled_from(["DirU", "DirD", "DirL", "DirR", "DirA", "DirT", "PalmU", "PalmR", "PalmLD"]),
    "fingers": st.sampled_from(["DirU", "DirD", "DirL", "DirR", "DirA", "DirT"]),
    "shape": st.sampled_from(["BSfist", "ASL5", "ASLc"]),
    "gaze": st.sampled_from(["DirL", "DirT", "0 0 0", "DirU"]),
}
_ARMS = st.sampled_from(["", "left", "right"])
_SLOTS = st.sampled_from(list(_WORDS)).flatmap(
    lambda slot: (
        st.builds(lambda arm, value: static(arm, **{slot: value}), _ARMS, _WORDS[slot])
        | st.builds(
            lambda arm, kind, start, end: dynamic(slot, segment(kind, start=start, end=end), arm=arm),
            *(_ARMS, st.sampled_from(["linear", "curve"]), _WORDS[slot], _WORDS[slot]),
        )
    )
)
DESCRIPTIONS = st.recursive(
    _SLOTS,
    lambda parts: (
        st.lists(parts, min_size=2, max_size=4).flatmap(
            lambda each: st.sampled_from([parallel(*each), sequence(*each)])
        )
        | st.builds(symmetrical, parts, st.sampled_from(["Sym", "SymMS", "SymMSTF"]))
    ),
    max_leaves=10,
)


@settings(max_examples=40)
@given(DESCRIPTIONS)
def test_any_description_plays_with_no_jump_and_within_the_limits(part):
    stage = played(part)
    past = past_limits(np.array([frame.rotations for frame in stage.frames]))
    assert {joint: angles.max() for joint, angles in past.items() if angles.max() > np.radians(5)} == {}
