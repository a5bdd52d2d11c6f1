"""Controllers on pegs, and the switching between physical and kinematic."""

import numpy as np
import pytest
from physics.bodies import FEET, RAISED, animation, controller, degrees_apart, standing, strayed, turns
from samples import corpus_folder
from stage import Stage, block, forward, ms

from realizer import BmlError, Config
from realizer.body.collision import collision_model
from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX
from realizer.body.skeleton import forward_kinematics
from realizer.engine.api import world_of
from realizer.engine.stepping import step_worlds

pytestmark = pytest.mark.together

ARM = ("l_shoulder", "l_elbow", "l_wrist")
LET_GO = controller("leftarmhang", 'start="1.5"')


def swings(stage, since=1.5):
    """How far forward or back the left wrist is at each turning point [m]."""
    z = stage.path("l_wrist")[stage.times > since + 0.1, 2]
    turning = np.diff(z)[1:] * np.diff(z)[:-1] < 0
    return (z[1:-1] - z[-1])[turning], stage.times[stage.times > since + 0.1][1:-1][turning]


def assert_outside_the_body(stage):
    frames, skeleton = stage.frames, stage.skeleton()
    posed = forward_kinematics(
        skeleton.offsets, *map(np.array, zip(*((f.root, f.rotations) for f in frames), strict=True))
    )
    points = posed[0][:, [INDEX[f"{side}_{joint}"] for side in "lr" for joint in ("elbow", "wrist", "middle1")]]
    assert not collision_model(skeleton).way_out(points, *posed).any()
    for side in "lr":
        hip, knee = (posed[0][:, [INDEX[f"{side}_{joint}"]]] for joint in ("hip", "knee"))
        along = np.clip(np.vecdot(points - hip, knee - hip) / np.vecdot(knee - hip, knee - hip), 0, 1)[..., None]
        assert np.linalg.norm(points - hip - along * (knee - hip), axis=-1).min() > 0.075


@pytest.mark.parametrize("physics", [True, False])
def test_an_arm_that_is_let_go_swings_like_a_damped_pendulum_and_settles(physics):
    stage = standing(physics=physics).play(block(RAISED + LET_GO), seconds=9)
    reach, times = swings(stage)
    assert reach[0] < -0.2
    assert (np.sign(reach[:4]) == [-1, 1, -1, 1]).all()
    assert (np.abs(reach[1:4]) < 0.7 * np.abs(reach[:3])).all()
    assert 1.1 < times[2] - times[0] < 1.7  # An arm's own period is about 1.3 s.
    assert np.ptp(stage.path("l_wrist")[-30:], axis=0).max() < 0.002
    assert ("l_arm" in stage.frame_at(1.4).physical, "l_arm" in stage.frame_at(1.6).physical) == (False, True)
    stage.assert_clean()
    stage.assert_smooth()


def test_it_keeps_its_speed_when_it_is_let_go_and_when_it_is_taken_back():
    rising = animation('start="0" end="1.505"', l_shoulder="-1.4 * t^4; 0; 0.3", l_elbow="-0.3; 0; 0")
    stage = standing().play(block(rising + controller("leftarmhang", 'start="p:end" end="2.2"')))
    velocity = np.diff(stage.path("l_wrist"), axis=0) * 60
    for frame in (90, 132):
        assert np.linalg.norm(velocity[frame - 3]) > 1
        assert np.linalg.norm(np.diff(velocity[frame - 3 : frame + 3], axis=0), axis=1).max() < 0.4
    assert degrees_apart(stage.frames[-1], Stage().step().frames["default"], ARM) < 0.01


