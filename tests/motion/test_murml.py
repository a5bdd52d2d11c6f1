"""What MURML's slots do, on frames."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from murml import (
    AHEAD,
    AT_HIGH,
    AT_LOW,
    DIGITS,
    HIGH,
    LEFT,
    LEFT_HIGH,
    LOW,
    RISE,
    UP,
    at,
    dynamic,
    gesture,
    in_stroke,
    lasts,
    off,
    palm_and_fingers,
    parallel,
    place,
    played,
    scales,
    segment,
    sequence,
    static,
    stretched,
    symmetrical,
    wrist,
)
from pytest import approx
from scipy.spatial.transform import Rotation
from stage import GESTURE, Stage, block, degrees_between, eye_error, forward, ms

from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX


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


@pytest.mark.parametrize("lively", [False, True])
def test_the_gaze_leaves_a_resting_one_and_returns_to_it(lively):
    stage, her = Stage(idle=lively, physics=lively), np.array([-1, 1.65, 2])
    stage.set_target("her", her)
    look = gesture(static(gaze="DirAL"), 'id="g" start="2"')
    stage.play(block(f'<gazeShift id="rest" target="her"/>{look}')).play(seconds=0.5).assert_clean()
    stage.assert_smooth()
    assert degrees_between(forward(at(stage, "stroke", 0.1), "l_eyeball_joint"), LEFT + AHEAD) < 10
    assert eye_error(stage.frames[-1], her) < 2


def test_an_id_is_a_sync_point_that_can_be_timed():
    values = '<value id="start" name="BSfist"/><value id="open" name="ASL5"/><value id="end" name="BSfist"/>'
    late = '<constraint><synchronize><sync ref="g:open"/><sync ref="3"/></synchronize></constraint>'
    stage = Stage().play(block(gesture(dynamic("shape", f"<dynamicElement>{values}</dynamicElement>")) + late))
    stage.assert_clean()
    assert (stage.at("bml1:g:open"), lasts(stage)) == ms((3, 1))
    assert stretched(stage.frame_at(3)) >= set(DIGITS[1:])


def test_each_segment_has_its_own_arm():
    left = segment(start=LEFT_HIGH).replace("<dynamicElement", '<dynamicElement scope="left_arm"')
    last = at(played(dynamic("at", segment(start=LOW, end=HIGH), left)), "strokeEnd")
    assert max(off(last, AT_HIGH), off(last, place(0.42, 35, 0.25), "l")) < 0.01


def test_a_sequence_may_hold_another():
    stage = played(sequence(static(at=LOW), sequence(static(at=HIGH), static(shape="BSfist"))))
    assert off(at(stage, "strokeEnd"), AT_HIGH) < 0.01
    assert stretched(at(stage, "strokeEnd")) == set()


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