@pytest.mark.parametrize("raised", ["0; 0; 1.5", "0; 0; 2.8", "-2.9; 0; 0.1", "-1.6; -0.6; 0"])
@pytest.mark.parametrize(
    "hang", [LET_GO + controller("rightarmhang", 'start="1.5"', "d"), None], ids=["hang", "ragdoll"]
)
def test_both_arms_fall_from_anywhere_and_stay_outside_the_body(hang, raised):
    hang = hang or controller("RagdollController", 'start="1.5"', joints="l_shoulder, r_elbow")
    left = animation('start="0" end="1.5"', l_shoulder=raised, l_elbow="-0.3; 0; 0")
    right = left.replace('id="p"', 'id="q"').replace("<Proc", '<bmlt:parameter name="mirror" value="true"/><Proc')
    stage = standing().play(block(left + right + hang), seconds=3.5)
    assert stage.frames[-1].physical == {"legs", "spine", "l_arm", "r_arm"}
    assert max(stage.frames[-1].position(wrist)[1] for wrist in ("l_wrist", "r_wrist")) < 1
    assert_outside_the_body(stage)
    stage.assert_smooth()


def test_a_gesture_takes_a_hanging_arm_and_lets_it_go_again():
    beat = '<gesture id="g" lexeme="BEAT" mode="LEFT_HAND" stroke="3"/>'
    stage = standing().play(block(RAISED + LET_GO + beat))
    assert ["l_arm" in stage.frame_at(time).physical for time in (2, 3, 5)] == [True, False, True]
    assert degrees_apart(stage.frame_at(3), Stage().play(block(beat)).frame_at(3), ARM) < 1
    stage.assert_clean()
    stage.assert_smooth()


def test_a_gesture_with_no_mode_leaves_a_hanging_arm_alone():
    stage = standing().play(block(controller("rightarmhang") + '<gesture id="g" lexeme="BEAT" stroke="1"/>'))
    assert "r_arm" in stage.frame_at(1).physical
    assert stage.frame_at(1).position("l_wrist")[1] > 0.95


def test_a_ball_joint_is_pulled_to_its_angles_and_follows_a_change_of_them():
    gains = {"ksx": 300, "ksy": 300, "ksz": 300, "dsx": 12, "dsy": 12, "dsz": 12}
    ball = controller("BallJointController", 'end="6" start="0"', joint="l_shoulder", anglez=1, **gains)
    change = '<bmlt:setparameter id="s" target="c" parameter="anglez" endvalue="0.5" start="2" end="3"/>'
    stage = standing().play(block(ball + change))
    angles = turns([stage.frame_at(time) for time in (1.9, 2.55, 5)], "l_shoulder").as_rotvec()
    assert angles == pytest.approx(np.outer([1, 0.75, 0.5], [0, 0, 1]), abs=0.05)
    stage.assert_clean()
    stage.assert_smooth()


@pytest.mark.parametrize(
    ("joint", "axis", "angle"), [("r_elbow", 0, -1.2), ("l_wrist", 2, 0.6), ("skullbase", 1, 0.7), ("vl5", 0, 0.3)]
)
def test_a_hinge_is_pulled_to_its_angle(joint, axis, angle):
    stage = standing().play(block(controller("HingeJointController", joint=joint, axis=axis, angle=angle, ks=2000)))
    last = stage.frames[-1]
    shared = {"skullbase": ("vc4", "vc2", "skullbase"), "vl5": ("vl5", "vl3", "vl1")}.get(joint, [joint])
    assert sum(turns([last], name).as_rotvec()[0, axis] for name in shared) == pytest.approx(angle, abs=0.08)
    stage.assert_smooth()


@pytest.mark.parametrize(
    "brake",
    [
        controller("FrictionController", 'start="1.5"', joint="l_shoulder", friction=2000),
        controller("RigidBodyDamper", 'start="1.5"', body="l_shoulder", dsrot=6),
        controller("RigidBodyDamper", 'start="1.5"', body="l_elbow", dsrot=0, dslin=45),
    ],
    ids=["friction", "turning", "moving"],
)
def test_friction_and_dampers_keep_the_arm_from_swinging_through(brake):
    limp = controller("RagdollController", 'start="1.5"', joints="l_shoulder")
    free, braked = (standing().play(block(RAISED + each), seconds=4).path("l_wrist") for each in (limp, brake))
    assert braked[:, 2].min() > max(-0.05, free[:, 2].min() + 0.15)
    assert braked[-1, 1] < 0.95


def test_a_ragdoll_slumps_within_its_joint_limits_and_sits_up_again():
    limp = controller("RagdollController", 'start="0" end="4"', joints="vl5 vt6 vc4 l_shoulder r_shoulder")
    stage = standing().play(block(limp))
    assert strayed(stage, "skullbase").max() > 0.3
    assert strayed(stage, "skullbase")[-1] < 0.005
    past = past_limits(np.array([frame.rotations for frame in stage.frames]))
    assert {joint: np.degrees(angle.max()) for joint, angle in past.items() if angle.max() > np.radians(1)} == {}
    stage.assert_clean()
    stage.assert_smooth()


def test_a_supple_spine_gives_way_more():
    def bow(more):
        stage = standing().play(block(controller("BalanceController") + more), seconds=0.1)
        stage.push((0, 0, 20))
        return -min(forward(frame, "vt1")[1] for frame in stage.play(seconds=1).frames)

    assert bow(controller("SpineController", id="s")) > 1.3 * bow("") > 0.05


def test_the_balance_controller_sets_the_height_of_the_pelvis_and_replaces_its_group():
    first = controller("BalanceController", pelvisheight=0.7, replacementgroup="posture")
    second = controller("BalanceController", 'start="3"', pelvisheight=0.8, replacementgroup="posture")
    stage = Stage().play(block(first), block(second, "bml2"))
    for frame, height in ((stage.frame_at(2.9), 0.7), (stage.frames[-1], 0.8)):
        assert np.linalg.norm(frame.position("l_hip") - frame.position("l_ankle")) == pytest.approx(height, abs=0.003)
    assert strayed(stage, *FEET).max() < 0.005
    assert stage.at("bml1:c:end") == stage.at("bml1:end") == ms(3)
    stage.assert_clean()


def test_nobody_waits_for_a_controller_with_no_end():
    nod = '<head id="n" lexeme="NOD" end="1"/>'
    stage = standing().play(block(controller("BalanceController") + nod), block(nod, "bml2", 'composition="APPEND"'))
    first = stage.messages("predictionFeedback")[0]
    assert (first["behaviors"]["c"], first["endless"], first["globalEnd"]) == ({"start": 0, "end": None}, ["c"], None)
    assert stage.at("bml2:start") == ms(1)
    assert stage.blocks("end") == ["bml2"]
    stage.interrupt("bml1")
    assert stage.play().points("bml1:c") == ["start", "end"]


def test_the_end_of_a_controller_follows_its_peg():
    stage = Stage()
    stage.anticipate("user", {"done": None})
    stage.play(block(controller("leftarmhang", 'start="0" end="user:done"')), seconds=4)
    stage.anticipate("user", {"done": 4.5})
    stage.play(seconds=1)
    assert [stage.frame_at(time).physical for time in (0.1, 4.4, 4.6)] == [{"l_arm"}, {"l_arm"}, set()]


def compound(required, desired=""):
    members = f"<required>{required}</required><desired>{desired}</desired>"
    return f'<CompoundController xmlns="" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt">{members}</CompoundController>'


def hinge(joint, angle):
    values = {"joint": joint, "angle": angle, "ks": 200, "ds": 5}
    inner = "".join(f'<bmlt:parameter name="{name}" value="{value}"/>' for name, value in values.items())
    return f'<Controller id="{joint}" class="hmi.physics.controller.HingeJointController">{inner}</Controller>'


@pytest.mark.parametrize("source", ["inline", "folder", "asset"])
def test_a_compound_controller_acts_on_a_desired_joint_only_if_that_is_physical(source, tmp_path):
    xml = compound(hinge("l_shoulder", -0.5), hinge("l_elbow", -1) + hinge("r_elbow", -1) + hinge("l_index1", 1))
    (tmp_path / "reach.xml").write_text(xml if source == "folder" else compound(""))
    stage = Stage(Config(motion_units=tmp_path))
    if source == "asset":
        stage.add_asset("reach", xml.encode())
    bml = controller("reach", **{"l_elbow:angle": -1.5})
    stage.play(block(bml.replace("</bmlt:controller>", f"{xml}</bmlt:controller>") if source == "inline" else bml))
    bends = [turns(stage.frames[-1:], joint).as_rotvec()[0, 0] for joint in ("l_shoulder", "l_elbow", "r_elbow")]
    assert bends == pytest.approx([-0.5, -1.5, -0.31], abs=0.05)
    stage.assert_clean()


@pytest.mark.parametrize("name", ["{}_arm_hang_armandia", "left_arm_hang_armandia_erroneous", "{}_arm_hang"])
def test_elckerlyc_s_own_files_load_and_stay_stable(name):
    folder = corpus_folder() / "controllers"
    paths = {next(folder.glob(f"*-{name.format(side)}.xml")) for side in ("left", "right")}
    hang = "".join(controller(path.name, 'start="1.5"', path.stem) for path in paths)
    stage = standing(config=Config(motion_units=folder)).play(block(RAISED + hang), seconds=8)
    assert np.ptp(stage.path("l_wrist")[-60:], axis=0).max() < 0.002
    assert_outside_the_body(stage)
    stage.assert_clean()
    stage.assert_smooth()


@pytest.mark.parametrize(
    ("bml", "cause"),
    [
        (controller("BalanseController"), "did you mean 'BalanceController'"),
        (controller("leftarmhung"), "choose from controllers/leftarmhang"),
        ('<bmlt:controller id="c"/>', "needs a class, a name"),
        (controller("HingeJointController"), "needs the parameter 'joint'"),
        (controller("HingeJointController", joint="l_elbo"), "did you mean 'l_elbow'"),
        (controller("HingeJointController", joint="l_index1"), "'l_index1' cannot be physical; these joints can"),
        (controller("HingeJointController", joint="l_elbow", axis=3), "must be 0, 1 or 2"),
        (controller("HingeJointController", joint="l_elbow", angle=-90), "angles are in radians"),
        (controller("leftarmhang", **{"elbow:ks": "nan"}), "is not a number"),
        (controller("leftarmhang", **{"elbow:ds": -1}), "must lie from 0 to 500"),
    ],
)
def test_a_faulty_controller_is_refused_with_its_cause(bml, cause):
    with pytest.raises(BmlError, match=cause):
        Stage().perform(block(bml))


def test_an_unknown_parameter_is_named_and_costs_nothing():
    (warning,) = Stage().play(block(controller("BalanceController", pelvishight=0.7))).warnings
    assert "did you mean 'pelvisheight'" in warning["message"]
    assert warning["dropped"] is None


def test_a_hanging_arm_yields_to_a_gesture_and_hangs_again():
    beat = '<gesture id="g" lexeme="BEAT" mode="LEFT_HAND" start="1" end="2.5"/>'
    stage = standing().play(block(controller("leftarmhang", 'start="0" end="4"') + beat))
    assert ["l_arm" in stage.frame_at(time).physical for time in (0.9, 1.7, 3)] == [True, False, True]
    stage.assert_clean()
    stage.assert_smooth()


@pytest.mark.parametrize("frames", [4, 6, 30])
def test_a_hanging_arm_stays_calm_while_an_overloaded_service_skips_frames(frames):
    calm, skipping = (standing(idle=True).play(block(controller("leftarmhang")), seconds=0.5) for _ in range(2))
    wrist = calm.play(seconds=4).frames[-1].position("l_wrist")
    ticks = [step_worlds([world_of(skipping.realizer)], frames)[0] for _ in range(240 // frames)]
    assert max(np.linalg.norm(tick.frames["default"].position("l_wrist") - wrist) for tick in ticks) < 0.1
